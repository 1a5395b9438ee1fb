// The baselines, which run in the probe extension: the browser's own calls and nothing else.

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const query = () => timed(() => chrome.tabs.query({}));

/** Makes one window like `target`: one move, and two calls a group. */
const gather = (target) =>
  timed(async () => {
    const tabIds = target.map(({ id }) => id);
    const { windowId } = await chrome.tabs.get(target.find(({ active }) => active).id);
    await chrome.tabs.move(tabIds, { windowId, index: -1 });
    for (const members of Map.groupBy(target, ({ group }) => group.title).values()) {
      const tabIds = members.map(({ id }) => id);
      const id = await chrome.tabs.group({ tabIds, createProperties: { windowId } });
      await chrome.tabGroups.update(id, members[0].group);
    }
  });

/** Deals one window out again, waking no tab. The window's active tab leaves last. */
const scatter = (windows) =>
  timed(async () => {
    const [shown] = await chrome.tabs.query({ active: true });
    const isLast = (tabs) => Number(tabs[0].id === shown.id);
    await chrome.tabs.ungroup(windows.flat().map(({ id }) => id));
    for (const tabs of windows.toSorted((a, b) => isLast(a) - isLast(b))) {
      const [first, ...rest] = tabs.map(({ id }) => id);
      const windowId = isLast(tabs)
        ? shown.windowId
        : (await chrome.windows.create({ tabId: first, width: 1100, height: 700 })).id;
      await chrome.tabs.move([first, ...rest], { windowId, index: -1 });
    }
  });

let selecting;
const waits = [];

/** Selects the tab in front again and again: it waits in the same queue, and changes no layout. */
async function startSelecting() {
  const [{ id }] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  const select = () => timed(() => chrome.tabs.update(id, { active: true }));
  selecting = setInterval(() => waits.push(select()), 500);
}

async function stopSelecting() {
  clearInterval(selecting);
  return Math.max(...(await Promise.all(waits)));
}

globalThis.bare = { query, gather, scatter, startSelecting, stopSelecting };
