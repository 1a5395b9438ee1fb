/** The secret values met in one tab, struck from everything that is said about it. */

import { MIN_SECRET_LENGTH, REDACTED, redact } from "../../../page/strings";

const MAX_SECRETS = 200;
const PRIVATE_PARAMETER =
  /([?&#][\w.%-]*(?:pass(?:word|wd|code)?|pwd|otp|\bpin|cvv|cvc|csc|token|secret|api_?key)=)[^&#\s"]+/gi;

export class Secrets {
  readonly #values = new Set<string>();

  /** Longest first, so that a secret that contains another goes whole. */
  get spellings(): string[] {
    return [...this.#values].sort((a, b) => b.length - a.length);
  }

  learn(values: string[]): void {
    for (const value of values) {
      if (value.length < MIN_SECRET_LENGTH) continue;
      const form = new URLSearchParams({ v: value }).toString().slice(2);
      const encoded = encodeURIComponent(value.toWellFormed());
      const unspaced = /^[\d -]{12,}$/.test(value) ? value.replace(/\D/g, "") : value;
      for (const spelling of [value, form, encoded, unspaced, JSON.stringify(value).slice(1, -1)]) {
        this.#values.add(spelling);
      }
    }
    for (const oldest of this.#values) {
      if (this.#values.size > MAX_SECRETS) this.#values.delete(oldest);
    }
  }

  strike(text: string): string {
    return redact(text, this.spellings).toWellFormed();
  }

  /** For text that holds addresses, which may carry secrets that were never seen in a field. */
  strikeUrls(text: string): string {
    return this.strike(text).replace(PRIVATE_PARAMETER, `$1${REDACTED}`);
  }
}
