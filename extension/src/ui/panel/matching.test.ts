import assert from "node:assert/strict";
import { test } from "node:test";
import { index, matches } from "./matching";

test("titles rank before addresses and groups, and then the last used", () => {
  const tabs = [
    ["Menu", "https://a.test/caf%C3%A9", -1],
    ["Old Café", "https://b.test/%zz", -1],
    ["Hours", "https://c.test/", 7],
    ["CAFE", "https://d.test/", -1],
    ["Tea", "https://e.test/", -1],
  ].map(([title, url, groupId], usedAt) => ({ title, url, groupId, usedAt }));
  const all = index({ tabs, groups: [{ id: 7, title: "Cafés" }] });
  const titles = (words) => matches(all, words).map(({ tab }) => tab.title);
  assert.deepEqual(titles(["cafe"]), ["CAFE", "Old Café", "Hours", "Menu"]);
  assert.deepEqual(titles(["cafe", "b.test"]), ["Old Café"]);
  assert.deepEqual(titles(["https"]), []);
});
