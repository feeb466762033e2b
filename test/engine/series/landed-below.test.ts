import { test } from "uvu";
import * as assert from "uvu/assert";
import { reason } from "../../../lib/core/review/gate.ts";
import { withRebase } from "../../../lib/engine/series/landed-below.ts";

const [LANDED, OWN] = ["a".repeat(40), "b".repeat(40)];
const below = { heads: [LANDED], fault: "one has landed", cure: "" };
const lacking = (head) => ({
  ...reason("too_few_approvals", "0 of 1"),
  part: { base: null, head },
});

test("a rebase takes the place of what a landed part lacks, whatever the reasons say", () => {
  const lookalike = reason("changes_requested", "changes requested by aaaaaaaa");
  assert.equal(withRebase([lookalike, lacking(OWN)], below), [lookalike, lacking(OWN)]);
  assert.equal(withRebase([lacking(LANDED), lacking(OWN)], below), [
    reason("unreviewed_commits", "needs a rebase: one has landed"),
    lacking(OWN),
  ]);
});

test.run();
