import { test } from "uvu";
import * as assert from "uvu/assert";
import { eventsLabel, placeInFileLabel } from "../../../lib/core/text/labels.ts";

test("events are counted by kind, and what goes without saying is left out", () => {
  for (const [types, label] of [
    [{ start: 1, version: 1 }, "the start"],
    [{ start: 1, version: 1, approve: 1, signature: 1 }, "1 approval"],
    [{ approve: 2, version: 1, later: 1 }, "2 approvals, 1 new version and 1 other event"],
    [{ signature: 1 }, "a signature"],
  ])
    assert.is(eventsLabel(types), label);
});

test("a note's place is named without its file", () => {
  const at = (start, end, side = "new") => ({ anchor: { current: { start, end, side } } });
  for (const [note, label] of [
    [{}, "Whole review"],
    [{ commit: { number: 1 } }, "Whole commit"],
    [{ commit: { number: 1 }, message: {} }, "Commit message"],
    [{ anchor: { current: null, state: "stale" } }, "Unplaced (stale)"],
    [at(null, null), "Whole file"],
    [at(3, 3), "Line 3"],
    [at(3, 5, "old"), "Lines 3-5, old side"],
  ])
    assert.is(placeInFileLabel(note), label);
});

test.run();
