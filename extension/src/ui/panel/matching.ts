/** Finds open tabs by their words, in the panel itself, so that a key press waits for nobody. */

import { fold } from "../../text/fold";
import type { OpenTab, OpenTabs } from "../browser";

const MAX_URL_CHARS = 2000;

export interface Indexed {
  tab: OpenTab;
  group: string;
  title: string;
  text: string;
}

function readable(url: string): string {
  const start = url.slice(0, MAX_URL_CHARS).replace(/^https?:\/\//, "");
  try {
    return decodeURI(start);
  } catch {
    return start;
  }
}

/** The last used come first. */
export function index({ tabs, groups }: OpenTabs): Indexed[] {
  const titles = new Map(groups.map(({ id, title }) => [id, title]));
  return tabs
    .toSorted((a, b) => b.usedAt - a.usedAt)
    .map((tab) => {
      const [title, group] = [fold(tab.title), titles.get(tab.groupId) ?? ""];
      return { tab, group, title, text: `${title} ${fold(`${readable(tab.url)} ${group}`)}` };
    });
}

/** The tabs that have every word, first those that have them all in their title. */
export function matches(all: Indexed[], words: string[]): Indexed[] {
  const has = (text: string): boolean => words.every((word) => text.includes(word));
  const found = all.filter(({ text }) => has(text));
  return [...found.filter(({ title }) => has(title)), ...found.filter(({ title }) => !has(title))];
}
