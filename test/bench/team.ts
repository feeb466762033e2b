// A team's commands on a long history, before and after `archive`: `npm run bench:team -- REPOSITORY [first-sync]`.
// REPOSITORY is bare, has the reviews, and is only read. The clone takes the part of its first writer.
import { resolve } from "node:path";
import { compareText } from "../../lib/core/collections.ts";
import { emptyRepo, source } from "../support/sandbox.ts";
import { peakMemory, printTable, timeRatio } from "./measure.ts";

const [from, firstSync] = process.argv.slice(2);
if (!from) throw new Error("usage: npm run bench:team -- REPOSITORY [first-sync]");
const runs = Number(process.env.BENCH_RUNS ?? 7);

const home = emptyRepo().at("..", { FROM: resolve(process.env.INIT_CWD ?? ".", from) });
home.sh('git clone -q --mirror "$FROM" origin.git; git -C origin.git remote remove origin');
const server = home.at("origin.git");
server.sh("git rev-parse -q --verify HEAD || git symbolic-ref HEAD refs/heads/main");

const refsOnServer = () =>
  server.sh("git for-each-ref --format='%(objectname) %(refname)' refs/reviews").trim().split("\n");
const writerOf = (line) => line.split("/").at(-1);
const tips = refsOnServer();
const [writer] = tips.map(writerOf).sort(compareText);
const someTip = tips.find((line) => writerOf(line) === writer)?.split(" ")[0];
const person = server.sh(`git log -1 --format=%ae ${someTip}`).trim();
const { anchor, body } = JSON.parse(
  server.sh(`git grep -h '"type":"note".*"anchor"' ${someTip} -- events`).split("\n")[0],
);
const word = body.match(/\w+/g).toSorted((a, b) => b.length - a.length)[0];

function timed(run) {
  const started = performance.now();
  const result = run();
  return { result, seconds: (performance.now() - started) / 1000 };
}

if (firstSync) {
  home.sh('git clone -q "file://$HOME/origin.git" fresh');
  const { result, seconds } = timed(() => peakMemory(home.at("fresh"), "git review sync"));
  printTable("A first sync", ["Seconds", "Most memory, MB"], [[seconds, result]]);
}

/** The first writer's clone, on a new branch with one commit. Its refs are packed, as a first sync leaves them. */
function cloneAs(name) {
  home.sh(`git clone -q -c 'remote.origin.fetch=+refs/reviews/*:refs/remote-reviews/origin/*' \\
    -c review.writer=${writer} origin.git ${name}`);
  const clone = home.at(name, { GIT_AUTHOR_EMAIL: person, GIT_COMMITTER_EMAIL: person });
  const packed = clone.read(".git/packed-refs").trim().split("\n");
  const mine = packed
    .filter((line) => writerOf(line) === writer)
    .flatMap((line) => [
      line.replace("remote-reviews/origin", "reviews"),
      line.replace(/remote-reviews\/origin\/([^/]+)/, "local-reviews/$1/tips"),
    ]);
  const nameOf = (line) => line.split(" ")[1];
  const all = [...packed.slice(1), ...mine].sort((a, b) => compareText(nameOf(a), nameOf(b)));
  clone.write(".git/packed-refs", `${[packed[0], ...all].join("\n")}\n`);
  clone.sh("git review setup; git switch -q -c bench");
  return clone.write("bench.ts", source()).commit("Add a file");
}

const rows: unknown[][] = [];
let repo = cloneAs("before");
function measure(name, line, options = {}) {
  const ratio = timeRatio(repo, line, { runs, ...options });
  rows.push([name, ratio]);
  console.error(`${name}: ${ratio.toFixed(1)}`);
}
const approve = "git review approve --author 'Reviewer <reviewer@example.com>'";

measure("An amend on a branch with no review, not archived", "git commit -q --amend --no-edit");
repo.sh(`git review add bench.ts:3 -m Why; ${approve}; git switch -q --detach`);
measure("A detached `check`, not archived", "git review check");

// On the server itself, which spares the pushes.
const archiving = timed(() => server.json("archive --yes"));
if (archiving.result.error) throw new Error(archiving.result.error.message);
repo = cloneAs("after");
repo.sh("git review add bench.ts:3 -m Why; git push -q origin bench; git review sync");
measure("`show`, archived", "git review show");
measure("`add`, archived", "git review add bench.ts:5 -m Why?", { writes: true });
measure("`sync` with no news, archived", "git review sync");
measure("`inbox`, archived", "git review inbox");
measure("`blame` of a file, archived", `git review blame ${anchor.path}`);
measure("`search` for a rare word, archived", `git review search ${word}`);
rows.push([`Refs on the remote, archived (of ${tips.length})`, `${refsOnServer().length}`]);
rows.push([
  `\`archive\` of ${archiving.result.reviews.length} reviews, seconds`,
  archiving.seconds,
]);
printTable("With warm caches, in multiples of `node -e 0`", ["What", "Measured"], rows);
