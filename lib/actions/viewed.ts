import * as z from "zod/mini";
import { fileChangeId } from "../core/changeset/change-id.ts";
import { Seen } from "../core/review/draft.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { marksOf } from "../core/review/viewed.ts";
import { exactFiles } from "../engine/code/change-id.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import type { CommitOptions, SeenOptions, WriteOptions } from "../engine/options.ts";
import { choosePaths } from "../engine/rounds/comparison.ts";
import { changedFileNames, viewedStates } from "../engine/rounds/viewed.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { planCommitMarks, progressInCommit } from "../engine/series/viewed-commits.ts";
import { checkSeen } from "../engine/write/guards.ts";
import type { Transaction } from "../engine/write/transaction.ts";
import { writeReview } from "../engine/write/write.ts";
import {
  checkArgument,
  checkOptions,
  CommitOption,
  Flag,
  Texts,
  WRITE_OPTIONS,
} from "./arguments.ts";

export interface ViewedOptions extends WriteOptions, SeenOptions, CommitOptions {
  /** Takes `paths` from the repository's root, not from `cwd`. */
  fromRoot?: boolean | undefined;
  /** Takes the marks back. */
  remove?: boolean | undefined;
  /** The older name of `remove`. */
  undo?: boolean | undefined;
}

export const Viewed = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  files: z.array(z.object({ path: z.string(), viewed: z.boolean(), changed: z.boolean() })),
});
export type Viewed = z.infer<typeof Viewed>;

/** Marks the changed files at or below `paths`, which are relative to `cwd`, as read by this writer. On one commit, no paths mean all of it. */
export async function markViewed(
  paths: readonly string[],
  options: ViewedOptions = {},
): Promise<Viewed> {
  checkArgument("paths", Texts, paths);
  options = checkOptions(
    {
      ...WRITE_OPTIONS,
      seen: Seen,
      remove: Flag,
      undo: Flag,
      fromRoot: Flag,
      commit: CommitOption,
    },
    options,
  );
  options = { ...options, remove: options.remove ?? options.undo };
  const viewed = !options.remove;
  const { result, review } = await writeReview(options, { starts: true }, async (transaction) => {
    const { repo, code, review } = transaction.open;
    if (code.missing) throw code.missing;
    const target = await onCommit(transaction.open, options.commit);
    if (target.inCommit) return markInCommit(transaction, target, paths, options);
    const marks = marksOf(review?.events ?? [], transaction.stamp);
    const chosen = choosePaths(
      options.fromRoot ? { ...repo, prefix: "" } : repo,
      [...code.changedPaths, ...marks.keys()],
      paths,
    );
    for (const path of chosen) await checkSeen(code, { path }, options.seen);
    const files = exactFiles(await code.patch({ paths: [...chosen] }))
      .filter(({ path, oldPath }) => chosen.has(path) || chosen.has(oldPath ?? path))
      .map((file) => ({
        path: file.path,
        oldPath: file.status === "renamed" ? (file.oldPath ?? undefined) : undefined,
        changeId: viewed ? fileChangeId(file) : null,
      }));
    // A file that has left the change has nothing more to read, so its mark goes.
    const present = new Set(files.map(({ path }) => path));
    const formerNames = new Set(files.map(({ oldPath }) => oldPath));
    for (const path of marks.keys())
      if ((chosen.has(path) || formerNames.has(path)) && !present.has(path))
        files.push({ path, oldPath: undefined, changeId: null });
    const isNew = ({ path, changeId }: (typeof files)[number]) =>
      changeId !== (marks.get(path)?.changeId ?? null);
    const fresh = files.filter(isNew);
    const commits = await commitsReadWith(transaction, chosen, viewed);
    if ((fresh.length > 0 || commits) && code.fingerprint !== null)
      transaction.append({ type: "viewed", fingerprint: code.fingerprint, files: fresh, commits });
    // What was read is kept, so that the next round can be compared with it.
    for (const { path, changeId } of fresh) if (changeId !== null) transaction.heldPaths.push(path);
    return files.map((file) => ({ path: file.path, viewed, changed: isNew(file) }));
  });
  return { schema: SCHEMA, review, files: result };
}

/** A commit is read too once all of its files are in the whole change, and unread again with any of them. */
async function commitsReadWith({ open, stamp }: Transaction, chosen: Set<string>, viewed: boolean) {
  const stateOf = await viewedStates(open, stamp);
  const changed = new Set(open.code.changedPaths);
  const isRead = (path: string) => chosen.has(path) || stateOf(path) === "viewed";
  const isAllRead = viewed && (await changedFileNames(open.code)).every(isRead);
  return planCommitMarks(open, stamp, viewed, ({ commit: { files }, changeIds }) => {
    const paths = files.map(({ path }) => path);
    const named = paths.filter((path) => chosen.has(path));
    if (!viewed) return named.length === paths.length ? changeIds.keys() : named;
    const isCovered = named.length > 0 && paths.every((it) => changed.has(it) && isRead(it));
    return isAllRead || isCovered ? changeIds.keys() : [];
  });
}

async function markInCommit(
  transaction: Transaction,
  target: OpenReview,
  paths: readonly string[],
  { remove, fromRoot, seen }: ViewedOptions,
): Promise<Viewed["files"]> {
  const { open, stamp } = transaction;
  const progress = await progressInCommit(target, stamp);
  const all = [...(progress?.changeIds.keys() ?? [])];
  const repo = fromRoot ? { ...open.repo, prefix: "" } : open.repo;
  const chosen = paths.length === 0 ? all : [...choosePaths(repo, all, paths)];
  for (const path of chosen) await checkSeen(target.code, { path }, seen);
  const commits = await planCommitMarks(open, stamp, !remove, ({ commit }) =>
    commit === progress?.commit ? chosen : [],
  );
  const { fingerprint } = open.code;
  if (commits && fingerprint !== null)
    transaction.append({ type: "viewed", fingerprint, files: [], commits });
  const fresh = new Set(commits?.read.flatMap(({ files }) => files.map(({ path }) => path)));
  return chosen.map((path) => ({ path, viewed: !remove, changed: fresh.has(path) }));
}
