import assert from "node:assert/strict";
import { test } from "node:test";
import { entriesOf } from "./entries";

test("groups of one name are one entry, and groups without a name stay apart", () => {
  const titles = ["Work", " work", "", undefined];
  const groups = titles.map((title, id) => ({ id, title, color: "blue" }));
  const tabs = [-1, 0, 2, 1, 3].map((groupId, id) => ({ id, groupId }));
  const projects = [{ name: "Trip", color: "red" }, { name: "WORK" }];
  const entries = entriesOf({ tabs, groups }, projects);
  assert.deepEqual(
    entries.map(({ name, tabs, project }) => [name, tabs.map(({ id }) => id), project?.name]),
    [
      ["Work", [1, 3], "WORK"],
      ["", [2], undefined],
      ["", [4], undefined],
      ["Trip", [], "Trip"],
    ],
  );
});
