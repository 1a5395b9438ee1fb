import type { ErrorCode } from "./generated/protocol";

/** An error that reaches the agent with its code. */
export class Fault extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error;
    const message = messageOf(error);
    return /^No (tab|window|group) with id/.test(message)
      ? new Fault("NOT_FOUND", "A tab or window has just been closed. List the tabs again.")
      : new Fault("COMMAND_FAILED", `The browser refused: ${message}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
