import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DraftFiles } from "../../../lib/io/local/drafts.ts";
import { Config } from "../../../lib/io/git/config.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const draft = (verdict, text) => ({
  target: { type: "verdict", verdict },
  text,
  severity: "note",
  kind: "comment",
});
const filesOf = (repo, review = "topic") =>
  new DraftFiles({ gitDir: join(repo.cwd, ".git"), config: new Config([]) }, review);

test("two windows keep their own drafts, and another review sees neither", () => {
  const repo = emptyRepo();
  const [first, second] = [filesOf(repo), filesOf(repo)];
  first.store([draft("approve", "One")]);
  second.store([draft("request-changes", "設計\r\n\tTwo")]);
  assert.is(filesOf(repo).read().length, 2);
  assert.equal(filesOf(repo, "other").read(), []);
  first.store([]);
  assert.equal(filesOf(repo).read(), [draft("request-changes", "設計\r\n\tTwo")]);
});

test("a broken file is passed over, and left for its owner", () => {
  const repo = emptyRepo();
  filesOf(repo).store([draft("approve", "Whole")]);
  repo.write(".git/review-drafts/topic/cut.json", '{"text": "Hal');
  repo.write(".git/review-drafts/topic/odd.json", '{"text": 1}');
  const files = filesOf(repo);
  assert.equal(files.read(), [draft("approve", "Whole")]);
  files.store([]);
  assert.equal(readdirSync(join(repo.cwd, ".git/review-drafts/topic")), ["cut.json", "odd.json"]);
});

test("a draft that cannot be written is handed back", () => {
  const repo = emptyRepo().write(".git/review-drafts", "in the way");
  assert.equal(filesOf(repo).store([draft("approve", "Mine")]), [draft("approve", "Mine")]);
});

test.run();
