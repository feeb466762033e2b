// A team's commands on a long history: `npm run bench:team -- REPOSITORY PERSON FILE WORD`.
// The repository is cloned with its reviews. PERSON's inbox is read, FILE is blamed, and WORD is searched for.
import { resolve } from "node:path";
import { emptyRepo } from "../support/sandbox.ts";
import { printTable, timeRatio } from "./measure.ts";

const [from, person, file, word] = process.argv.slice(2);
if (!word) throw new Error("usage: npm run bench:team -- REPOSITORY PERSON FILE WORD");

const repo = emptyRepo().at(".", { GIT_AUTHOR_EMAIL: person, FROM: resolve(from) });
repo.sh(`git fetch -q --update-head-ok "$FROM" refs/heads/main:refs/heads/main 'refs/reviews/*:refs/reviews/*'
  git reset -q --hard; git gc -q`);

const rows = ["inbox", `blame ${file}`, `search ${word}`].map((args) => {
  const { reviews, notes = reviews } = repo.json(args);
  return [args, `${notes.length}`, timeRatio(repo, `git review ${args}`)];
});
printTable("With warm caches, in multiples of `node -e 0`", ["Command", "Results", "Time"], rows);
