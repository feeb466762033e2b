import { LIMITS } from "../../core/limits.ts";
import type { Entry } from "./object-reader.ts";
import { runGit, settings } from "./process.ts";
import { emptyTree, type Repository } from "./repository.ts";
import { PLAIN_INDEX, stage, stagedTree, withScratch } from "./scratch.ts";
import type { Change, Snapshot } from "./snapshot.ts";
import { hashFiles } from "./work-tree.ts";

/** The most paths that are passed as arguments. More could overflow a command line. */
const MOST_PATHSPECS = 100;

export interface PatchOptions {
  /** Limits the patch to these files. A renamed file is found by either name. */
  paths?: readonly string[] | undefined;
  /** Includes the content of binary files, so that `git apply` takes the patch. */
  binary?: boolean | undefined;
  /** Unchanged lines around each hunk. Defaults to 3. */
  context?: number | undefined;
  /** Takes lines that differ only in white space as unchanged. */
  ignoreSpace?: boolean | undefined;
}

/** Overrides for every setting that would change the patch. */
const SETTINGS = [
  ...PLAIN_INDEX,
  ...settings(
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
    `core.bigFileThreshold=${LIMITS.fileBytes.most}`,
  ),
];

const FORMAT =
  "-p --full-index --find-renames -l1000 --no-color --no-ext-diff --no-textconv --diff-algorithm=myers --indent-heuristic --ignore-submodules=none --submodule=short --src-prefix=a/ --dst-prefix=b/";

/**
 * Git's patch for `changes`, which lead from `before` to `after`. With `paths` it may hold other files
 * too: those that one of them could have been renamed from or to.
 */
export async function patchBetween(
  repo: Repository,
  [before, after]: [Snapshot, Snapshot],
  changes: readonly Change[],
  { paths, binary, context = 3, ignoreSpace }: PatchOptions = {},
): Promise<Buffer> {
  const chosen = paths ? withRenameCandidates(changes, new Set(paths)) : changes;
  if (chosen.length === 0) return Buffer.alloc(0);
  const format = [...FORMAT.split(" "), `-U${context}`, ...(binary ? ["--binary"] : [])];
  if (ignoreSpace) format.push("--ignore-all-space");
  const committed = chosen.every(
    ({ path }) => !before.overlay.has(path) && !after.overlay.has(path),
  );
  const whole = chosen.length === changes.length && before.overlay.size + after.overlay.size === 0;
  // No argument can name a path that is not UTF-8.
  const canName =
    chosen.length <= MOST_PATHSPECS && !chosen.some(({ path }) => path.includes("\ufffd"));
  if (!committed || (!whole && !canName))
    return patchInScratch(repo, [before, after], chosen, format);
  const trees = [before, after].map(({ commit }) => commit ?? emptyTree(repo));
  const pathspecs = whole ? [] : chosen.map(({ path }) => path);
  return runGit(repo, [
    ...SETTINGS,
    "--literal-pathspecs",
    "diff-tree",
    "-r",
    ...format,
    ...trees,
    "--",
    ...pathspecs,
  ]);
}

function withRenameCandidates(changes: readonly Change[], paths: Set<string>): readonly Change[] {
  const comesOrGoes = (change: Change) => !change.old || !change.new;
  const named = changes.filter(({ path }) => paths.has(path));
  const mayRename =
    named.some(comesOrGoes) && changes.some((it) => !it.old) && changes.some((it) => !it.new);
  return mayRename
    ? changes.filter((change) => paths.has(change.path) || comesOrGoes(change))
    : named;
}

/**
 * The patch of uncommitted files. It is made in an index and an object store of its own, which are then
 * removed.
 */
function patchInScratch(
  repo: Repository,
  [before, after]: [Snapshot, Snapshot],
  changes: readonly Change[],
  format: string[],
): Promise<Buffer> {
  return withScratch(repo, async (scratch) => {
    const [stored] = await Promise.all([
      storeUnstored(scratch, after, changes),
      storeUnstored(
        scratch,
        before,
        changes.map(({ path, old }) => ({ path, new: old })),
      ),
      stage(
        scratch,
        changes.map((it) => [it.path, it.old]),
      ),
    ]);
    const oldTree = await stagedTree(scratch);
    await stage(
      scratch,
      changes.map((it) => [
        it.path,
        it.new && { ...it.new, oid: stored.get(it.path) ?? it.new.oid },
      ]),
    );
    return runGit(scratch, [...SETTINGS, "diff-index", "--cached", ...format, oldTree, "--"]);
  });
}

/** Writes those new files that only the work tree holds, and gives their ids by path. */
export async function storeUnstored(
  repo: Repository,
  snapshot: Snapshot,
  files: readonly { path: string; new: Entry | null }[],
): Promise<Map<string, string>> {
  const paths: string[] = [];
  for (const { path, new: entry } of files) {
    const unstored = entry && snapshot.overlay.has(path) && snapshot.unstored.get(entry.oid);
    if (!unstored) continue;
    if (unstored.onDisk) paths.push(path);
    else
      await runGit(repo, ["hash-object", "-w", "--stdin"], {
        input: (await unstored.load()) ?? "",
      });
  }
  const oids = await hashFiles(repo, paths, true);
  return new Map(paths.map((path, index) => [path, oids[index] ?? ""]));
}
