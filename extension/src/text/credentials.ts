/** Takes out of a response's text the values that its own keys call secret. */

import { namesGuardedField, namesSecretParameter } from "./secret-words";
import { REDACTED } from "./strings";

const JSON_PAIR = /("([\w .-]{1,60})"\s{0,9}:\s{0,9})("(?:[^"\\]|\\.)*"|\d+)/g;
const FORM_PAIR = /((?:^|&)([\w.-]{1,60})=)[^&\s]+/g;
const NAMED_TAG = /<(?:input|meta)\b[^<>]{0,2000}>/gi;
const WEB_TOKEN = /\beyJ[\w-]{8,4000}\.[\w-]{8,}\.[\w-]*/g;

function isSecret(name: string): boolean {
  return namesSecretParameter(name) || namesGuardedField(name) || /csrf|xsrf|cookie/i.test(name);
}

export function redactCredentials(text: string): string {
  return text
    .replace(JSON_PAIR, (pair, start, name) => (isSecret(name) ? `${start}"${REDACTED}"` : pair))
    .replace(FORM_PAIR, (pair, start, name) => (isSecret(name) ? start + REDACTED : pair))
    .replace(NAMED_TAG, (tag) =>
      isSecret(/\bname=["']?([\w.-]+)/i.exec(tag)?.[1] ?? "")
        ? tag.replace(/\b(value|content)=("[^"]*"|'[^']*'|[^\s>]+)/gi, `$1="${REDACTED}"`)
        : tag,
    )
    .replace(WEB_TOKEN, REDACTED);
}
