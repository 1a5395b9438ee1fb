/** What a far section shows can change in these ways while its markup and its size do not. */

import { describe } from "./controls";
import type { Probe } from "./shortcut";

export const SEEN = { opacityProperty: true, visibilityProperty: true };

/** A style from elsewhere can show what is hidden, or hide what is out of the flow. */
export const visibility: Probe = (element) => element.checkVisibility(SEEN);

/** A field's state is not in its markup, and its label may be anywhere. */
export const description: Probe = (element) =>
  JSON.stringify(describe(element, "textbox", { text: "", complex: false }));
