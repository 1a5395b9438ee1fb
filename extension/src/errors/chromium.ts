/** Chromium's errors have no codes. This is the one place that reads their texts. */

const PATTERNS = {
  /** The tab, window or group has been closed. */
  closed: /^No (tab|window|group) with id/,
  tabDragged: /cannot be edited right now/,
  badBounds: /bounds/i,
  /** The frame shows the browser's own error page. */
  errorPage: /error page/,
  /** No extension may script or debug the page. */
  protected: /cannot (access|be scripted)/i,
  /** The debugger was detached before the command was sent. */
  notAttached: /not attached/i,
  /** The command was sent, and then the page left or the debugger detached. */
  interrupted: /detached while|navigated or closed/i,
  /** A load gave way to a download, an empty response or another page. */
  aborted: /^net::ERR_ABORTED$/,
  /** The server asked for a user name and password, and got none. */
  signIn: /^net::ERR_INVALID_AUTH_CREDENTIALS$/,
  /** The server answered with an error and no page. */
  errorStatus: /^net::ERR_HTTP_RESPONSE_CODE_FAILURE$/,
};

export type ChromiumError = keyof typeof PATTERNS;

export function classify(error: unknown): ChromiumError | undefined {
  // A URL in the text is the page's to choose, and must not decide the kind.
  const text = messageOf(error).replace(/"[a-z-]+:[^"]*"/g, "");
  return (Object.keys(PATTERNS) as ChromiumError[]).find((kind) => PATTERNS[kind].test(text));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
