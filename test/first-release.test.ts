// A team does not upgrade all at once, so the first release must read whatever today's program writes.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { join } from "node:path";
import { toJSONSchema } from "zod/mini";
import { EventData } from "../lib/core/review/event.ts";
import * as today from "../lib/index.ts";
import { archive, finishedReview, reviewed } from "./support/archive.ts";
import { note, post } from "./support/forge/review.ts";
import {
  approve,
  as,
  makeKeys,
  policyRepo,
  requestChanges,
  signed,
  stored,
} from "./support/gate.ts";
import { withPullRequest } from "./support/github/server.ts";
import { testIf } from "./support/needs.ts";
import { setLine } from "./support/rounds.ts";
import { source } from "./support/sandbox.ts";
import { fieldsOf } from "./support/surface.ts";

/** A built checkout of the release. `.ci/run` makes one from this clone's history. */
const { RELEASED_CHECKOUT = "" } = process.env;
const testWithRelease = testIf(RELEASED_CHECKOUT !== "", "RELEASED_CHECKOUT");

/** Each type of event, each field's path and each listed value: `note`, `note.kind`, `note.kind = defect`. */
function factsOf(schema) {
  const root = toJSONSchema(schema, { unrepresentable: "any" });
  const facts = (root.oneOf ?? root.anyOf).flatMap((event) => {
    const { const: only, enum: types = [only] } = event.properties.type;
    return types.flatMap((type) => fieldsOf(event, root, type));
  });
  return new Set<string>(facts.map((it) => it.replace(/(?<!=) \w+$/, "")));
}

const parentOf = (fact) => fact.replace(/( = .*|\[\]|\.\w+)$/, "");

/** What the release does not know. Whatever lies inside a field that it passes over is left out. */
async function additions() {
  const { EventData: released } = await import(
    join(RELEASED_CHECKOUT, "dist/lib/core/review/event.js")
  );
  const known = factsOf(released);
  const isOfNewType = (fact) => /^[\w-]+(\.(?!foreign)\w+)?$/.test(fact);
  return [...factsOf(EventData)].filter(
    (fact) => !known.has(fact) && (known.has(parentOf(fact)) || isOfNewType(fact)),
  );
}

function pathsIn(value, path): string[] {
  if (Array.isArray(value)) return [path, ...value.flatMap((it) => pathsIn(it, `${path}[]`))];
  const fields = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [path, ...fields.flatMap(([name, it]) => pathsIn(it, `${path}.${name}`))];
}

/** A landed review of `topic` that has used every feature. A new type or field needs a step here. */
async function writeEverything() {
  const repo = policyRepo("approvals = 1").write("c.ts", source(10, 3)).commit("Add c");
  makeKeys(repo, ["Reviewer"]);
  const { options } = repo;
  await today.setUp(options);
  const reviewer = as(repo, "Reviewer");

  const plain = await note(repo, "b.ts:2", "On a line", {}, signed(repo, "Reviewer"));
  const edited = await note(repo, "a.ts:20", "On a line that changes", {}, reviewer);
  await note(repo, "c.ts:3", "On a commit", {}, { ...reviewer, commit: 2 });
  await note(repo, "COMMIT_MSG:1", "On a message", {}, { ...reviewer, commit: 2 });
  await today.requestReview(["reviewer@example.com", "other@example.com"], options);
  await today.requestReview(["other@example.com"], { ...options, remove: true });
  await today.markViewed([], { ...reviewer, commit: 1 });

  repo.edit("a.ts", setLine(20, "ours")).amend();
  const suggestion = "Or so:\n\n```suggestion\nconst simpler = 1;\n```";
  await today.replyToNote(edited, suggestion, reviewer);
  await today.editNote(edited, { suggestion: "const better = 1;\n" }, reviewer);

  const regretted = await note(repo, "b.ts:4", "Never sent");
  await today.withdrawComments([regretted], options);
  await today.replyToNote(plain, "Sent, then withdrawn", options);

  // The same commits under another name, with an objection that an approval here lifts.
  repo.sh("git switch -qc again");
  await requestChanges(repo);
  repo.sh("git switch -q topic");
  await approve(repo);
  await requestChanges(repo, "Other");
  await today.overrule("other@example.com", "On leave", reviewer);

  const { repo: posting } = await withPullRequest(repo);
  await post(posting);
  const { notes } = await today.showReview({ ...options, only: [plain] });
  await today.withdrawComments([notes[0].replies[0].id], options);

  repo.sh("git switch -q main; git merge -q --ff-only topic");
  const { review } = await today.closeReview({ ...options, review: "topic" });
  return { repo, id: review.id, plain };
}

const said = (notes) =>
  notes.map(({ id, body, status, anchor, replies }) => ({
    id,
    body,
    status,
    place: body === "On a message" ? null : anchor?.current,
    replies: replies.map((it) => it.body),
  }));

testWithRelease(
  "no field of the release has gained a value, as it would skip the event",
  async () => {
    assert.equal(
      (await additions()).filter((fact) => fact.includes(" = ")),
      [],
    );
  },
);

testWithRelease(
  "the release reads a review with every new event and field, and writes on",
  async () => {
    const { repo, id, plain } = await writeEverything();
    const { entries, review } = await stored(repo, id);
    const used = new Set(
      review.events.flatMap((it) => pathsIn(JSON.parse(JSON.stringify(it)), it.type)),
    );
    const added = await additions();
    assert.ok(added.includes("withdraw") && added.includes("note.commit"));
    assert.equal(
      added.filter((fact) => !used.has(fact)),
      [],
    );

    repo.sh("git init -q --bare -b main ../shared.git; git push -q ../shared.git --all");
    repo.sh(
      "git remote add shared ../shared.git; git clone -q -b topic ../shared.git ../colleague",
    );
    await today.syncReviews({ ...repo.options, remote: "shared" });
    const colleague = repo.at("../colleague", {
      PATH: `${RELEASED_CHECKOUT}/bin:${repo.env.PATH}`,
    });
    const released = (args) => {
      const { status, stdout, stderr } = colleague.run(`git review ${args} --json`);
      assert.equal([status, stderr], [0, ""], `${args}: ${stdout}${stderr}`);
      return JSON.parse(stdout);
    };
    assert.is(colleague.run("git review inbox").status, 2, "this is not the release");
    released("sync");
    for (const command of ["status", "log", "diff", "context"])
      released(`${command} --review ${id}`);
    const now = async () => (await today.showReview({ ...repo.options, review: id })).notes;
    const ours = said(await now());
    assert.is(ours.length, 4);
    // It knows no withdrawals, so it still shows what was sent.
    const withWithdrawn = (notes) =>
      notes.map((it) =>
        it.id === plain ? { ...it, replies: ["Sent, then withdrawn", ...it.replies] } : it,
      );
    const byId = (notes) => notes.toSorted((a, b) => a.id.localeCompare(b.id));
    const theirs = () => byId(said(released(`show --review ${id}`).notes));
    assert.equal(theirs(), byId(withWithdrawn(ours)));

    released(`reply ${plain} -m 'From the release' --review ${id}`);
    released(`resolve ${plain} --review ${id}`);
    released("sync");
    await today.syncReviews({ ...repo.options, remote: "shared" });
    const answered = said(await now());
    assert.equal(
      answered.filter((it) => it.id === plain).map(({ status, replies }) => [status, replies]),
      [["resolved", ["From the release"]]],
    );
    assert.equal(theirs(), byId(withWithdrawn(answered)));

    // Its own tip must pass on every event that it does not know, byte for byte.
    const writer = colleague.sh("git config review.writer").trim();
    colleague.sh(`git init -q ../fresh; git push -q ../fresh refs/reviews/${id}/${writer}`);
    const passedOn = new Set((await stored(repo.at("../fresh"), id)).entries.map((it) => it.id));
    assert.equal(
      entries.filter((it) => it.event && !passedOn.has(it.id)),
      [],
    );
  },
);

testWithRelease(
  "it warns of an archive and goes on, and its late note reopens the review",
  async () => {
    const { author, id } = await finishedReview();
    const late = await reviewed(author, "late", 4);
    author.sh("git push -q origin late; git review sync");
    const colleague = author
      .clone("Colleague", "-b late")
      .at(".", { PATH: `${RELEASED_CHECKOUT}/bin:${author.env.PATH}` });
    colleague.sh("git review sync; git review add -m Early; git review sync");
    author.sh("git review sync; git review close; git review sync");
    assert.equal((await archive(author)).ids, [id, late.id]);
    assert.match(
      colleague.sh("git review add -m Late; git review sync"),
      /format 2[^]*Sent 1 note/,
    );
    assert.equal((await archive(author)).ids, []);
    const { review, notes } = await today.showReview(author.options);
    assert.equal(
      [review?.id, review?.state, notes.map(({ body }) => body)],
      [late.id, "open", ["On late", "Early", "Late"]],
    );
  },
);

test.run();
