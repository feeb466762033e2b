import { test } from "uvu";
import * as assert from "uvu/assert";
import { truncateSync } from "node:fs";
import { topicRepo } from "../../support/sandbox.ts";

const MIB = 2 ** 20;
const repo = topicRepo().at(".", { NODE_OPTIONS: "--max-old-space-size=512" });
repo.add("a.ts:20");

function refuses(args, limit, input?) {
  const before = repo.refs();
  const { error } = repo.json(args, input);
  assert.equal([error?.code, repo.refs()], ["limit_exceeded", before]);
  assert.match(error.message, limit);
}

function sparseFile(name, size) {
  repo.write(name, "");
  truncateSync(`${repo.cwd}/${name}`, size);
  return name;
}

test("a body or a suggestion may have 1 MiB, and no more", () => {
  refuses("add -F -", "1 MiB", "é".repeat(MIB / 2 + 1));
  refuses("add --batch -", "1 MiB", [
    { path: "a.ts", start: 1, body: "x", suggestion: "x".repeat(MIB + 1) },
  ]);
  repo.json("add -F -", "x".repeat(MIB));
  repo.add("a.ts:1");
  assert.is(repo.notes()[1].body.length, MIB);
});

test("a review takes 100,000 notes, and no more", () => {
  refuses(
    "add --batch -",
    "100,000 notes",
    Array.from({ length: 100_001 }, () => ({ body: "x" })),
  );
  refuses(
    "add --batch -",
    "100,000 notes",
    Array.from({ length: 99_999 }, () => ({ body: "x" })),
  );
});

test("an input may have 128 MiB, from a file or an endless pipe", () => {
  refuses(`add --batch ${sparseFile("../large", 128 * MIB + 1)}`, "128 MiB");
  refuses("start --patch ../large", "128 MiB");
  assert.match(repo.run("yes | git review add --batch -").stderr, "128 MiB");
});

test("JSON may nest 64 levels", () => {
  refuses("add --batch -", "64 levels", "[".repeat(1_000_000));
  assert.is(repo.failure("add --batch -", `${"[".repeat(64)}${"]".repeat(64)}`), "3 invalid_input");
});

test("a file over 32 MiB takes no line notes", () => {
  repo.sh(`git add ${sparseFile("large.txt", 32 * MIB + 1)}`);
  refuses("add large.txt:1 -m x", "32 MiB");
  repo.sh("git rm -qf large.txt");
});

test("another writer's 512 MiB of events are refused unread", () => {
  const { id } = repo.json("show").review;
  const rows = Array.from({ length: 9 }, (_, at) => {
    const blob = repo
      .sh(`git -c core.compression=1 hash-object -w ${sparseFile("../events", 57 * MIB + at)}`)
      .trim();
    return `100644 blob ${blob}\t${at}.jsonl\n`;
  });
  const events = repo.sh("git mktree", rows.join("")).trim();
  const manifest = repo.sh("git hash-object -w --stdin", JSON.stringify({ format: 1, id })).trim();
  const tree = repo
    .sh("git mktree", `040000 tree ${events}\tevents\n100644 blob ${manifest}\treview.json\n`)
    .trim();
  repo.sh(`git update-ref refs/reviews/${id}/other $(git commit-tree -m large ${tree})`);
  refuses("show", "512 MiB");
  assert.match(repo.sh("git review doctor"), `remove refs/reviews/${id}/other`);
});

test.run();
