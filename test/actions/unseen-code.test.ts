import { test } from "uvu";
import * as assert from "uvu/assert";
import { browseReview } from "../../lib/actions/browse.ts";
import { checkReview } from "../../lib/actions/check.ts";
import { fetchCode } from "../../lib/actions/checkout.ts";
import { diffReview } from "../../lib/actions/diff.ts";
import { sendDraft } from "../../lib/actions/drafts.ts";
import { giveVerdict } from "../../lib/actions/verdict.ts";
import { markViewed } from "../../lib/actions/viewed.ts";
import { EMPTY_DRAFT } from "../../lib/core/review/draft.ts";
import { afterShowing, shownReview, withThreads } from "../../lib/frontends/model/shown-review.ts";
import { write } from "../../lib/frontends/tui/writes.ts";
import { failure, note } from "../support/forge/review.ts";
import { topicRepo } from "../support/sandbox.ts";
import { sync } from "../support/sharing.ts";

const approval = { ...EMPTY_DRAFT, target: { type: "verdict", verdict: "approve" } } as const;
const approve = (shown, options) => write({ type: "send", draft: approval }, shown, options);
const codeOf = async (promise) => (await failure(promise)).code;

test("code that is missing does not pass, and once fetched is judged only after it is shown", async () => {
  const repo = topicRepo().publish();
  await note(repo, "a.ts:3", "Why?");
  await sync(repo);
  const clone = repo.clone("Reviewer", "--single-branch -b main");
  await sync(clone);
  const options = { ...clone.options, review: "topic" };
  const { ok, reasons } = await checkReview(options);
  assert.equal([ok, reasons.map(({ code }) => code)], [false, ["cannot_tell"]]);
  assert.is(await codeOf(diffReview(options)), "code_unavailable");
  assert.is(await codeOf(giveVerdict("approve", options)), "code_unavailable");

  const empty = shownReview(await browseReview(options));
  assert.equal(await fetchCode(clone.options), { fetched: [], lacking: [empty.id] });
  clone.sh("git remote set-branches origin '*'");
  const fetched = await fetchCode({ ...clone.options, ifLacking: true });
  assert.equal(fetched, { fetched: [empty.id], lacking: [] });
  assert.is(clone.sh("git branch --format='%(refname:short)'").trim(), "main");

  const fresh = await browseReview(options);
  const offered = withThreads(empty, fresh);
  assert.equal([offered.outdated, offered.missing], [true, empty.missing]);
  assert.is(await codeOf(approve(offered, options)), "code_unavailable");
  const seen = { fingerprint: offered.fingerprint, blob: null };
  assert.is(await codeOf(markViewed(["a.ts"], { ...options, seen })), "revision_conflict");
  await approve(shownReview(fresh), options);
  assert.ok((await checkReview({ ...options, approvals: 1 })).ok);
});

test("while one commit is shown, a commit that comes later is not approved unseen", async () => {
  const repo = topicRepo();
  const read = (commit?) => browseReview({ ...repo.options, commit });
  const [whole, first] = [shownReview(await read()), shownReview(await read(1))];
  repo.write("b.ts", "unseen\n").commit();
  for (const shown of [withThreads(first, await read(1)), afterShowing(whole, await read(1))]) {
    assert.ok(shown.outdated);
    assert.is(await codeOf(approve(shown, repo.options)), "revision_conflict");
  }
});

test("a suggestion with words after its closing fence is refused", async () => {
  const target = { type: "note", place: null, seen: { fingerprint: null, blob: null } } as const;
  const draft = { ...EMPTY_DRAFT, target, text: "```suggestion\nx\n``` Better" };
  assert.match((await failure(sendDraft(draft))).message, "the suggestion has no end");
});

test.run();
