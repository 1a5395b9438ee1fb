/** Tells which of the known browsers with a quirk this is. */

import type { Quirks } from "../generated/protocol";

/** Vivaldi gives Chrome's name, but adds fields of its own to a window. */
export function quirksOf(userAgent: string, window: object | undefined): Quirks {
  return {
    stacks: window !== undefined && "vivExtData" in window,
    workspaces: userAgent.includes(" Edg/"),
    undrawnTitles: userAgent.includes("Chrome/145."),
  };
}
