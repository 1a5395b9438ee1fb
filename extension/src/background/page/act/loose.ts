/** Decides whether an action may go ahead on an element that its target names only in part. */

import { clip } from "../../../text/strings";
import type { Item, Snapshot } from "../outline/snapshot";
import { NotYet, type Visit } from "../tab/visit";
import { describeItem } from "../target/describe";
import { isCompound, withPiece } from "../target/parts";

export interface PartialMatch {
  /** A replay must find these words again, and not just the element. */
  isSignificant: boolean;
  /** For the reply, if the match is loose. */
  warning?: string;
}

export async function judgePartial(
  visit: Visit,
  snapshot: Snapshot,
  item: Item,
  words: string,
  inFlow: boolean,
): Promise<PartialMatch> {
  if ((await withPiece(visit, [item], words)).length > 0) return { isSignificant: true };
  const line = visit.session.secrets.redact(describeItem(visit, snapshot, item));
  const warning = `${JSON.stringify(clip(words, 80))} is only part of ${line}.`;
  if (!inFlow) return { isSignificant: isCompound(item), warning };
  // The element that is meant may be yet to appear.
  throw new NotYet("NOT_FOUND", `${warning} A flow takes no loose match; give the whole name.`);
}
