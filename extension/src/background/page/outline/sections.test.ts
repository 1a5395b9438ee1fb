import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "./changes";
import { linesFrom, TOP } from "./notation";
import { KeptSections } from "./sections";
import { Snapshot } from "./snapshot";

function scanned(rows, sections, earlier, secrets = []) {
  const partial = { lines: linesFrom(rows), secrets: [], cut: false, sections };
  const kept = new KeptSections(TOP.documentId, partial, earlier);
  const scans = new Map([[0, { frame: TOP, scan: kept.scan }]]);
  return { kept, snapshot: new Snapshot(TOP, scans, secrets) };
}

const texts = (lines) => lines.map((line) => line.parts[0].text);

test("kept lines take their places in a later scan, and leave the earlier one as it was", () => {
  const first = scanned(
    ["Top", "Far", "Code 123456", "Gone", "End"],
    [
      { id: 1, at: 1, length: 2 },
      { id: 2, at: 3, length: 1 },
    ],
  );
  const second = scanned(["Top", "New", "End"], [{ id: 1, at: 2 }], first.kept);
  assert.deepEqual(texts(second.snapshot.lines), ["Top", "New", "Far", "Code 123456", "End"]);
  assert.deepEqual(second.kept.ids, [1]);
  const { fresh, gone } = compare(first.snapshot, second.snapshot, new Set());
  assert.deepEqual([texts(fresh), texts(gone)], [["New"], ["Gone"]]);

  const third = scanned(["Top", "New", "End"], [{ id: 1, at: 2 }], second.kept, ["123456"]);
  assert.equal(texts(third.snapshot.lines)[3], "Code [redacted]");
  for (const { snapshot } of [first, second, third]) {
    assert.deepEqual(
      snapshot.items.map((item) => item.index),
      [0, 1, 2, 3, 4],
    );
  }
});
