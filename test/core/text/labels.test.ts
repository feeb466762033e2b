import { test } from "uvu";
import * as assert from "uvu/assert";
import { eventsLabel } from "../../../lib/core/text/labels.ts";

test("events are counted by kind, and what goes without saying is left out", () => {
  for (const [types, label] of [
    [{ start: 1, version: 1 }, "the start"],
    [{ start: 1, version: 1, approve: 1, signature: 1 }, "1 approval"],
    [{ approve: 2, version: 1, later: 1 }, "2 approvals, 1 new version and 1 other event"],
    [{ signature: 1 }, "a signature"],
  ])
    assert.is(eventsLabel(types), label);
});

test.run();
