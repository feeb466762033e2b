import * as z from "zod/mini";
import { ChangedFile, FileTraits, Fingerprint, Side } from "../core/changeset/changeset.ts";
import { wholeText } from "../core/changeset/content.ts";
import type { Speaker } from "../core/review/speaker.ts";
import { VerdictView } from "../core/review/verdicts.ts";
import { lastPlace, NoteView, ReviewView, SCHEMA } from "../core/review/view.ts";
import { ViewedState } from "../core/review/viewed.ts";
import { notesWithProofs } from "../engine/gate/proofs.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { readTraits } from "../engine/code/traits.ts";
import { findReader } from "../engine/identity.ts";
import { readReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView } from "../engine/open/view.ts";
import type { ReaderOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import {
  choosePaths,
  type Comparison,
  type Since,
  withComparison,
} from "../engine/rounds/comparison.ts";
import { viewedStates } from "../engine/rounds/viewed.ts";
import { parsePatch } from "../formats/patch/parse.ts";
import { selectSections } from "../formats/patch/sections.ts";
import { patchAsText } from "../formats/patch/text.ts";
import {
  checkArgument,
  checkOptions,
  Count,
  type OptionSchemas,
  READER_OPTIONS,
  Texts,
} from "./arguments.ts";

export interface DiffOptions extends ReaderOptions {
  /** Files and folders, relative to `cwd`. Defaults to the whole change. */
  paths?: readonly string[] | undefined;
  /** Only what the author changed since then, without what a rebase brought in. */
  since?: Since | undefined;
  /** Unchanged lines around each hunk. Defaults to 3. */
  context?: number | undefined;
}

const DIFF_OPTIONS: OptionSchemas<DiffOptions> = {
  ...READER_OPTIONS,
  paths: Texts,
  since: z.union([z.int(), z.literal("viewed")]),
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
  since: z.nullable(z.union([z.int(), z.literal("viewed")])),
  files: z.array(DiffFile),
  /** With `since`: files whose earlier text this clone does not have. They are compared with the base. */
  lacking: z.array(z.string()),
  /** With `paths`, only those on these files. An old side's lines are always the base's. */
  notes: z.array(NoteView),
  verdicts: z.array(VerdictView),
});
export type ReviewDiff = z.infer<typeof ReviewDiff>;

interface Compared {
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
  return compared(options, async ({ open, reader, comparison, paths, isWanted }) => {
    const [patch, notes, verdicts, stateOf, traits] = await Promise.all([
      comparison.patch({ paths, context: options.context }),
      placeNotes(open).then((placed) => notesWithProofs(open, placed)),
      readVerdicts(open),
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
      review: open.review && reviewView(open, open.review),
      fingerprint: open.code.fingerprint,
      since: options.since ?? null,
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
    const patch = await comparison.patch({ paths, context: options.context, binary: true });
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
  return readReview(options, async (open) => {
    const reader = await findReader(open.repo, options);
    return withComparison(open, { since: options.since, reader }, (comparison) => {
      const known = [...open.code.changedPaths, ...comparison.changedPaths, ...comparison.lacking];
      const chosen = options.paths?.length
        ? choosePaths(open.repo, known, options.paths)
        : undefined;
      const isWanted: Compared["isWanted"] = (...names) =>
        !chosen || names.some((name) => name && chosen.has(name));
      for (const path of comparison.lacking.filter((it) => isWanted(it)))
        options.onWarning?.(
          `${path} has changed, but this clone does not have its earlier text; it is compared with the base`,
        );
      return use({ open, reader, comparison, paths: chosen && [...chosen], isWanted });
    });
  });
}
