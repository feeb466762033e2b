import type { ChangedFile, Side, Source } from "../core/changeset/changeset.ts";
import type { FileContent } from "../core/changeset/content.ts";
import type { Speaker } from "../core/review/speaker.ts";
import type { VerdictView } from "../core/review/verdicts.ts";
import type { NoteView, ReviewView } from "../core/review/view.ts";
import { readVerdicts } from "../engine/code/change-id.ts";
import { type OpenReview, readReview } from "../engine/open/open.ts";
import { missingCodeWarning, reviewView } from "../engine/open/view.ts";
import type { ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { findReader, type ReaderOptions } from "../engine/reader.ts";
import { withComparison } from "../engine/rounds/comparison.ts";
import { checkMarks } from "../engine/rounds/viewed.ts";
import { parseLazily } from "../formats/patch/lazy.ts";

export interface BrowseOptions extends ReaderOptions {
  /** Only what changed since the reader viewed each file. */
  since?: boolean | undefined;
  /** Leaves the verdicts out, as it takes the whole change to tell whether they stand. */
  quick?: boolean | undefined;
}

export interface Browsed {
  /** The review's id, or the one that the first write will give it. */
  id: string;
  /** What to pass as `review` to stay with this one, whatever is checked out later. */
  name: string;
  gitDir: string;
  /** The caller's directory below the root. */
  prefix: string;
  source: Source;
  review: ReviewView | null;
  fingerprint: string | null;
  since: boolean;
  /** Why there are no files, if this clone lacks the code. */
  missing: string | null;
  /** Their hunks cost nothing until they are read. */
  files: ChangedFile[];
  notes: NoteView[];
  /** Paths whose mark stands, and paths that have changed since they got one. */
  viewed: ReadonlySet<string>;
  lapsed: ReadonlySet<string>;
  verdicts: VerdictView[];
}

/** What `diffReview` gives, for a reader who sees a screenful at a time and may lack the code. */
export function browseReview(options: BrowseOptions = {}): Promise<Browsed> {
  return readReview(options, async (open) => {
    const { id, repo, review, source, code, branch } = open;
    const reader = await findReader(repo, options);
    const [files, notes, marks, verdicts] = await Promise.all([
      code.missing ? [] : readFiles(open, reader, options),
      placeNotes(open),
      code.missing ? null : checkMarks(open, reader),
      options.quick ? [] : readVerdicts(open),
    ]);
    return {
      id,
      name: options.review ?? (source.kind === "branch" ? branch?.local : null) ?? id,
      gitDir: repo.gitDir,
      prefix: repo.prefix,
      source,
      review: review && reviewView(open, review),
      fingerprint: code.fingerprint,
      since: options.since ?? false,
      missing: missingCodeWarning(open),
      files,
      notes,
      viewed: new Set(marks?.standing.map(({ path }) => path)),
      lapsed: new Set(marks?.lapsed.map(({ path }) => path)),
      verdicts,
    };
  });
}

function readFiles(open: OpenReview, reader: Speaker | null, { since, onWarning }: BrowseOptions) {
  return withComparison(open, { since: since ? "viewed" : undefined, reader }, async (compared) => {
    for (const path of compared.lacking)
      onWarning?.(`this clone lacks the earlier text of ${path}, so all of its change is shown`);
    return open.source.kind === "patch" ? open.code.files() : parseLazily(await compared.patch());
  });
}

/** One file as it is now, with the fingerprint of the code that it was read from. */
export function browseFile(
  side: Side,
  path: string,
  options: ReadOptions = {},
): Promise<{ fingerprint: string | null; content: FileContent | undefined }> {
  return readReview(options, async ({ code }) => ({
    fingerprint: code.fingerprint,
    content: (await code[side]?.read([path]))?.get(path),
  }));
}
