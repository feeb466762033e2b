import { devNull } from "node:os";
import { gitFailed, gitText, records, runGit, settings, tryGit } from "./process.ts";
import { emptyTree, type Repository } from "./repository.ts";
import { PLAIN_INDEX, stage, stagedTree, withScratch } from "./scratch.ts";
import { type Change, rawChanges, sameEntry, Snapshot } from "./snapshot.ts";

const SETTINGS = [
  ...PLAIN_INDEX,
  ...settings(
    "merge.conflictStyle=merge",
    "merge.renames=true",
    "merge.directoryRenames=true",
    "merge.renormalize=false",
    "merge.default=text",
    `core.attributesFile=${devNull}`,
  ),
];

/** A change to some files of a commit. */
export interface Edit {
  base: string | null;
  changes: readonly Change[];
}

export interface Replayed {
  files: Snapshot;
  /** Where lines or files conflicted. Lines stand between git's markers. */
  conflicts: string[];
  /** What the markers call the new base and the edit, for the caller to put into words. */
  labels: { onto: string; edit: string } | null;
}

/**
 * The files that an edit would give on another base, as after a rebase.
 * @param scratch takes the objects of the merge, so the result can be read only through it
 */
export async function replay(
  scratch: Repository,
  edit: Edit,
  onto: string | null,
): Promise<Replayed> {
  const laidOver = (changes: readonly Change[]) =>
    new Snapshot(scratch, onto, new Map(changes.map((it) => [it.path, it.new])));
  const target = new Snapshot(scratch, onto);
  const there = await Promise.all(edit.changes.map(({ path }) => target.entry(path)));
  if (edit.changes.every((change, at) => sameEntry(change.old, there[at])))
    return { files: laidOver(edit.changes), conflicts: [], labels: null };

  const treeWith = async (side: "old" | "new") => {
    await stage(
      scratch,
      edit.changes.map((it) => [it.path, it[side]]),
    );
    return stagedTree(scratch);
  };
  await runGit(scratch, [...SETTINGS, "read-tree", edit.base ?? "--empty"]);
  const [before, after] = [await treeWith("old"), await treeWith("new")];
  const ontoTree = await treeOf(scratch, onto);
  const labels = await historyFor(scratch, before, after, ontoTree);
  const { tree, conflicts } = await merge(scratch, labels.onto, labels.edit);
  const changes = await rawChanges(scratch, ["diff-tree", "-r"], [ontoTree, tree]);
  return { files: laidOver(changes), conflicts, labels };
}

/** The tree of a commit that this clone has. Null stands for no files. */
export async function treeOf(repo: Repository, oid: string | null): Promise<string> {
  return (oid && (await repo.objects.commit(oid))?.tree) ?? emptyTree(repo);
}

/** The ids of the trees before and after a change. */
export type Trees = readonly [before: string, after: string];

/**
 * Whether `now` is `then` on another base: carried back it gives the earlier tree, and that carried forward
 * gives today's, both without a conflict. The earlier result need not be in this clone.
 */
export function carriesBothWays(repo: Repository, then: Trees, now: Trees): Promise<boolean> {
  return withPlainMerges(repo, async (scratch) => {
    const gives = async ([before, after]: Trees, [onto, expected]: Trees) => {
      const history = await historyFor(scratch, before, after, onto);
      const { tree, clean } = await merge(scratch, history.onto, history.edit);
      return clean && tree === expected;
    };
    return (await gives(now, then)) && gives(then, now);
  });
}

/** Whether a commit has two parents, and just the files that git merges them to by itself. */
export async function isCleanMerge(
  repo: Repository,
  { tree, parents }: { tree: string; parents: readonly string[] },
): Promise<boolean> {
  const [first, second, third] = parents;
  if (!first || !second || third) return false;
  const merged = await withPlainMerges(repo, (scratch) => merge(scratch, first, second));
  return merged.clean && merged.tree === tree;
}

/** The files that git would have merged a commit's parents to by itself, with its markers where they conflict. */
export function remerged(repo: Repository, id: string, parents: readonly string[]) {
  return withPlainMerges(repo, async (scratch) => {
    let [merged = id, ...others] = parents;
    for (const other of others)
      merged = await commit(
        scratch,
        "merge",
        (await merge(scratch, merged, other)).tree,
        merged,
        other,
      );
    const changes = await rawChanges(scratch, ["diff-tree", "-r"], [id, merged]);
    const files = new Snapshot(repo, id, new Map(changes.map((it) => [it.path, it.new])));
    for (const { oid } of changes.flatMap((it) => it.new ?? [])) {
      const data = await scratch.objects.blob(oid);
      const load = () => Promise.resolve(data);
      if (data) files.unstored.set(oid, { size: data.length, tracked: true, onDisk: false, load });
    }
    return files;
  });
}

/** A scratch repository whose work tree has no attributes, so that every clone merges alike. */
function withPlainMerges<Result>(repo: Repository, use: (scratch: Repository) => Promise<Result>) {
  return withScratch(repo, (scratch) => {
    const env = {
      ...scratch.env,
      GIT_DIR: repo.gitDir,
      GIT_WORK_TREE: scratch.objectDir,
      GIT_ATTR_NOSYSTEM: "1",
      GIT_ATTR_SOURCE: emptyTree(repo),
    };
    return use({ ...scratch, cwd: scratch.objectDir, env });
  });
}

/** Before git 2.40 `merge-tree` cannot be told the merge base, so it is given a history that has it. */
async function historyFor(scratch: Repository, before: string, after: string, ontoTree: string) {
  const ancestor = await commit(scratch, "ancestor", before);
  const [edit, onto] = await Promise.all([
    commit(scratch, "edit", after, ancestor),
    commit(scratch, "onto", ontoTree, ancestor),
  ]);
  return { onto, edit };
}

async function merge(scratch: Repository, ours: string, theirs: string) {
  const format = ["-z", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const args = ["merge-tree", "--write-tree", ...format, ours, theirs];
  const { status, stdout, stderr } = await tryGit(scratch, [...SETTINGS, ...args]);
  const [tree, ...conflicts] = records(stdout);
  if (status > 1 || !tree) throw gitFailed(args, stderr);
  return { tree, conflicts, clean: status === 0 };
}

/** Writes a commit object directly, so that it needs no identity and is never signed. */
function commit(
  scratch: Repository,
  title: string,
  tree: string,
  ...parents: string[]
): Promise<string> {
  const people = ["author", "committer"].map((role) => `${role} git review <> 1 +0000\n`).join("");
  const input = `tree ${tree}\n${parents.map((it) => `parent ${it}\n`).join("")}${people}\n${title}\n`;
  return gitText(scratch, ["hash-object", "-w", "-t", "commit", "--stdin"], { input });
}
