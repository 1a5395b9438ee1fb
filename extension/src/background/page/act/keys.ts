/** What the browser needs to know about a key, on a US keyboard. */

import { KEY_CODES } from "../../../generated/lists";
import type { Chord, Modifier } from "../../../generated/protocol";
import { macCommands } from "./mac-commands";

/** The characters of a key, plain and shifted, then its code and key code. */
const PUNCTUATION: [string, string, number][] = [
  [" ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
const SHIFTED_DIGITS = ")!@#$%^&*(";
const BITS: Record<Modifier, number> = { alt: 1, control: 2, meta: 4, shift: 8 };

export const IS_MAC = navigator.userAgent.includes("Macintosh");

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text: string;
  commands: string[];
}

export function maskOf(modifiers: Modifier[]): number {
  return modifiers.reduce((mask, modifier) => mask | BITS[modifier], 0);
}

export function flagsOf(modifiers: Modifier[]): EventModifierInit {
  const has = (modifier: Modifier): boolean => modifiers.includes(modifier);
  return {
    altKey: has("alt"),
    ctrlKey: has("control"),
    metaKey: has("meta"),
    shiftKey: has("shift"),
  };
}

export function keyFor({ key: name, modifiers }: Chord, isMac: boolean = IS_MAC): Key {
  const [code, keyCode] = codesOf(name);
  const shortcut = modifiers.some((modifier) => modifier !== "shift");
  const isLetter = /^[a-z]$/i.test(name);
  let key = name;
  if (isLetter && modifiers.includes("shift")) key = name.toUpperCase();
  else if (isLetter && shortcut) key = name.toLowerCase();
  const types = name === "Enter" ? "\r" : /^[A-Z]\w+$/.test(name) ? "" : key;
  const commands = isMac ? macCommands(name, modifiers) : [];
  return { key, code, keyCode, text: shortcut ? "" : types, commands };
}

function codesOf(key: string): [string, number] {
  const named = KEY_CODES[key];
  if (named) return [/^(Shift|Control|Alt|Meta)$/.test(key) ? `${key}Left` : key, named];
  if (/^F\d+$/.test(key)) return [key, 111 + Number(key.slice(1))];
  if (/^[a-z]$/i.test(key)) return [`Key${key.toUpperCase()}`, key.toUpperCase().charCodeAt(0)];
  const digit = /^\d$/.test(key) ? Number(key) : SHIFTED_DIGITS.indexOf(key);
  if (digit >= 0) return [`Digit${digit}`, 48 + digit];
  const [, code = "", keyCode = 0] = PUNCTUATION.find(([keys]) => keys.includes(key)) ?? [];
  return [code, keyCode];
}
