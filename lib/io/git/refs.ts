import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ReviewError } from "../../core/error.ts";
import { steadyTime } from "../clock.ts";
import type { Archive } from "../store/archive.ts";
import {
  cannotSave,
  complaint,
  type Outcome,
  type GitContext,
  runGit,
  type RunOptions,
  tryGit,
} from "./process.ts";

export const BRANCHES = ["heads", "remotes"];
const NAMESPACES = [...BRANCHES, "reviews", "remote-reviews", "local-reviews"];
/** Git holds a ref's lock for milliseconds. One this old was left by a writer that was killed. */
const ABANDONED_AFTER_MS = 2000;
const LOCK_PATIENCE_MS = 2 * ABANDONED_AFTER_MS;
const LOCKED = /File exists|cannot lock references/;
/**
 * Finds a locked review ref in git's message. No part of a ref's name starts with a dot, so the match
 * stays inside our folders.
 */
const LOCKED_REF = /cannot lock ref '(refs\/(?:remote-|local-)?reviews(?:\/[^./\\'][^/\\']*)+)'/g;

export interface Refs {
  /** Object ids by full name. */
  oids: Map<string, string>;
  /** What symbolic refs point at. */
  targets: Map<string, string>;
  /** The checked-out branch, if it has a commit. */
  current: string | null;
  /** What the refs of archives hold, by commit. A repository's refs have it; see `withArchives`. */
  archives?: ReadonlyMap<string, Archive>;
}

export async function readRefs(context: GitContext, namespaces = NAMESPACES): Promise<Refs> {
  const format = "--format=%(objectname) %(refname) %(symref) %(HEAD)";
  const output = await runGit(context, [
    "for-each-ref",
    format,
    ...namespaces.map((name) => `refs/${name}`),
  ]);
  const refs: Refs = { oids: new Map(), targets: new Map(), current: null };
  // Years of reviews are tens of thousands of lines, which this reads twice as fast as `split`.
  for (const line of output.toString().matchAll(/(\w+) ([^ ]+) ([^ ]*) (.)\n/g)) {
    const name = line[2] ?? "";
    if (line[3]) refs.targets.set(name, line[3]);
    else refs.oids.set(name, line[1] ?? "");
    if (line[4] === "*") refs.current = name.slice("refs/heads/".length);
  }
  return refs;
}

/** Whether any ref matches one of the globs. Git looks only at those that start as a glob does. */
export async function hasRefs(context: GitContext, globs: readonly string[]): Promise<boolean> {
  const args = ["for-each-ref", "--count=1", "--format=%(refname)", ...globs];
  return (await runGit(context, args)).length > 0;
}

/** One ref's move in a compare-and-swap. Null stands for a ref that does not exist. */
export interface RefUpdate {
  ref: string;
  from: string | null;
  to: string | null;
}

/** The refs as they would be after `updates`. */
export function withUpdates(refs: Refs, updates: readonly RefUpdate[]): Refs {
  const oids = new Map(refs.oids);
  for (const { ref, to } of updates) {
    if (to === null) oids.delete(ref);
    else oids.set(ref, to);
  }
  return { ...refs, oids };
}

/** Applies all of the updates, or returns false if a ref is no longer at its `from`. */
export async function swapRefs(
  repo: GitContext & { commonDir: string },
  updates: readonly RefUpdate[],
): Promise<boolean> {
  if (updates.length === 0) return true;
  // Without the closing "commit", git applies nothing, so a kill cannot leave half of the list applied.
  const input = ["start", ...updates.map(instruction), "commit", ""].join("\n");
  const { status, stderr } = await despiteLocks(repo, ["update-ref", "--no-deref", "--stdin"], {
    input,
  });
  if (status === 0) return true;
  if (/but expected|already exists|unable to resolve reference|reference is missing/.test(stderr))
    return false;
  if (!LOCKED.test(stderr)) throw cannotSave(complaint(stderr));
  throw new ReviewError("write_failed", `the review could not be saved: ${complaint(stderr)}`, {
    hint: "if no other git is running, remove that .lock file from the repository's git directory",
  });
}

/** Moves all refs into one file, which git reads much faster. A failure only costs that time. */
export async function packRefs(context: GitContext): Promise<void> {
  await tryGit(context, ["pack-refs", "--all"]);
}

/** Runs a git command that moves refs. It waits for their locks, and clears any abandoned on a review's ref. */
export async function despiteLocks(
  repo: GitContext & { commonDir: string },
  args: readonly string[],
  options: RunOptions,
): Promise<Outcome> {
  const deadline = steadyTime() + LOCK_PATIENCE_MS;
  for (;;) {
    const outcome = await tryGit(repo, args, { ...options, env: { LC_ALL: "C" } });
    if (outcome.status === 0 || !LOCKED.test(outcome.stderr) || steadyTime() > deadline)
      return outcome;
    for (const [, ref = ""] of outcome.stderr.matchAll(LOCKED_REF))
      clearAbandoned(join(repo.commonDir, `${ref}.lock`));
    await sleep(50);
  }
}

function instruction({ ref, from, to }: RefUpdate): string {
  if (to === null) return from === null ? `verify ${ref}` : `delete ${ref} ${from}`;
  return from === null ? `create ${ref} ${to}` : `update ${ref} ${to} ${from}`;
}

function clearAbandoned(lock: string): void {
  try {
    if (Math.abs(Date.now() - statSync(lock).mtimeMs) > ABANDONED_AFTER_MS)
      rmSync(lock, { force: true });
  } catch {
    // There is no such lock, or its owner has just let go.
  }
}
