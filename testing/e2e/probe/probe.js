const until = async (check) => {
  for (const end = Date.now() + 90_000; Date.now() < end; ) {
    const value = await check();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`timed out waiting for ${check}`);
};

const loaded = (id) =>
  until(async () => {
    const tab = await chrome.tabs.get(id);
    return tab.status === "complete" && !tab.pendingUrl && tab;
  });

/** The first tab that shows `url`. */
const tab = async (url) => (await chrome.tabs.query({})).find((tab) => pageOf(tab.url) === url);

/** Selects the tab that shows `url`. A discard changes a tab's id, so one that is gone is looked up again. */
const activate = (url) =>
  until(async () => {
    const found = await tab(url);
    try {
      return found && (await chrome.tabs.update(found.id, { active: true }));
    } catch (error) {
      if (!error.message.startsWith("No tab with id")) throw error;
    }
  });

/** A placeholder's address ends in `#` and the real one. */
const pageOf = (url) => url.replace(/^data:[^#]*#(?=https?:)/, "");

async function strip() {
  const groups = new Map((await chrome.tabGroups.query({})).map((group) => [group.id, group]));
  const windows = await chrome.windows.getAll({ populate: true, windowTypes: ["normal"] });
  return windows
    .filter(({ tabs }) => tabs.length > 0)
    .sort((a, b) => a.id - b.id)
    .map(({ id, focused, left, top, width, height, tabs }) => ({
      id,
      focused,
      bounds: [left, top, width, height],
      tabs: tabs.map(
        ({ id, url, pendingUrl, pinned, active, discarded, groupId, splitViewId }, n) => ({
          id,
          url: pageOf(pendingUrl || url),
          split: splitViewId >= 0 && splitViewId === tabs[n + 1]?.splitViewId,
          pinned,
          active,
          asleep: discarded,
          group: groups.get(groupId),
        }),
      ),
    }));
}

async function fill(windowId, specs) {
  const ids = [];
  for (let start = 0; start < specs.length; start += 10) {
    const batch = specs.slice(start, start + 10).map(async ({ url, pinned, asleep }) => {
      const { id } = await chrome.tabs.create({ windowId, url, pinned, active: false });
      await loaded(id);
      return asleep ? (await chrome.tabs.discard(id)).id : id;
    });
    ids.push(...(await Promise.all(batch)));
  }
  return ids;
}

/** Opens the window described, as the nth of a cascade. */
async function addWindow(specs, n) {
  const place = {
    left: 10 + 12 * n,
    top: 10 + 9 * n,
    width: 1100 - 20 * n,
    height: 700 - 10 * n,
  };
  const window = await chrome.windows.create({ url: "about:blank", ...place });
  const ids = await fill(window.id, specs);
  const shown = [specs.findIndex((spec) => spec.active), specs.findIndex((spec) => !spec.asleep)];
  await chrome.tabs.update(ids[shown.find((index) => index >= 0)], { active: true });
  await chrome.tabs.remove(window.tabs[0].id);

  const grouped = ids.map((id, index) => ({ id, group: specs[index].group }));
  for (const [title, members] of Map.groupBy(grouped, ({ group }) => group?.title)) {
    if (title === undefined) continue;
    const tabIds = members.map(({ id }) => id);
    const id = await chrome.tabs.group({ tabIds, createProperties: { windowId: window.id } });
    await chrome.tabGroups.update(id, members[0].group);
  }
  for (const [n, { split }] of specs.entries()) {
    if (split) await chrome.tabs.createSplit(ids.slice(n, n + 2));
  }
}

/** Replaces every window with those described. */
async function build(windows) {
  const old = await chrome.windows.getAll({ windowTypes: ["normal"] });
  for (const [n, specs] of windows.entries()) await addWindow(specs, n);
  await Promise.all(old.map(({ id }) => chrome.windows.remove(id)));
}

Object.assign(globalThis, { activate, addWindow, build, fill, loaded, pageOf, strip, tab, until });
chrome.runtime.onStartup.addListener(() => {});
