import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { isWithin } from "../../core/path.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import { MESSAGE_PATH } from "../../core/series/commit.ts";
import { messageFile } from "../../core/series/message-file.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import type { PatchOptions } from "../../io/git/diff.ts";
import { MODES } from "../../io/git/object-reader.ts";
import { replay, type Replayed } from "../../io/git/replay.ts";
import type { Repository } from "../../io/git/repository.ts";
import { withScratch } from "../../io/git/scratch.ts";
import { sameEntry, Snapshot } from "../../io/git/snapshot.ts";
import { type Code, codeBetween } from "../code/code.ts";
import type { OpenReview } from "../open/open-review.ts";
import { earlierCommit } from "../series/since.ts";
import { fromRoot, withoutDiffPrefix } from "../typed-path.ts";
import { type Earlier, earlierAsViewed, earlierVersion, type Since } from "./earlier.ts";
import { checkMarks } from "./viewed.ts";

export type { Since };

/** What a diff shows: the review's code, or the change from an earlier version on today's base to that code. */
export interface Comparison extends Code {
  /** Files where the earlier version conflicts with today's base. Their old side has git's markers. */
  conflicts: string[];
  /** Files whose earlier text this clone does not have. They are compared with the base. */
  lacking: string[];
  /** On one commit: its message, with what has changed in it since. */
  message?: ChangedFile | undefined;
}

/** Compares the code with its base or an earlier version. The result can be read only while `use` runs. */
export async function withComparison<Result>(
  open: OpenReview,
  { since, reader }: { since: Since | undefined; reader: Speaker | null },
  use: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const { repo, code } = open;
  if (code.missing) throw code.missing;
  const commit = open.inCommit?.commit.view;
  const then = commit && since !== undefined ? await earlierCommit(open, since, reader) : undefined;
  const message = commit && messageFile(commit.message, then?.message);
  // A merge cannot be carried to another base, so unless it is as it was, all of it is shown.
  const isWhole =
    then &&
    commit &&
    commit.parents.length > 1 &&
    code.changedPaths.some((it) => !then.same.includes(it));
  if (since === undefined || isWhole) return use({ ...code, conflicts: [], lacking: [], message });
  if (!(code.old instanceof Snapshot && code.new instanceof Snapshot)) {
    throw new ReviewError("invalid_input", "a patch has no earlier version to compare with", {
      hint: phrase`leave out ${option("since")}`,
    });
  }
  const now = { old: code.old, new: code.new };
  const earlier = await withoutUnheld(
    repo,
    now.new,
    then ??
      (since === "viewed"
        ? await earlierAsViewed(open, now, await checkMarks(open, reader))
        : await earlierVersion(open, now, since)),
  );
  return withScratch(repo, async (scratch) => {
    const { files, conflicts, labels } = await replay(scratch, earlier, code.base);
    await Promise.all(
      earlier.same.map(async (path) => files.overlay.set(path, await now.new.entry(path))),
    );
    const between = await codeBetween(scratch, files, now.new);
    const patch = async (options?: PatchOptions) => {
      const bytes = await between.patch(options);
      return labels && conflicts.length > 0 ? relabel(bytes, labels, since) : bytes;
    };
    return use({ ...between, patch, conflicts, lacking: earlier.lacking, message });
  });
}

/** The changed files at or below each of the typed paths. One that has none is refused. */
export function choosePaths(
  repo: Repository,
  changed: readonly string[],
  typed: readonly string[],
): Set<string> {
  const chosen = typed.flatMap((text) => {
    if (text === MESSAGE_PATH && changed.includes(text)) return text;
    const prefix = fromRoot(repo, text);
    const found = changed.filter((path) => isWithin(path, prefix));
    if (found.length > 0 || prefix === "") return found;
    const pasted = changed.find((path) => path === withoutDiffPrefix(text));
    if (pasted) return pasted;
    throw new ReviewError("location_not_found", `'${text}' is not in the change`, {
      hint: phrase`${action("diff", option("stat"))} lists its files`,
    });
  });
  return new Set(chosen);
}

/**
 * Sets aside the earlier files whose content was not kept: untracked ones without a note or a mark. Their
 * ids tell whether they changed, but not how.
 */
async function withoutUnheld(repo: Repository, now: Snapshot, earlier: Earlier): Promise<Earlier> {
  const uncommitted = new Set(earlier.uncommitted);
  const loose = earlier.changes.flatMap(({ path, new: entry }) =>
    uncommitted.has(path) && entry && entry.mode !== MODES.submodule ? [{ path, entry }] : [],
  );
  const stored = await Promise.all(loose.map(({ entry }) => repo.objects.read(entry.oid, 0)));
  const unheld = loose.filter((_, at) => !stored[at]);
  const entries = await Promise.all(unheld.map(({ path }) => now.entry(path)));
  const paths = (isSame: boolean) =>
    unheld.filter(({ entry }, at) => sameEntry(entry, entries[at]) === isSame).map((it) => it.path);
  const dropped = new Set(unheld.map(({ path }) => path));
  return {
    ...earlier,
    changes: earlier.changes.filter(({ path }) => !dropped.has(path)),
    same: [...earlier.same, ...paths(true)],
    lacking: [...earlier.lacking, ...paths(false)],
  };
}

function relabel(patch: Buffer, labels: NonNullable<Replayed["labels"]>, since: Since): Buffer {
  const text = patch
    .toString("latin1")
    .replaceAll(`< ${labels.onto}`, "< the new base")
    .replaceAll(`> ${labels.edit}`, `> ${since === "viewed" ? "as viewed" : `version ${since}`}`);
  return Buffer.from(text, "latin1");
}
