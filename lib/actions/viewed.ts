import * as z from "zod/mini";
import { fileChangeId } from "../core/changeset/change-id.ts";
import { Seen } from "../core/review/draft.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { marksOf } from "../core/review/viewed.ts";
import { exactFiles } from "../engine/code/change-id.ts";
import type { SeenOptions, WriteOptions } from "../engine/options.ts";
import { choosePaths } from "../engine/rounds/comparison.ts";
import { checkSeen } from "../engine/write/guards.ts";
import { writeReview } from "../engine/write/write.ts";
import { checkArgument, checkOptions, Flag, Texts, WRITE_OPTIONS } from "./arguments.ts";

export interface ViewedOptions extends WriteOptions, SeenOptions {
  /** Takes `paths` from the repository's root, not from `cwd`. */
  fromRoot?: boolean | undefined;
  /** Takes the marks back. */
  undo?: boolean | undefined;
}

export const Viewed = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  files: z.array(z.object({ path: z.string(), viewed: z.boolean(), changed: z.boolean() })),
});
export type Viewed = z.infer<typeof Viewed>;

/** Marks the changed files at or below `paths`, which are relative to `cwd`, as read by this writer. */
export async function markViewed(
  paths: readonly string[],
  options: ViewedOptions = {},
): Promise<Viewed> {
  checkArgument("paths", Texts, paths);
  options = checkOptions({ ...WRITE_OPTIONS, seen: Seen, undo: Flag, fromRoot: Flag }, options);
  const viewed = !options.undo;
  const { result, review } = await writeReview(options, { starts: true }, async (transaction) => {
    const { repo, code, review } = transaction.open;
    if (code.missing) throw code.missing;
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
    if (fresh.length > 0 && code.fingerprint !== null)
      transaction.append({ type: "viewed", fingerprint: code.fingerprint, files: fresh });
    // What was read is kept, so that the next round can be compared with it.
    for (const { path, changeId } of fresh) if (changeId !== null) transaction.heldPaths.push(path);
    return files.map((file) => ({ path: file.path, viewed, changed: isNew(file) }));
  });
  return { schema: SCHEMA, review, files: result };
}
