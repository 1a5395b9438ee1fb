/** The state of an option in a list that a page built with ARIA roles. */

import { squash } from "../../text/strings";
import { closest, isShown } from "../dom";
import { connected } from "../dom/nodes";
import { isTextField } from "./fields";

/** Whether the option is chosen in a list of many choices, where a click would take it back. */
export function isChosenAmongMany(node: number): boolean {
  const option = connected(node);
  if (option?.role === "menuitemcheckbox") return option.ariaChecked === "true";
  const list = option && closest(option, (at) => at.ariaMultiSelectable === "true");
  return list !== undefined && (option?.ariaChecked ?? option?.ariaSelected) === "true";
}

/** Whether the option is still on offer and says that it is not chosen, nor does its list show it. */
export function isStillUnchosen(node: number, list: number, text: string): boolean {
  const [option, owner] = [connected(node), connected(list)];
  if (!option || !isShown(option) || (option.ariaChecked ?? option.ariaSelected) !== "false") {
    return false;
  }
  // A popup that is fading out may not be drawn again.
  if (owner?.ariaExpanded === "false") return false;
  if (!owner || owner.contains(option)) return true;
  const shown = isTextField(owner) ? owner.value : (owner.textContent ?? "");
  return !squash(shown).toLowerCase().includes(squash(text).toLowerCase());
}
