import { unique } from "../../core/collections.ts";
import { runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The ids of two trees. */
export type Range = readonly [from: string, to: string];

/** For each range, a text that is the same for ranges that change the same paths, and empty for none. */
export async function pathsOfRanges(repo: Repository, ranges: readonly Range[]): Promise<string[]> {
  const outputs = await diffRanges(repo, ranges, ["--name-only", "--no-renames"]);
  return outputs.map((output) => output.toString("latin1"));
}

export function patchesOfRanges(repo: Repository, ranges: readonly Range[]): Promise<Buffer[]> {
  return diffRanges(repo, ranges, [
    "-U1",
    "--full-index",
    "--find-renames",
    "-l1000",
    "--indent-heuristic",
  ]);
}

/** One process for them all. Git repeats each line of input before its answer. */
async function diffRanges(
  repo: Repository,
  ranges: readonly Range[],
  format: string[],
): Promise<Buffer[]> {
  if (ranges.length === 0) return [];
  const lines = ranges.map((trees) => `${trees.join(" ")}\n`);
  const asked = unique(lines);
  const args = ["diff-tree", "--stdin", "-r", "--ignore-submodules=none", ...format];
  const output = await runGit(repo, args, { input: asked.join("") });
  const outputs = new Map<string, Buffer>();
  let start = 0;
  asked.forEach((line, at) => {
    const next = asked[at + 1];
    start += line.length;
    const end = next === undefined ? output.length : output.indexOf(`\n${next}`, start - 1) + 1;
    outputs.set(line, output.subarray(start, end));
    start = end;
  });
  return lines.map((line) => outputs.get(line) ?? Buffer.alloc(0));
}
