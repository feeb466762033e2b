// The commands of a second round, and `list` where it has landed work to find.
import { emptyRepo, source } from "../support/sandbox.ts";
import { printTable, timeRatio } from "./measure.ts";
import { pathOf, reviewEachBranch, settled, withBatch } from "./repositories.ts";

const FILES = 50;
const COMMITS = 100;
const REVIEWS = 1000;

/** A second round: all was viewed and approved, then upstream touched every file and the author one. */
async function secondRound() {
  const repo = await withBatch(FILES, 0);
  const editAll = (change) => {
    for (let at = 0; at < FILES; at++) repo.edit(pathOf(at), change);
    repo.commit();
  };
  repo.sh("git branch -f main topic");
  editAll((text) => `${text}mine();\n`);
  repo.sh("git review viewed .; git review approve; git switch -q main");
  editAll((text) => `theirs();\n${text}`);
  repo.sh("git rebase -q main topic");
  repo.edit(pathOf(0), (text) => `${text}more();\n`).amend();
  return settled(repo);
}

/** Each review has a commit of its own, and every second one was squashed into `main`. */
async function halfLanded() {
  const repo = emptyRepo().write("base.ts", source()).commit();
  const commit = (branch, from, at) => {
    const text = source(20, at);
    return `commit refs/heads/${branch}\ncommitter Author <author@example.com> ${Math.floor(Date.now() / 1000)} +0000\ndata ${branch.length}\n${branch}\n${from}M 100644 inline ${pathOf(at)}\ndata ${text.length}\n${text}\n`;
  };
  const all = [...Array(REVIEWS).keys()];
  const fork = "from refs/heads/main^0\n";
  repo.sh("git fast-import --quiet", all.map((at) => commit(`work-${at}`, fork, at)).join(""));
  await reviewEachBranch(repo, REVIEWS, { body: "Why?" }, pathOf);
  const squashes = all
    .filter((at) => at % 2 === 0)
    .map((at) => commit("main", at === 0 ? fork : "", at));
  repo.sh("git fast-import --quiet; git reset -q --hard; git gc -q", squashes.join(""));
  const landed = repo.json("list").reviews.filter((review) => review.landed).length;
  if (landed !== REVIEWS / 2) throw new Error(`${landed} reviews are marked as landed`);
  return repo;
}

/** A series of 100 commits that was viewed, and then rebased with one of them edited. */
function longSeries() {
  const repo = emptyRepo().write("base.ts", source()).commit();
  const write = (isEdited) => {
    const commits = Array.from({ length: COMMITS }, (_, at) => {
      const [text, subject] = [source(isEdited && at === 50 ? 41 : 40, at), `Add part ${at}`];
      const from = at === 0 ? "from refs/heads/main^0\n" : "";
      return `commit refs/heads/topic\ncommitter Author <author@example.com> ${1e9 + at} +0000\ndata ${subject.length}\n${subject}\n${from}M 100644 inline ${pathOf(at)}\ndata ${text.length}\n${text}\n`;
    });
    repo.sh("git fast-import --quiet --force; git switch -q topic", commits.join(""));
  };
  write(false);
  repo.sh("git review viewed .; git switch -q main");
  repo.write("upstream.ts", source()).commit();
  write(true);
  return settled(repo);
}

const series = longSeries();
printTable(
  "A series of 100 commits",
  ["Command", "Time"],
  ["commits --since 1", "commits --since viewed", "diff --commit 51 --since viewed"].map(
    (words) => [`\`${words}\``, timeRatio(series, `git review ${words}`)],
  ),
);

const round = await secondRound();
const commands = [
  "status",
  "check",
  "diff",
  "diff --color",
  "diff --since 1",
  "diff --since viewed",
];
printTable(
  "A second round",
  ["Command", "Time"],
  [
    ...commands.map((words) => [`\`${words}\``, timeRatio(round, `git review ${words}`)]),
    ["`list` of 1,000, half of them squashed", timeRatio(await halfLanded(), "git review list")],
  ],
);
