// `npm run bench [-- PART...]` prints the tables of docs/performance.md.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { findProgram } from "../support/needs.ts";
import { peakMemory, printTable, timeRatio } from "./measure.ts";
import {
  appraised,
  changeOf,
  oneByOne,
  pathOf,
  shiftEveryFile,
  withBatch,
  withReviews,
} from "./repositories.ts";

const FILES = 50;
const COUNTS = [10, 1000, 10_000];
const [SHOW, ADD, REFRESH] = [
  "git review show",
  `git review add ${pathOf(0)}:9 -m Why`,
  "git review refresh",
];
const APPRAISE_ADD = `git appraise comment -f ${pathOf(0)} -l 9 -m Why`;
const writes = { writes: true };
const hasAppraise = findProgram("git-appraise") !== undefined;

/** One column for each of `sizes`, from a function that gives that column by row name. */
async function columns(title, unit, sizes, measure) {
  const results: Record<string, unknown>[] = [];
  for (const size of sizes) results.push(await measure(size));
  const rows = Object.keys(results[0]).map((name) => [
    name,
    ...results.map((column) => column[name]),
  ]);
  printTable(title, ["", ...sizes.map((size) => `${size.toLocaleString("en")} ${unit}`)], rows);
}

function commands(repo, files) {
  const column = {
    "`show`": timeRatio(repo, SHOW),
    "`show --json`": timeRatio(repo, `${SHOW} --json`),
    "`add`": timeRatio(repo, ADD, writes),
  };
  const peaks = [SHOW, `${SHOW} --json`, ADD].map((line) => peakMemory(repo, line));
  shiftEveryFile(repo, files);
  return {
    ...column,
    "`refresh` after every file shifted": timeRatio(repo, REFRESH, writes),
    "Most memory of these, MB": Math.max(...peaks, peakMemory(repo, REFRESH)),
  };
}

async function keptOf32(repo, line, count) {
  const runs = await Promise.all(Array.from({ length: 32 }, (_, at) => repo.start(`${line}${at}`)));
  return [`${runs.filter(({ status }) => status === 0).length}`, `${count(repo)}`];
}

function runScript(name) {
  execFileSync(process.execPath, ["--import", "tsx", join(import.meta.dirname, name)], {
    stdio: "inherit",
  });
}

const PARTS = {
  batch: () =>
    columns("Notes added in a batch", "notes", COUNTS, async (count) =>
      commands(await withBatch(FILES, count), FILES),
    ),
  single: () =>
    columns("Notes added one by one", "notes", COUNTS, async (count) =>
      commands(await oneByOne(FILES, count), FILES),
    ),
  async appraise() {
    if (!hasAppraise) return console.log("\ngit-appraise is not on PATH, so it was not measured.");
    await columns("git-appraise", "notes", COUNTS, (count) => {
      const repo = appraised(FILES, count);
      return {
        "`show`": timeRatio(repo, "git appraise show", count > 10 ? { runs: 1 } : {}),
        "`comment`": timeRatio(repo, APPRAISE_ADD, writes),
      };
    });
  },
  async writers() {
    const rows = [
      ["git review", ...(await keptOf32(changeOf(FILES), ADD, (repo) => repo.notes().length))],
    ];
    const comments = (repo) =>
      repo.sh("git notes --ref devtools/discuss show HEAD").match(/Why/g)?.length;
    if (hasAppraise)
      rows.push(["git-appraise", ...(await keptOf32(appraised(FILES, 0), APPRAISE_ADD, comments))]);
    printTable("32 writers at once", ["", "Reported success", "Stored"], rows);
  },
  files: () =>
    columns("Files in the change, with 100 notes", "files", [50, 500, 5000], async (files) =>
      commands(await withBatch(files, 100), files),
    ),
  reviews: () =>
    columns("Reviews in the repository", "reviews", [100, 1000], async (count) => {
      const repo = await withReviews(count);
      const column = {
        "`list`, the first time": timeRatio(repo, "git review list", {
          before: "rm -f .git/review-summaries",
        }),
        "`list`": timeRatio(repo, "git review list"),
        "`show`": timeRatio(repo, `${SHOW} --review work-0`),
      };
      return { ...column, "Memory of `list`, MB": peakMemory(repo, "git review list") };
    }),
  repository: () =>
    columns("Files in the repository, with 10 notes", "files", [50, 50_000], async (others) => {
      const repo = await withBatch(FILES, 10, others);
      return {
        "`git status`": timeRatio(repo, "git status"),
        "`show`": timeRatio(repo, SHOW),
        "`add`": timeRatio(repo, ADD, writes),
      };
    }),
  async pack() {
    const repo = await withBatch(FILES, 10);
    for (let at = 0; at < 8; at++)
      repo.sh(
        "git tag ballast-$$ $(git -c core.compression=0 hash-object -w --stdin)",
        randomBytes(50e6),
      );
    repo.sh("git -c pack.compression=0 repack -adq --window=0");
    printTable(
      "With everything in one pack of 400 MB",
      ["", "Time", "Memory, MB"],
      [
        ["`show`", timeRatio(repo, SHOW), peakMemory(repo, SHOW)],
        ["`add`", timeRatio(repo, ADD, writes), peakMemory(repo, ADD)],
      ],
    );
  },
  ...Object.fromEntries(
    ["rounds", "gate", "agents", "ui", "live", "lsp"].map((name) => [
      name,
      () => runScript(`${name}.ts`),
    ]),
  ),
};

const git = execFileSync("git", ["--version"], { encoding: "utf8" }).trim();
console.log(
  `Times are multiples of \`node -e 0\`. Node ${process.version}, ${git}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`,
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
  await PARTS[name]();
