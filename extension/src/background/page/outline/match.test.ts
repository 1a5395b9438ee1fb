import assert from "node:assert/strict";
import { test } from "node:test";
import { matchRole, matchText } from "./match";
import { page } from "./notation";

function found(rows, text, kind = "any") {
  return matchText(page(rows), text, kind).map((item) => `${item.role ?? "text"} ${item.text}`);
}

test("an exact name beats a longer one, and a control beats text", () => {
  assert.deepEqual(found(["Save", "{button Save as}", "{button Save}"], "save"), ["button Save"]);
});

test("only whole words match", () => {
  const rows = ["{option XL}", "{option Row 12}", "{option C++}", "{option 10.5}"];
  for (const text of ["L", "Row 1", "C", "10"]) assert.deepEqual(found(rows, text), [], text);
  assert.deepEqual(found(rows, "row"), ["option Row 12"]);
});

test("the marks of a label do not count", () => {
  const rows = ["{textbox Kim’s  email *}", "{textbox Kim's email again}"];
  assert.deepEqual(found(rows, "kim's email", "field"), ["textbox Kim’s  email *"]);
});

test("equal matches are all returned, unless a dialog covers some", () => {
  assert.equal(found(["{button OK}", "{link OK}"], "OK").length, 2);
  assert.deepEqual(found(["{button OK}", "@modal {link OK}"], "OK"), ["link OK"]);
});

test("typing goes to the field after a caption, and a click to the caption", () => {
  assert.deepEqual(found(["City", "{textbox}"], "City", "field"), ["textbox "]);
  assert.deepEqual(found(["City", "{textbox}"], "City"), ["text City"]);
});

test("choosing goes to the list that shows the words, not to a link that has them", () => {
  for (const link of ["{link Projects 1}", "{link Projects}"])
    assert.deepEqual(found([link, "{combobox =Projects}"], "Projects", "list"), ["combobox "]);
});

test("a role narrows the match", () => {
  const [only, another] = matchRole(page(["{link Help}", "# Help"]), "heading", "Help");
  assert.deepEqual([only.node, another], [2, undefined]);
});

test("accents are ignored only when nothing matches with them", () => {
  assert.deepEqual(found(["Café", "{button Café}"], "cafe"), ["button Café"]);
  assert.deepEqual(found(["{button Résumé}", "{button Resume}"], "resume"), ["button Resume"]);
});
