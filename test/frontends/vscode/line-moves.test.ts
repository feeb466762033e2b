import { test } from "uvu";
import * as assert from "uvu/assert";
import { lineBefore } from "../../../lib/frontends/vscode/line-moves.ts";

const edit = (first, last, breaks, isSeen = true) => ({ first, last, breaks, isSeen });

const CASES = [
  ["no edit", [], 6, 6],
  ["lines came above", [edit(0, 0, 2)], 8, 6],
  ["lines went above, and others came", [edit(1, 4, 0), edit(0, 0, 1)], 4, 6],
  ["lines came below", [edit(9, 9, 3)], 6, 6],
  ["its own line was split", [edit(6, 6, 1)], 7, 6],
  ["a reload swept it along", [edit(2, 12, 11)], 13, null],
  ["its line or the one before was deleted", [edit(5, 6, 0)], 5, null],
  ["lines came above while it was hidden", [edit(0, 0, 2, false)], 6, null],
  ["lines came below while it was hidden", [edit(9, 9, 2, false)], 6, 6],
  ["the file changed while it was closed", [edit(0, Infinity, Infinity, false)], 6, null],
] as const;

for (const [name, moves, now, expected] of CASES)
  test(`where a box was opened: ${name}`, () => assert.is(lineBefore(moves, now), expected));

test.run();
