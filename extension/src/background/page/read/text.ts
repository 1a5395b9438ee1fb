import type { PageText, ReadText } from "../../../generated/protocol";
import { readTab } from "../../tabs/read";
import { bestPassages } from "./passages";

/** A tab's text or, for a query, only its best passages. */
export async function readText(call: ReadText): Promise<PageText> {
  const { frames, ...rest } = await readTab(call);
  const tab = { ...rest, abridged: frames[0]?.abridged === true };
  const { query } = call;
  if (typeof query !== "string") {
    return { ...tab, frames: frames.map(({ url, text }) => ({ url, text })), passages: null };
  }
  const whole = frames.map(({ text }) => text).join("\n");
  const headings = frames.flatMap((frame) => frame.headings);
  return {
    ...tab,
    frames: frames.map(({ url }) => ({ url, text: "" })),
    passages: bestPassages(whole, headings, query),
  };
}
