import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  addNote,
  addNotes,
  decideNotes,
  editNote,
  moveNote,
  replyToNote,
  showReview,
  syncReviews,
} from "../../../lib/index.ts";
import { topicRepo } from "../../support/sandbox.ts";

const asAgent = (repo) =>
  repo.at(".", { GIT_REVIEW_PROVENANCE: "agent", GIT_REVIEW_PRODUCER: "fixer" });
const add = async (repo, note = {}) =>
  (await addNote({ path: "a.ts", start: 20, body: "Why?", ...note }, repo.options)).notes[0].id;
const failure = (attempt) =>
  attempt.then(
    () => assert.unreachable("it went through"),
    (error) => JSON.parse(JSON.stringify(error)),
  );

const CART = `export function total(items) {
  if (!items) {
    return null;
  }
  const subtotal = items.reduce((sum, item) => sum + item.price, 0);
  return subtotal + shippingCost(items);
}

export function discount(code) {
  if (!code) {
    return null;
  }
}
`;

test("an agent works through a person's review, and the person has the last word", async () => {
  const repo = topicRepo();
  const agent = asAgent(repo);
  const places = [{}, ...[5, 10, 20, 30].map((start) => ({ path: "a.ts", start }))];
  const written = await addNotes(
    places.map((place) => ({ ...place, body: "Why?" })),
    repo.options,
  );
  repo.sh(`git review resolve ${written.notes[1].id}`);
  agent.prepend("a.ts", 3).amend();
  const work = agent.notes("--status open");
  assert.equal(
    work.map(
      ({ anchor }) => anchor && [anchor.current.start, /, (\d+)\);/.exec(anchor.code.lines[2])[1]],
    ),
    [null, [13, "10"], [23, "20"], [33, "30"]],
  );
  for (const { id } of work) await replyToNote(id, "Mended.", agent.options);
  const ids = work.map(({ id }) => id);
  assert.match(
    agent.sh(`git review resolve ${ids.join(" ")}`),
    "proposed as resolved, and awaits a person",
  );
  assert.equal(
    repo
      .notes("--status open")
      .map(({ proposed, replies: [{ author, provenance }] }) => [
        proposed,
        author.name,
        provenance,
      ]),
    ids.map(() => ["resolved", "Author", { kind: "agent", producer: "fixer" }]),
  );
  assert.is(repo.sh("git review status").match(/proposed as resolved/g)?.length, 4);
  const shown = repo.sh("git review show");
  assert.is(shown.match(/awaiting the reviewer/g).length, 4);
  assert.is(shown.match(/^.*\bagent\b.*\n.*Mended\./gm).length, 4);
  repo.sh(
    `git review resolve ${ids[0]}; git review reopen ${ids[1]} -m 'Not yet'; git config review.agentsDecide true`,
  );
  agent.sh(`git review dismiss ${ids[2]}`);
  assert.equal(
    repo.notes(ids.join(" ")).map(({ status, proposed }) => [status, proposed]),
    [
      ["resolved", null],
      ["open", null],
      ["dismissed", null],
      ["open", "resolved"],
    ],
  );
});

test("a proposal is made once, and can be withdrawn", async () => {
  const repo = topicRepo();
  const id = await add(repo);
  const decide = async (decision) =>
    (await decideNotes(decision, [id], asAgent(repo).options)).notes[0];
  assert.equal(await decide("resolve"), { id, changed: true, proposal: true });
  assert.equal(await decide("resolve"), { id, changed: false, proposal: true });
  assert.equal(await decide("reopen"), { id, changed: true });
  assert.is((await showReview(repo.options)).notes[0].proposed, null);
});

test("an agent settles its own note, until a person has decided on it", async () => {
  const repo = topicRepo();
  const agent = asAgent(repo);
  const id = await add(agent);
  const after = async (who, decision) => {
    await decideNotes(decision, [id], who.options);
    const [{ status, proposed }] = (await showReview(repo.options)).notes;
    return [status, proposed];
  };
  assert.equal(await after(agent, "resolve"), ["resolved", null]);
  assert.equal(await after(repo, "dismiss"), ["dismissed", null]);
  assert.equal(await after(agent, "reopen"), ["dismissed", "open"]);
});

test("an agent never puts words in a person's mouth, and moves their note only if it is lost", async () => {
  const repo = topicRepo();
  const { options } = asAgent(repo);
  const id = await add(repo);
  const to = { path: "a.ts", start: 1 };
  assert.is((await failure(editNote(id, { severity: "low" }, options))).code, "invalid_input");
  assert.is((await failure(moveNote(id, to, options))).code, "invalid_input");
  repo.write("a.ts", CART);
  assert.ok((await moveNote(id, to, options)).notes[0].changed);
  repo.sh("git config review.agentsDecide true");
  assert.is((await failure(editNote(id, { body: "Fine." }, options))).code, "invalid_input");
  assert.is((await failure(editNote(id, { suggestion: "x" }, options))).code, "invalid_input");
});

test("a second run with the same keys writes nothing, though a note was dismissed and its code is gone", async () => {
  const repo = topicRepo();
  const batch = ["one", "two", "one"].map((key) => ({
    path: "a.ts",
    quote: "basalt20",
    key,
    body: key,
  }));
  const first = await addNotes(batch, asAgent(repo).options);
  const [one, two] = first.notes.map(({ id }) => id);
  assert.equal(first.notes[2], { id: one, changed: false });
  await decideNotes("dismiss", [one], repo.options);
  const before = repo.write("a.ts", CART).refs();
  const second = await addNotes(batch, asAgent(repo).options);
  assert.equal(
    second.notes,
    [one, two, one].map((id) => ({ id, changed: false })),
  );
  assert.is(repo.refs(), before);
});

test("two clones that add the same key have one note, with both their replies", async () => {
  const repo = topicRepo().publish();
  const clones = [repo, repo.clone("Reviewer")];
  for (const [at, clone] of clones.entries())
    await replyToNote(await add(clone, { key: "same" }), `Reply ${at}`, clone.options);
  for (const clone of [...clones, repo]) await syncReviews(clone.options);
  assert.equal(
    repo.notes().map(({ replies }) => replies.length),
    [2],
  );
});

test("a quote finds its lines through blank edges, other indentation and other line ends", async () => {
  const repo = topicRepo().write("a.ts", CART.replaceAll("\n", "\r\n"));
  const quotes = [
    "shippingCost",
    "\n\tif (!code) {\n\t\treturn null;\n\n",
    "item.price, 0);\r\n  return",
  ];
  await addNotes(
    quotes.map((quote) => ({ path: "a.ts", quote, body: "x" })),
    repo.options,
  );
  assert.equal(repo.places(), ["exact a.ts:6", "exact a.ts:10-11", "exact a.ts:5-6"]);
});

test("an ambiguous quote comes back with each match and its neighbours", async () => {
  const repo = topicRepo().write("a.ts", CART);
  const { code, candidates } = await failure(add(repo, { start: null, quote: "return null" }));
  assert.equal(
    [
      code,
      candidates.map(({ path, start, end, text, before }) => [path, start, end, text, before[1]]),
    ],
    [
      "location_ambiguous",
      [
        ["a.ts", 3, 3, "    return null;", "  if (!items) {"],
        ["a.ts", 11, 11, "    return null;", "  if (!code) {"],
      ],
    ],
  );
});

test("a missing quote comes back with the nearest lines, and takes its batch with it", async () => {
  const repo = topicRepo().write("a.ts", CART);
  const before = repo.refs();
  const quotes = [
    "export function total",
    "return subTotal + shipping(items);",
    "   9 +export function discount(code) {\n  10 +  if (!code) {",
    "nothing of the sort",
    "return null",
  ];
  const { issues } = await failure(
    addNotes(
      quotes.map((quote) => ({ path: "a.ts", quote, body: "x" })),
      repo.options,
    ),
  );
  assert.equal(
    issues.map(({ path, code, candidates: [best] }) => [
      path,
      code,
      best && [best.start, best.end],
    ]),
    [
      ["notes[1].quote", "location_not_found", [6, 6]],
      ["notes[2].quote", "location_not_found", [9, 10]],
      ["notes[3].quote", "location_not_found", undefined],
      ["notes[4].quote", "location_ambiguous", [3, 3]],
    ],
  );
  assert.is(
    issues[0].message,
    "the quote is not in a.ts; the nearest is a.ts:6: return subtotal + shippingCost(items);",
  );
  assert.is(repo.refs(), before);
});

test.run();
