/** The text of one response. */

import { Fault } from "../../../errors/fault";
import { redactCredentials } from "../../../text/credentials";
import { BudgetedText } from "../outline/render";
import type { Request } from "../tab/network";
import type { Visit } from "../tab/visit";

const TEXT = /^text\/|json|xml|javascript|urlencoded/;
/** For the line of the request, and the note on what is left out. */
const FRAMING_TOKENS = 80;

export async function bodyOf(
  visit: Visit,
  { response }: Request,
  maxTokens: number,
): Promise<string> {
  if (response && !TEXT.test(response.mimeType)) return `(${response.mimeType} is not text)`;
  const asked =
    response &&
    visit
      .send("Network.getResponseBody", { requestId: response.requestId }, response.sessionId)
      .catch(() => undefined);
  const answer = asked && (await visit.wait(asked));
  if (!answer) {
    throw new Fault(
      "NOT_FOUND",
      "That response was not kept: it is unfinished, over 2 MiB, or from before the debugger " +
        "attached. Make the page ask again, as with reload.",
    );
  }
  const bytes = (): Uint8Array => Uint8Array.from(atob(answer.body), (byte) => byte.charCodeAt(0));
  const raw = answer.base64Encoded ? new TextDecoder().decode(bytes()) : answer.body;
  const text = redactCredentials(visit.session.secrets.redactUrls(raw));
  const output = new BudgetedText(Math.max(maxTokens - FRAMING_TOKENS, 20), undefined);
  const left = output.text(text) ? 0 : text.length - output.start(text);
  return left > 0 ? `${output}\n(${left} more characters; raise maxTokens)` : output.toString();
}
