/** On macOS the system, not the page, gives an editing key its meaning, so each must be named. */

import type { Modifier } from "../../../generated/protocol";

const SHORTCUTS: Record<string, string> = {
  a: "selectAll",
  c: "copy",
  v: "paste",
  x: "cut",
  z: "undo",
  y: "redo",
  b: "bold",
  i: "italic",
  u: "underline",
};
const BY_WORD: Record<string, string> = {
  ArrowLeft: "moveWordLeft",
  ArrowRight: "moveWordRight",
  Backspace: "deleteWordBackward",
  Delete: "deleteWordForward",
};
const TO_ENDS = { Home: "moveToBeginningOfDocument", End: "moveToEndOfDocument" };

/** By the one modifier other than Shift. Control does what an agent knows it for elsewhere. */
const COMMANDS: Record<string, Record<string, string>> = {
  "": { Home: "moveToBeginningOfLine", End: "moveToEndOfLine" },
  alt: BY_WORD,
  control: { ...SHORTCUTS, ...BY_WORD, ...TO_ENDS },
  meta: {
    ...SHORTCUTS,
    ...TO_ENDS,
    ArrowLeft: "moveToBeginningOfLine",
    ArrowRight: "moveToEndOfLine",
    ArrowUp: "moveToBeginningOfDocument",
    ArrowDown: "moveToEndOfDocument",
    Backspace: "deleteToBeginningOfLine",
  },
};

export function macCommands(key: string, modifiers: Modifier[]): string[] {
  const held = modifiers.filter((modifier) => modifier !== "shift").join("+");
  const command = COMMANDS[held]?.[key.length === 1 ? key.toLowerCase() : key];
  if (!command || !modifiers.includes("shift")) return command ? [command] : [];
  if (command === "undo") return ["redo"];
  return command.startsWith("move") ? [`${command}AndModifySelection`] : [];
}
