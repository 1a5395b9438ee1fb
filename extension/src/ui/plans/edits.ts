/** Each edit of a plan is an `amend`. */

import { useRef, useState } from "preact/hooks";
import type { Color } from "../../generated/protocol";
import { act } from "../hooks";
import { run } from "../worker";

/** What `plan_organization` calls the tabs that are in no group. */
export const UNGROUPED = "Ungrouped";

export interface Amendment {
  categories?: { name: string; tabIds?: number[]; rename?: string; color?: Color; remove?: true }[];
  keepTabIds?: number[];
  destination?: string;
  by?: string;
}

export type Edit = (amendment: Amendment) => Promise<void>;

/** Edits run in turn. `amend` is the plan's first id, which always names its latest version. */
export function useEdits(amend: string): [Edit, isEditing: boolean] {
  const [pending, setPending] = useState(0);
  const last = useRef(Promise.resolve());
  const edit: Edit = (amendment) => {
    setPending((count) => count + 1);
    last.current = last.current
      .then(() => act(() => run("plan_organization", { amend, ...amendment })))
      .then(() => setPending((count) => count - 1));
    return last.current;
  };
  return [edit, pending > 0];
}
