import assert from "node:assert/strict";
import { test } from "node:test";
import { quirksOf } from "./quirks";

function found(userAgent, window) {
  return Object.entries(quirksOf(userAgent, window)).flatMap(([name, has]) => (has ? name : []));
}

test("each browser has its own quirks", () => {
  assert.deepEqual(found("Chrome/156.0.0.0 Safari/537.36", { id: 1 }), []);
  assert.deepEqual(found("Chrome/156.0.0.0 Safari/537.36", { vivExtData: "{}" }), ["stacks"]);
  assert.deepEqual(found("Chrome/145.0.0.0 Edg/145.0.0.0"), ["workspaces", "undrawnTitles"]);
});
