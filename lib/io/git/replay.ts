import { gitFailed, gitText, records, runGit, settings, tryGit } from "./process.ts";
import { emptyTree, type Repository } from "./repository.ts";
import { PLAIN_INDEX, stage, stagedTree } from "./scratch.ts";
import { type Change, rawChanges, sameEntry, Snapshot } from "./snapshot.ts";

const SETTINGS = [
  ...PLAIN_INDEX,
  ...settings(
    "merge.conflictStyle=merge",
    "merge.renames=true",
    "merge.directoryRenames=true",
    "merge.renormalize=false",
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

  // Before git 2.40 `merge-tree` cannot be told the merge base, so it is given a history that has it.
  const treeWith = async (side: "old" | "new") => {
    await stage(
      scratch,
      edit.changes.map((it) => [it.path, it[side]]),
    );
    return stagedTree(scratch);
  };
  await runGit(scratch, [...SETTINGS, "read-tree", edit.base ?? "--empty"]);
  const ancestor = await commit(scratch, "ancestor", await treeWith("old"));
  const edited = await commit(scratch, "edit", await treeWith("new"), ancestor);
  const ontoTree = (onto && (await scratch.objects.commit(onto))?.tree) ?? emptyTree(scratch);
  const moved = await commit(scratch, "onto", ontoTree, ancestor);
  const merge = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", moved, edited];
  const { status, stdout, stderr } = await tryGit(scratch, [...SETTINGS, ...merge]);
  const [tree, ...conflicts] = records(stdout);
  if (status > 1 || !tree) throw gitFailed(merge, stderr);
  const changes = await rawChanges(scratch, ["diff-tree", "-r"], [ontoTree, tree]);
  return { files: laidOver(changes), conflicts, labels: { onto: moved, edit: edited } };
}

/** Writes a commit object directly, so that it needs no identity and is never signed. */
function commit(
  scratch: Repository,
  title: string,
  tree: string,
  parent?: string,
): Promise<string> {
  const people = ["author", "committer"].map((role) => `${role} git review <> 1 +0000\n`).join("");
  const input = `tree ${tree}\n${parent ? `parent ${parent}\n` : ""}${people}\n${title}\n`;
  return gitText(scratch, ["hash-object", "-w", "-t", "commit", "--stdin"], { input });
}
