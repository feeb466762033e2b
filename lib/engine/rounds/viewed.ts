import { fileChangeId } from "../../core/changeset/change-id.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import { type Mark, marksOf, type ViewedState } from "../../core/review/viewed.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { exactFiles } from "../code/change-id.ts";
import type { Code } from "../code/code.ts";
import type { OpenReview } from "../open/open-review.ts";
import { fileState, progressInCommit } from "../series/viewed-commits.ts";

/** A reader's marks, by whether each file's change is still the one that they read. */
export async function checkMarks(
  { code, review }: OpenReview,
  reader: Speaker | null,
): Promise<Record<"standing" | "lapsed", Mark[]>> {
  const marks = [...marksOf(review?.events ?? [], reader).values()];
  const older = marks.filter(({ fingerprint }) => fingerprint !== code.fingerprint);
  const files = await filesAt(
    code,
    older.map(({ path }) => path),
  );
  const ids = new Map(files.map((file) => [file.path, fileChangeId(file)]));
  const lapsed = new Set(older.filter((it) => it.changeId !== ids.get(it.path)));
  return { standing: marks.filter((mark) => !lapsed.has(mark)), lapsed: [...lapsed] };
}

/** Tells how far a reader is with any file. Only files with a mark from another version are compared. */
export async function viewedStates(
  open: OpenReview,
  reader: Speaker | null,
): Promise<(path: string) => ViewedState> {
  const progress = open.inCommit && (await progressInCommit(open, reader));
  if (progress) return (path) => fileState(progress, path);
  const { standing, lapsed } = await checkMarks(open, reader);
  const states = new Map<string, ViewedState>([
    ...standing.map(({ path }) => [path, "viewed"] as const),
    ...lapsed.map(({ path }) => [path, "changed"] as const),
  ]);
  return (path) => states.get(path) ?? "unread";
}

/** The change's files, each by one name. Content is compared only where there may be a rename. */
export async function changedFileNames(code: Code): Promise<string[]> {
  const { new: files, changedPaths } = code;
  const entries = await Promise.all(
    changedPaths.map(async (path) => files instanceof Snapshot && files.entry(path)),
  );
  const gone = changedPaths.filter((_, at) => !entries[at]);
  const renamed = (await filesAt(code, gone)).filter(({ status }) => status === "renamed");
  const formerNames = new Set(renamed.map(({ oldPath }) => oldPath));
  return changedPaths.filter((path) => !formerNames.has(path));
}

async function filesAt(code: Code, paths: string[]) {
  return paths.length === 0 ? [] : exactFiles(await code.patch({ paths }));
}
