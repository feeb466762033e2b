// A repeated read through a live review, in this process, as a multiple of `node -e 0`.
import { spawnSync } from "node:child_process";
import { addNote, openLiveReview, showReview } from "../../lib/index.ts";
import { median, printTable } from "./measure.ts";
import { pathOf, withBatch } from "./repositories.ts";

const repo = await withBatch(50, 1000);
const live = await openLiveReview(repo.options);

async function ratio(before: (run: number) => unknown = () => {}) {
  const [reads, starts]: number[][] = [[], []];
  for (let run = 0; run < 31; run++) {
    await before(run);
    const started = performance.now();
    await showReview(live.options);
    const read = performance.now();
    spawnSync(process.execPath, ["-e", "0"], repo.options);
    reads.push(read - started);
    starts.push(performance.now() - read);
  }
  return (median(reads) / median(starts)).toFixed(2);
}

const text = repo.read(pathOf(0));
printTable(
  "A live review of 1,000 notes",
  ["A read after", "Time"],
  [
    ["no change", await ratio()],
    [
      "a change of unsaved text",
      await ratio((run) => live.setUnsaved(pathOf(0), `// ${run}\n${text}`)),
    ],
    ["a new note", await ratio(() => addNote({ body: "More" }, repo.options))],
  ],
);
live.close();
