// Several files about one review.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { bring, exported, notesOf, placeOf, savedByLeanreview } from "../../support/files.ts";

async function handedOut() {
  const repo = topicRepo();
  await addNotes(
    [10, 30].map((start) => ({ path: "a.ts", start, body: `On ${start}` })),
    repo.options,
  );
  return { repo, file: await exported(repo, "leanreview") };
}

const c1 = (author, body, start_line) => ({ id: "c1", author, body, path: "a.ts", start_line });

for (const [name, copy] of [
  ["a model", structuredClone],
  ["leanreview", savedByLeanreview],
] as const) {
  test(`a copy from ${name} that only replies undoes nothing of another copy`, async () => {
    const { repo, file } = await handedOut();
    const [first, second] = [copy(file), copy(file)];
    first.comments[0].state = "dismissed";
    first.comments[1].body = "Reworded";
    second.comments[1].replies = [{ author: "Second", body: "Agreed" }];
    const { review } = await bring(repo, first);
    const { warnings, ...after } = await bring(repo, second);
    assert.is(after.review.revision, review.revision + 1);
    assert.equal(
      (await notesOf(repo)).map((it) => [it.status, it.body, it.replies.length]),
      [
        ["dismissed", "On 10", 0],
        ["open", "Reworded", 1],
      ],
    );
    assert.equal(
      warnings.map((it) => /git review (\w+)/.exec(it)?.[1]),
      ["reopen", "edit"],
    );
    for (const again of [first, second]) assert.is((await bring(repo, again)).updated, 0);
  });
}

test("nor does it undo a title or a field of the other tool's", async () => {
  const { repo, file: bare } = await handedOut();
  const weighed = (file, title, weight) => ({
    ...file,
    title,
    comments: [{ ...c1("First", "Why?", 5), weight }],
  });
  await bring(repo, weighed(bare, "Old", 1));
  const file = await exported(repo, "leanreview");
  await bring(repo, weighed(file, "New", 2));
  const { warnings } = await bring(repo, file);
  const { title, comments } = await exported(repo, "leanreview");
  assert.equal([title, comments.find(({ id }) => id === "c1").weight], ["New", 2]);
  assert.match(warnings[0], "git review start --title");
});

test("two people's c1 are two notes, and each can edit their own", async () => {
  for (const [isCopy, line, body] of [
    [true, 11, "Two"],
    [true, 11, "One"],
    [false, 5, "Two"],
  ]) {
    const { repo, file } = await handedOut();
    const base = isCopy ? file : { leanreview_review: 1, patch: file.patch, comments: [] };
    const adding = (comment) => ({ ...base, comments: [...base.comments, comment] });
    const files = [c1("First", "One", 5), c1("Second", body, line)].map(adding);
    for (const it of files) assert.is((await bring(repo, it)).added, 1);
    const refs = repo.refs();
    for (const it of files) await bring(repo, it);
    assert.is(repo.refs(), refs);
    await bring(repo, adding(c1("Second", "Edited", line)));
    const said = (await notesOf(repo)).map((it) => `${it.author.name} ${it.body}`);
    assert.equal(
      [said.length, said.includes("First One"), said.includes("Second Edited")],
      [4, true, true],
    );
  }
});

test("changed lines are warned of, and lines that only shifted here are not", async () => {
  const { repo } = await handedOut();
  const file = await exported(repo.prepend("a.ts", 2), "leanreview");
  const moved = structuredClone(file);
  Object.assign(moved.comments[0], { start_line: 20, end_line: 20 });
  moved.comments[1].end_line = 33;
  for (const shift of [0, 3]) {
    if (shift) repo.prepend("a.ts", shift);
    assert.equal((await bring(repo, file)).warnings, []);
    const { warnings } = await bring(repo, moved);
    assert.equal(
      warnings.map((it) => /git review move \w+ (.*)`/.exec(it)?.[1]),
      shift ? ["PATH:LINE", "PATH:LINE"] : ["a.ts:20", "a.ts:32-33"],
    );
  }
  assert.equal((await notesOf(repo)).map(placeOf), ["a.ts:15", "a.ts:35"]);
});

test("a file that is saved in place can take back what it brought", async () => {
  const repo = topicRepo();
  repo.add("a.ts:5");
  const file = savedByLeanreview(await exported(repo, "leanreview"));
  for (const [state, status] of [
    ["dismissed", "dismissed"],
    ["active", "open"],
    ["dismissed", "dismissed"],
  ]) {
    file.comments[0].state = state;
    repo.write("../t.review.json", JSON.stringify(file));
    const { warnings } = await bring(repo, file, { name: "../t.review.json" });
    assert.equal([warnings, (await notesOf(repo))[0].status], [[], status]);
  }
});

test.run();
