import { unique } from "../../core/collections.ts";
import { runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The ids of two trees. */
export type Range = readonly [from: string, to: string];

/** Texts to compare ranges by. Both are empty for a range that changes nothing. */
export interface RangeOutline {
  /** The same for ranges that change the same paths. */
  paths: string;
  /** The same for ranges that turn the same files into the same files. */
  files: string;
}

export async function outlinesOfRanges(
  repo: Repository,
  ranges: readonly Range[],
): Promise<(range: Range) => RangeOutline> {
  const outputOf = await diffRanges(repo, ranges, ["--raw", "--no-abbrev", "--no-renames"]);
  return (range) => {
    const files = outputOf(range).toString("latin1");
    return { files, paths: files.replace(/^:[^\t]*\t/gm, "") };
  };
}

/** Gives each range's patch, with the one line of context that a change id needs. */
export function patchesOfRanges(
  repo: Repository,
  ranges: readonly Range[],
): Promise<(range: Range) => Buffer> {
  return diffRanges(repo, ranges, ["-U1", "--full-index", "--find-renames", "--indent-heuristic"]);
}

/** Diffs all ranges in one process. Git repeats each line of input before its answer. */
async function diffRanges(
  repo: Repository,
  ranges: readonly Range[],
  format: string[],
): Promise<(range: Range) => Buffer> {
  const lineOf = (range: Range) => `${range.join(" ")}\n`;
  const lines = unique(ranges.map(lineOf));
  const args = ["diff-tree", "--stdin", "-r", "--ignore-submodules=none", ...format];
  const options = { input: lines.join(""), env: { GIT_FLUSH: "0" } };
  const output = lines.length === 0 ? Buffer.alloc(0) : await runGit(repo, args, options);
  const outputs = new Map<string, Buffer>();
  let start = 0;
  lines.forEach((line, at) => {
    const next = lines[at + 1];
    start += line.length;
    const end = next === undefined ? output.length : output.indexOf(`\n${next}`, start - 1) + 1;
    outputs.set(line, output.subarray(start, end));
    start = end;
  });
  return (range) => outputs.get(lineOf(range)) ?? Buffer.alloc(0);
}
