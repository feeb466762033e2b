import * as z from "zod/mini";
import { ChangedFile, FileTraits, Fingerprint, Side } from "../core/changeset/changeset.ts";
import { wholeText } from "../core/changeset/content.ts";
import { ReviewError } from "../core/error.ts";
import type { Speaker } from "../core/review/speaker.ts";
import { VerdictView } from "../core/review/verdicts.ts";
import { lastPlace, NoteView, ReviewView, SCHEMA } from "../core/review/view.ts";
import { ViewedState } from "../core/review/viewed.ts";
import { CommitView, MESSAGE_PATH } from "../core/series/commit.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { notesWithProofs } from "../engine/gate/proofs.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { readTraits } from "../engine/code/traits.ts";
import { findReader } from "../engine/identity.ts";
import { readReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView } from "../engine/open/view.ts";
import type { CommitOptions, ReaderOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import {
  choosePaths,
  type Comparison,
  type Since,
  withComparison,
} from "../engine/rounds/comparison.ts";
import { atVersion } from "../engine/rounds/earlier.ts";
import { viewedStates } from "../engine/rounds/viewed.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { warnOfOwnFault } from "../engine/series/stack.ts";
import { parsePatch } from "../formats/patch/parse.ts";
import { selectSections } from "../formats/patch/sections.ts";
import { patchAsText } from "../formats/patch/text.ts";
import {
  checkArgument,
  checkOptions,
  CommitOption,
  Count,
  Flag,
  type OptionSchemas,
  READER_OPTIONS,
  SinceOption,
  Texts,
} from "./arguments.ts";

export interface DiffOptions extends ReaderOptions, CommitOptions {
  /** Files and folders, relative to `cwd`. Defaults to the whole change. */
  paths?: readonly string[] | undefined;
  /** Only what the author changed since then, without what a rebase brought in. */
  since?: Since | undefined;
  /** With `since`: the version to compare with, in place of today's code. */
  until?: number | undefined;
  /** Takes lines that differ only in white space as unchanged. */
  ignoreSpace?: boolean | undefined;
  /** Unchanged lines around each hunk. Defaults to 3. */
  context?: number | undefined;
}

const DIFF_OPTIONS: OptionSchemas<DiffOptions> = {
  ...READER_OPTIONS,
  paths: Texts,
  since: SinceOption,
  until: z.int(),
  commit: CommitOption,
  ignoreSpace: Flag,
  context: Count,
};

export const DiffFile = z.extend(ChangedFile, {
  ...FileTraits.shape,
  viewed: ViewedState,
  /** With `since`: the earlier version conflicts with today's base, and the old side has git's markers. */
  conflict: z.boolean(),
});
export type DiffFile = z.infer<typeof DiffFile>;

export const ReviewDiff = z.object({
  schema: z.literal(SCHEMA),
  review: z.nullable(ReviewView),
  /** Of the code that is shown, whether or not it has a review yet. */
  fingerprint: z.nullable(Fingerprint),
  since: z.nullable(SinceOption),
  until: z.optional(z.int()),
  /** With `commit`: that commit, and its message as a file. With `since`, that has its changed lines marked. */
  commit: z.optional(CommitView),
  message: z.optional(DiffFile),
  files: z.array(DiffFile),
  /** With `since`: files whose earlier text this clone does not have. They are compared with the base. */
  lacking: z.array(z.string()),
  /** With `paths`, only those on these files. An old side's lines are always the base's. */
  notes: z.array(NoteView),
  verdicts: z.array(VerdictView),
});
export type ReviewDiff = z.infer<typeof ReviewDiff>;

interface Compared {
  /** The review on its own code, and on the code that is shown. */
  whole: OpenReview;
  open: OpenReview;
  reader: Speaker | null;
  comparison: Comparison;
  /** Undefined for all. */
  paths: string[] | undefined;
  /** Whether a file is wanted, by any of its names. */
  isWanted: (...names: (string | null | undefined)[]) => boolean;
}

/** The changeset with its notes, the reader's viewed marks and the verdicts. */
export async function diffReview(options: DiffOptions = {}): Promise<ReviewDiff> {
  options = checkOptions(DIFF_OPTIONS, options);
  return compared(options, async ({ whole, open, reader, comparison, paths, isWanted }) => {
    const [patch, notes, verdicts, stateOf, traits] = await Promise.all([
      comparison.patch({ paths, context: options.context, ignoreSpace: options.ignoreSpace }),
      placeNotes(open).then((placed) => notesWithProofs(open, placed)),
      readVerdicts(whole),
      viewedStates(open, reader),
      readTraits(open),
    ]);
    const conflicts = new Set(comparison.conflicts);
    const files = parsePatch(patchAsText(patch))
      .files.filter(({ path, oldPath }) => isWanted(path, oldPath))
      .map((file) => ({
        ...file,
        ...traits.get(file.path),
        viewed: stateOf(file.path),
        conflict: conflicts.has(file.path),
      }));
    const shown = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
    return {
      schema: SCHEMA,
      review: open.review && reviewView(whole, open.review),
      fingerprint: open.code.fingerprint,
      since: options.since ?? null,
      ...(options.until !== undefined && { until: options.until }),
      ...(open.inCommit && { commit: open.inCommit.commit.view }),
      ...(comparison.message &&
        isWanted(MESSAGE_PATH) && {
          message: { ...comparison.message, viewed: stateOf(MESSAGE_PATH), conflict: false },
        }),
      files,
      lacking: comparison.lacking.filter((path) => isWanted(path)),
      notes: notes.filter((note) => {
        const path = lastPlace(note)?.path;
        return isWanted(path) || (path !== undefined && shown.has(path));
      }),
      verdicts,
    };
  });
}

/** The same as a patch for `git apply`, byte for byte, with the content of binary files. */
export async function reviewPatch(options: DiffOptions = {}): Promise<Buffer> {
  options = checkOptions(DIFF_OPTIONS, options);
  return compared(options, async ({ comparison, paths, isWanted }) => {
    const patch = await comparison.patch({
      paths,
      context: options.context,
      ignoreSpace: options.ignoreSpace,
      binary: true,
    });
    return paths ? selectSections(patch, ({ path, oldPath }) => isWanted(path, oldPath)) : patch;
  });
}

/**
 * The lines of whole files on one side of the diff, by their paths from the root. A file that is
 * absent, binary, too large or only known from a patch is left out.
 */
export async function readFileLines(
  side: Side,
  paths: readonly string[],
  options: Omit<DiffOptions, "paths" | "context"> = {},
): Promise<Map<string, string[]>> {
  checkArgument("side", Side, side);
  checkArgument("paths", Texts, paths);
  options = checkOptions(DIFF_OPTIONS, options);
  const since = side === "old" ? options.since : undefined;
  return compared({ ...options, paths: undefined, since }, async ({ comparison }) => {
    const contents = [...((await comparison[side]?.read(paths)) ?? [])];
    return new Map(
      contents.flatMap(([path, content]) => {
        const lines = wholeText(content);
        return lines ? [[path, lines]] : [];
      }),
    );
  });
}

function compared<Result>(
  options: DiffOptions,
  use: (compared: Compared) => Promise<Result>,
): Promise<Result> {
  return readReview(options, async (whole) => {
    const { since, until, ignoreSpace } = options;
    if (ignoreSpace && whole.source.kind === "patch") {
      throw new ReviewError("invalid_input", "a patch is shown as it was written", {
        hint: phrase`leave out ${option("ignoreSpace")}`,
      });
    }
    await warnOfOwnFault(whole, options);
    const version = until === undefined ? whole : await atVersion(whole, until);
    const open = await onCommit(version, options.commit);
    const reader = await findReader(open.repo, options);
    return withComparison(open, { since, reader }, (comparison) => {
      const known = [...open.code.changedPaths, ...comparison.changedPaths, ...comparison.lacking];
      if (open.inCommit) known.push(MESSAGE_PATH);
      const chosen = options.paths?.length
        ? choosePaths(open.repo, known, options.paths)
        : undefined;
      const isWanted: Compared["isWanted"] = (...names) =>
        !chosen || names.some((name) => name && chosen.has(name));
      for (const path of comparison.lacking.filter((it) => isWanted(it)))
        options.onWarning?.(
          `${path} has changed, but this clone does not have its earlier text; it is compared with the base`,
        );
      return use({ whole, open, reader, comparison, paths: chosen && [...chosen], isWanted });
    });
  });
}
