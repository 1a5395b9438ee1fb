/** One search box over open, parked, stashed and closed tabs. */

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Status } from "../../messages/types";
import { goTo, type OpenTabs } from "../browser";
import { act } from "../hooks";
import { wordsOf } from "../parts";
import { Icon, siteOf } from "../tabs";
import { type Kept, type KeptTab, useKept } from "./kept";
import { type Indexed, index, matches } from "./matching";

/** Of open tabs, and again of the others. */
const FIRST_ROWS = 15;
const MORE_ROWS = 100;

interface Row {
  title: string;
  url: string;
  place: string;
  open: () => Promise<unknown>;
}

function openRow({ tab, group }: Indexed): Row {
  return { ...tab, place: group ? `Open in ${group}` : "Open", open: () => goTo(tab) };
}

function keptRow({ source, title, url, stash, at }: KeptTab): Row {
  const day = at ? ` ${new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}` : "";
  const place = source === "stashed" ? `Kept in ${stash}` : `Closed${day}`;
  const open = async (): Promise<unknown> => {
    if (url.endsWith("…")) throw new Error("Its address is too long. Restore it in the dashboard.");
    return chrome.tabs.create({ url });
  };
  return { title: title || url, url, place, open };
}

export function Finder(props: {
  open: OpenTabs;
  state: Status | undefined;
  box: RefObject<HTMLInputElement | null>;
  onSearching: (isSearching: boolean) => void;
}): VNode {
  const [{ typed, chosen, limit }, set] = useState({ typed: "", chosen: 0, limit: FIRST_ROWS });
  const query = typed.trim();
  const isSearching = query !== "";
  const all = useMemo(() => index(props.open), [props.open]);
  const found = useMemo(() => (query ? matches(all, wordsOf(query)) : []), [all, query]);
  const kept = useKept(query, limit);
  const openUrls = new Set(kept?.tabs.length ? found.map(({ tab }) => tab.url) : []);
  const others = kept?.tabs.filter(({ url }) => !openUrls.has(url)) ?? [];
  const rows = [...found.slice(0, limit).map(openRow), ...others.map(keptRow)];
  const keptCount = kept ? kept.total - kept.tabs.length + others.length : 0;
  const at = Math.min(chosen, rows.length - 1);

  useLayoutEffect(() => {
    if (at > 0) document.getElementById(`hit-${at}`)?.scrollIntoView({ block: "nearest" });
    else if (scrollY > 0 && isSearching) scrollTo(0, 0);
  }, [at, isSearching]);

  const type = (text: string): void => {
    set({ typed: text, chosen: 0, limit: FIRST_ROWS });
    props.onSearching(text.trim() !== "");
  };
  const choose = (row: Row | undefined): void => {
    if (row) void act(() => row.open().then(() => type("")));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === "Enter") choose(rows[at]);
    if (event.key === "Escape") type("");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined || rows.length === 0) return;
    event.preventDefault();
    set({ typed, limit, chosen: (at + step + rows.length) % rows.length });
  };
  return (
    <>
      <div class="search">
        <input
          ref={props.box}
          type="text"
          role="combobox"
          aria-label="Search open, stashed and closed tabs"
          placeholder="Search open, stashed and closed tabs"
          aria-expanded={rows.length > 0}
          aria-controls="hits"
          aria-activedescendant={at >= 0 ? `hit-${at}` : undefined}
          autocomplete="off"
          maxLength={200}
          value={typed}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <p class="muted" role="status">
        {isSearching && summary(found.length, keptCount, kept, props.state)}
      </p>
      <div id="hits" role="listbox" aria-label="Tabs found" hidden={rows.length === 0}>
        {rows.map((row, place) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search box takes the keys
          <div
            key={place}
            id={`hit-${place}`}
            role="option"
            tabIndex={-1}
            aria-selected={place === at}
            onClick={() => choose(row)}
          >
            <Icon url={row.url} />
            <div>
              <bdi class="clip">{row.title}</bdi>
              <p class="muted clip">
                {row.place} · {siteOf(row.url)}
              </p>
            </div>
          </div>
        ))}
      </div>
      {found.length + keptCount > rows.length && (
        <button
          type="button"
          class="link"
          onClick={() => set({ typed, chosen, limit: limit + MORE_ROWS })}
        >
          Show more
        </button>
      )}
    </>
  );
}

function summary(open: number, others: number, kept?: Kept, state?: Status): string {
  const counted = `${open.toLocaleString("en")} open`;
  if (!kept) return `${counted}…`;
  if (kept.error) return `${counted}. Stashed and closed tabs were not searched: ${kept.error}`;
  if (open + others > 0) return `${counted}, ${others.toLocaleString("en")} stashed or closed`;
  return state?.overview?.savesSessions
    ? "No tab matches. Try fewer words, or part of an address."
    : "No tab matches. To find tabs that you close by hand, turn on Save sessions in this panel.";
}
