import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote, addNotes } from "../../lib/actions/add.ts";
import { applySuggestions } from "../../lib/actions/apply.ts";
import { refusal } from "../support/rounds.ts";
import { topicRepo } from "../support/sandbox.ts";

const FILE = "one\n  two = 2;\nthree\n";

async function landing(repo, location, note = {}) {
  const { places } = await addNote({ body: "Why?", ...note }, { ...repo.options, location });
  return `${places[0].side} ${places[0].path}:${places[0].start}`;
}

test("add and move show the line that the note landed on", () => {
  const repo = topicRepo().write("f", FILE);
  const id = repo.add("f:1");
  const text = repo.transcript(
    "git review add 'f#L2-L3' --severity HIGH -m Why",
    `echo '{"path": "./f", "line": "3", "severity": "nit", "body": "Why"}' | git review add --batch -`,
    `git review move ${id} f --quote two`,
  );
  assert.equal(
    text
      .replace(/topic-\w+/g, "topic")
      .split("\n")
      .filter((line) => !line.startsWith("$")),
    [
      "Added note <1> to review topic",
      "  f:2-3 │ two = 2;",
      "Added 1 note to review topic",
      "  <2>  f:3 │ three",
      "Note <3> is now at f:2 │ two = 2;",
      "",
    ],
  );
  assert.equal(
    repo.notes().map(({ severity }) => severity),
    ["note", "high", "low"],
  );
});

test("a note that was there already is reported where it is now", async () => {
  const repo = topicRepo().write("f", FILE);
  const batch = [{ path: "f", start: 3, key: "k", body: "Why?" }, { body: "In all" }];
  await addNotes(batch, repo.options);
  const { places } = await addNotes(batch, repo.prepend("f", 2).options);
  assert.equal(places, [{ path: "f", side: "new", start: 5, end: 5, firstLine: "three" }, null]);
});

test("a diff's prefix is dropped, unless it is a folder's name", async () => {
  const repo = topicRepo().write("f", FILE).write("g", FILE).write("b/g", FILE);
  assert.is(await landing(repo.at("b"), "b/f:2"), "new f:2");
  assert.is(await landing(repo, "b/g:2"), "new b/g:2");
  assert.is(await landing(repo, "a/base.txt:2", { side: "old" }), "old base.txt:2");
  assert.match((await refusal(landing(repo, "a/base.txt:2"))).message, "the base's line or");
});

test("a link's lines count only if the file is the same here", async () => {
  const repo = topicRepo().publish();
  const link = (revision) => `https://example.com/o/r/blob/${revision}/a.ts#L7`;
  assert.is(await landing(repo, link("topic")), "new a.ts:7");
  assert.match((await refusal(landing(repo, link("other")))).message, "does not have");
  repo.prepend("a.ts", 1).commit();
  assert.match((await refusal(landing(repo, link("topic")))).message, "is not as it is here");
});

test("a suggestion for a quoted part changes only that part", async () => {
  const repo = topicRepo().write("f", FILE);
  const { notes } = await addNote(
    { path: "f", quote: "2", suggestion: "3", body: "More" },
    repo.options,
  );
  await applySuggestions([notes[0].id], repo.options);
  assert.is(repo.read("f"), FILE.replace("2", "3"));
});

test.run();
