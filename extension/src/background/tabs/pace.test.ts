import assert from "node:assert/strict";
import { test } from "node:test";
import { Pace } from "./pace";

test("slices shrink when calls are slow, grow when they are quick, and cover every item", async () => {
  let clock = 0;
  const pace = new Pace(4, () => clock);
  const sizesAt = async (msEach, count) => {
    const items = Array.from({ length: count }, (_, at) => at);
    const slices = [];
    await pace.run(items, (slice, offset) => {
      assert.equal(slice[0], offset);
      slices.push(slice);
      clock += slice.length * msEach;
      return Promise.resolve();
    });
    assert.deepEqual(slices.flat(), items);
    return slices.map((slice) => slice.length);
  };
  assert.deepEqual(await sizesAt(500, 7), [4, 1, 1, 1]);
  assert.deepEqual(await sizesAt(45, 40), [1, 2, 4, 8, 10, 10, 5]);
});
