import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import type { Files } from "../../support/reanchor.ts";

export interface Range {
  path: string;
  start: number;
  end: number;
}

export interface Case {
  before: Files;
  after: Files;
  notes: (Range & { category: string; expect: Range | "stale" | "ambiguous" })[];
}

/** One case a line. A file may be `{"blob": id}`, in one of the git directories that ANCHOR_REPOS lists. */
export function readCases(file: string): Case[] {
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  return lines.map((line) =>
    JSON.parse(line, (_, value) =>
      typeof value?.blob === "string" ? blobText(value.blob) : value,
    ),
  );
}

function blobText(id: string): string {
  for (const directory of process.env.ANCHOR_REPOS?.split(delimiter) ?? []) {
    const args = [`--git-dir=${directory}`, "cat-file", "blob", "--end-of-options", id];
    const { status, stdout } = spawnSync("git", args, { encoding: "utf8", maxBuffer: 2 ** 26 });
    if (status === 0) return stdout;
  }
  throw new Error(`no git directory in ANCHOR_REPOS has the blob ${id}`);
}

/** A single line must be hit exactly, and each end of a range within a line. Any part of rewrapped code will do. */
export function verdict({ expect, category }: Case["notes"][number], found: Range | null) {
  if (typeof expect === "string") return found ? "wrong" : "correct";
  if (!found) return "missed";
  const [early, late] = [expect.start - found.start, found.end - expect.end];
  const overlaps =
    found.path === expect.path && found.start <= expect.end && found.end >= expect.start;
  const isInside = category === "reflowed" && early <= 0 && late <= 0;
  const isClose =
    Math.max(Math.abs(early), Math.abs(late)) <= Math.min(1, expect.end - expect.start);
  return overlaps && (isInside || isClose) ? "correct" : "wrong";
}
