/** The pane that scrolls in place of the page, as in an app that fills its window. */

import { isShown, queryAll } from "../dom";
import { nextFrame } from "../dom/clock";
import { scrolls } from "./scroll";

/** A smaller pane is a widget in the page. */
const MIN_SHARE = 0.25;

let main: { pane: Element; scrollTop: number } | undefined;

/** Finds that pane, and gives the height that it keeps out of sight. */
export function findMainPane(): number {
  main = undefined;
  const page = document.scrollingElement ?? document.documentElement;
  if (page.scrollHeight > innerHeight * 1.1) return 0;
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const [pane] = queryAll(document.documentElement, "*")
    .filter((at) => at !== page && scrolls(at, false) && isShown(at))
    .sort((a, b) => area(b) - area(a));
  if (!pane || area(pane) < innerWidth * innerHeight * MIN_SHARE) return 0;
  main = { pane, scrollTop: pane.scrollTop };
  return pane.scrollHeight - pane.clientHeight;
}

/** Waits for the window to have another height than `before`, and gives what is still hidden. */
export async function hiddenInMainPane(before: number): Promise<number> {
  for (let frames = 0; frames < 30 && innerHeight === before; frames++) await nextFrame();
  await nextFrame();
  return main ? main.pane.scrollHeight - main.pane.clientHeight : 0;
}

/** A pane that was given room for all its content has lost its position. */
export async function restoreMainPane(stretchedTo: number): Promise<void> {
  await hiddenInMainPane(stretchedTo);
  main?.pane.scrollTo({ top: main.scrollTop, behavior: "instant" });
  main = undefined;
}
