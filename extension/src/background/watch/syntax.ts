/** Parses an agent's code without running it, which the worker's own policy lets no built-in do. */

import { parse } from "acorn";
import { messageOf } from "../../errors/chromium";

/** What is wrong with the code, which runs as an expression or else as an async function's body. */
export function syntaxProblem(source: string): string | null {
  const problemIn = (code: string): string | null => {
    try {
      parse(code, {
        ecmaVersion: "latest",
        allowReturnOutsideFunction: true,
        allowAwaitOutsideFunction: true,
      });
      return null;
    } catch (error) {
      return error instanceof SyntaxError ? messageOf(error) : null;
    }
  };
  return problemIn(`(${source.trimEnd().replace(/;$/, "")}\n)`) && problemIn(source);
}
