import { createHash } from "node:crypto";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { importAppraise } from "../../../lib/actions/import-appraise.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { notesOf, placeOf, refusal } from "../../support/files.ts";

const hash = (line) => createHash("sha1").update(line).digest("hex");
const said = (second, fields) =>
  JSON.stringify({
    timestamp: `${1600000000 + second}`,
    author: "reviewer@example.com",
    ...fields,
  });

function requested() {
  const repo = topicRepo();
  const commit = repo.sh("git rev-parse HEAD").trim();
  const write = (ref, lines) =>
    repo.sh(`git notes --ref devtools/${ref} append -F - ${commit}`, lines.join("\n"));
  write("reviews", [
    JSON.stringify({
      reviewRef: "refs/heads/topic",
      targetRef: "refs/heads/main",
      requester: "author",
      description: "Add a\n\nAt last.",
    }),
  ]);
  return { repo, commit, discuss: (...lines) => write("discuss", lines) };
}

test("comments, edits, replies under either hash and lost replies all come in, once", async () => {
  const { repo, commit, discuss } = requested();
  const location = { commit, path: "a.ts", range: { startLine: 2, endLine: 3 } };
  const root = said(1, { location, description: "a < b" });
  const edit = said(2, { original: hash(root), location, description: "Second" });
  const reply = said(3, {
    Parent: hash(root.replace("<", "\\u003c")),
    description: "By the new hash",
  });
  discuss(
    said(4, { parent: hash(reply), description: "By the stored line" }),
    reply,
    root,
    root,
    edit,
    said(5, { original: hash(edit), location, description: "Third" }),
    said(6, { parent: "0".repeat(40), description: "Orphan" }),
    said(7, { description: "Later format", v: 1 }),
    "not JSON",
  );
  repo.prepend("a.ts", 4).commit();
  const { reviews, added, replies } = await importAppraise(repo.options);
  assert.equal([reviews.length, added, replies], [1, 2, 3]);
  const {
    review,
    notes: [thread, lost],
  } = repo.json("show");
  assert.equal([review.id, review.title, review.summary], [reviews[0].id, "Add a", "At last."]);
  assert.equal(
    [placeOf(thread), thread.body, thread.createdAt, thread.events.map(({ previous }) => previous)],
    ["a.ts:6-7", "Third", "2020-09-13T12:26:41Z", ["a < b", "Second"]],
  );
  assert.equal(
    [thread, lost].map((it) => it.replies.map(({ body }) => body)),
    [["By the new hash", "By the stored line"], ["Orphan"]],
  );
  const refs = repo.refs();
  await importAppraise(repo.options);
  assert.is(repo.refs(), refs);
});

test("a request for changes stands until a reply clears it, and a merge closes the review", async () => {
  const { repo, discuss } = requested();
  const objection = said(1, { description: "Not yet", resolved: false });
  discuss(objection);
  const [{ id }] = (await importAppraise(repo.options)).reviews;
  assert.is(repo.run("git review check").status, 1);
  discuss(said(2, { parent: hash(objection), description: "Done", resolved: true }));
  await importAppraise(repo.options);
  assert.equal(
    [repo.run("git review check").status, (await notesOf(repo))[0].status],
    [0, "resolved"],
  );
  discuss(said(3, { resolved: true }));
  repo.sh("git switch -q main; git merge -q topic; git branch -q -d topic");
  const { added, verdicts } = await importAppraise(repo.options);
  assert.equal([added, verdicts, repo.json(`show --review ${id}`).review.state], [0, 1, "closed"]);
  assert.is(repo.run(`git review check --approvals 1 --review ${id}`).status, 0);
});

test("one review that cannot be imported leaves all of them out", async () => {
  const { repo } = requested();
  repo.sh(
    "git notes --ref devtools/discuss add -F - main",
    said(1, { description: "x".repeat(2 ** 20 + 1) }),
  );
  assert.match(await refusal(importAppraise(repo.options)), "limit_exceeded");
  assert.not.match(repo.refs(), "refs/reviews");
  assert.match(await refusal(importAppraise(topicRepo().options)), "no git-appraise reviews");
});

test.run();
