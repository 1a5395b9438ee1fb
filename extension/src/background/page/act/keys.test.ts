import assert from "node:assert/strict";
import { test } from "node:test";
import { keyFor, maskOf } from "./keys";

function press(key, ...modifiers) {
  const found = keyFor({ key, modifiers });
  return [found.key, found.code, found.keyCode, found.text];
}

test("a character has the code of its key on a US keyboard, and types itself", () => {
  assert.deepEqual(press("a"), ["a", "KeyA", 65, "a"]);
  assert.deepEqual(press("@"), ["@", "Digit2", 50, "@"]);
  assert.deepEqual(press("?"), ["?", "Slash", 191, "?"]);
  assert.deepEqual(press("é"), ["é", "", 0, "é"]);
});

test("Shift makes a capital, and a shortcut types nothing", () => {
  assert.deepEqual(press("a", "shift"), ["A", "KeyA", 65, "A"]);
  assert.deepEqual(press("A", "control"), ["a", "KeyA", 65, ""]);
});

test("of the named keys only Enter types", () => {
  assert.deepEqual(press("Enter"), ["Enter", "Enter", 13, "\r"]);
  assert.deepEqual(press("NumLock"), ["NumLock", "NumLock", 144, ""]);
  assert.deepEqual(press("F5"), ["F5", "F5", 116, ""]);
  assert.deepEqual(press("Shift"), ["Shift", "ShiftLeft", 16, ""]);
});

test("modifiers have the debugger's bits", () => {
  assert.deepEqual([maskOf(["alt", "shift"]), maskOf(["control", "meta"])], [9, 6]);
});

test("only on macOS does an editing key name its command", () => {
  for (const [chord, command] of Object.entries({
    "meta+a": "selectAll",
    "control+A": "selectAll",
    "meta+shift+z": "redo",
    "meta+ArrowLeft": "moveToBeginningOfLine",
    "shift+meta+ArrowDown": "moveToEndOfDocumentAndModifySelection",
    "alt+Backspace": "deleteWordBackward",
    "shift+End": "moveToEndOfLineAndModifySelection",
    "meta+shift+c": "",
    "meta+alt+a": "",
    a: "",
  })) {
    const [key, ...modifiers] = chord.split("+").reverse();
    assert.equal(keyFor({ key, modifiers }, true).commands.join(), command, chord);
    assert.deepEqual(keyFor({ key, modifiers }, false).commands, []);
  }
});
