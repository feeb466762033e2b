import {
  type ChangedFile,
  type FileTraits,
  Fingerprint,
  Side,
  type Source,
} from "../core/changeset/changeset.ts";
import type { FileContent } from "../core/changeset/content.ts";
import { RepositoryPath } from "../core/path.ts";
import { Seen } from "../core/review/draft.ts";
import type { Speaker } from "../core/review/speaker.ts";
import type { VerdictView } from "../core/review/verdicts.ts";
import type { NoteView, ReviewView } from "../core/review/view.ts";
import { type CommitView, MESSAGE_PATH } from "../core/series/commit.ts";
import { spell } from "../core/text/phrase.ts";
import { notesWithProofs } from "../engine/gate/proofs.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { readTraits } from "../engine/code/traits.ts";
import { findReader } from "../engine/identity.ts";
import { readReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { missingCodeWarning, reviewView } from "../engine/open/view.ts";
import type { CommitOptions, ReaderOptions, ReadOptions, SeenOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { withComparison } from "../engine/rounds/comparison.ts";
import { checkMarks, viewedStates } from "../engine/rounds/viewed.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { isMessage } from "../engine/series/series.ts";
import { checkSeen } from "../engine/write/guards.ts";
import { parseLazily } from "../formats/patch/lazy.ts";
import {
  checkArgument,
  checkOptions,
  CommitOption,
  Flag,
  READ_OPTIONS,
  READER_OPTIONS,
} from "./arguments.ts";

export interface BrowseOptions extends ReaderOptions, CommitOptions {
  /** Only what changed since the reader viewed each file. */
  since?: boolean | undefined;
  /** Leaves the verdicts out, as it takes the whole change to tell whether they stand. */
  quick?: boolean | undefined;
  /** The fingerprint of files that the caller has. If the code still has it, `files` is left empty. */
  have?: string | undefined;
}

export interface Browsed {
  /** The review's id, or the one that the first write will give it. */
  id: string;
  /** What to pass as `review` to stay with this one, whatever is checked out later. */
  name: string;

  source: Source;
  review: ReviewView | null;
  /** Of the code that is shown. Null if this clone lacks it, even where the review has it on record. */
  fingerprint: string | null;
  /** The same for the whole change, of which one commit may be shown. A verdict is about this. */
  wholeFingerprint: string | null;
  since: boolean;
  /** The commit that is shown, if one was chosen. Its message is then the first of `files`, as `COMMIT_MSG`. */
  commit?: CommitView | undefined;
  /** Why there are no files, if this clone lacks the code. */
  missing: string | null;
  /** Their hunks cost nothing until they are read. */
  files: (ChangedFile & FileTraits)[];
  notes: NoteView[];
  /** Paths whose mark stands, and paths that have changed since they got one. */
  viewed: ReadonlySet<string>;
  lapsed: ReadonlySet<string>;
  verdicts: VerdictView[];
}

/** What `diffReview` gives, for a reader who sees a screenful at a time and may lack the code. */
export async function browseReview(options: BrowseOptions = {}): Promise<Browsed> {
  options = checkOptions(
    { ...READER_OPTIONS, since: Flag, quick: Flag, have: Fingerprint, commit: CommitOption },
    options,
  );
  return readReview(options, async (whole) => {
    const open = await onCommit(whole, options.commit);
    const { id, repo, review, source, code, branch } = open;
    const reader = await findReader(repo, options);
    const missing = missingCodeWarning(open);
    const [files, notes, marks, verdicts, traits] = await Promise.all([
      code.missing || code.fingerprint === options.have ? [] : readFiles(open, reader, options),
      placeNotes(open).then((placed) => notesWithProofs(open, placed)),
      code.missing ? null : readMarks(open, reader),
      options.quick ? [] : readVerdicts(whole),
      readTraits(open),
    ]);
    return {
      id,
      name: options.review ?? (source.kind === "branch" ? branch?.local : null) ?? id,

      source,
      review: review && reviewView(open, review),
      fingerprint: code.missing ? null : code.fingerprint,
      wholeFingerprint: whole.code.missing ? null : whole.code.fingerprint,
      since: options.since ?? false,
      ...(open.inCommit && { commit: open.inCommit.commit.view }),
      missing: missing && spell(missing, options.spelling),
      // A copy would read the hunks.
      files: files.map((file) => Object.assign(file, traits.get(file.path))),
      notes,
      viewed: new Set(marks?.viewed),
      lapsed: new Set(marks?.lapsed),
      verdicts,
    };
  });
}

async function readMarks(open: OpenReview, reader: Speaker | null) {
  if (open.inCommit) {
    const stateOf = await viewedStates(open, reader);
    const paths = [MESSAGE_PATH, ...open.code.changedPaths];
    const inState = (state: string) => paths.filter((path) => stateOf(path) === state);
    return { viewed: inState("viewed"), lapsed: inState("changed") };
  }
  const { standing, lapsed } = await checkMarks(open, reader);
  return { viewed: standing.map(({ path }) => path), lapsed: lapsed.map(({ path }) => path) };
}

function readFiles(open: OpenReview, reader: Speaker | null, { since, onWarning }: BrowseOptions) {
  return withComparison(open, { since: since ? "viewed" : undefined, reader }, async (compared) => {
    for (const path of compared.lacking)
      onWarning?.(`this clone lacks the earlier text of ${path}, so all of its change is shown`);
    if (open.source.kind === "patch") return open.code.files();
    const files = parseLazily(await compared.patch());
    const hasMessage = compared.message && (await isMessage(open.code, MESSAGE_PATH));
    return hasMessage && compared.message ? [compared.message, ...files] : files;
  });
}

/** One whole file of the review's code. Undefined if that side has none. */
export async function browseFile(
  side: Side,
  path: string,
  options: ReadOptions & SeenOptions & CommitOptions = {},
): Promise<FileContent | undefined> {
  checkArgument("side", Side, side);
  checkArgument("path", RepositoryPath, path);
  options = checkOptions({ ...READ_OPTIONS, seen: Seen, commit: CommitOption }, options);
  return readReview(options, async (open) => {
    const { code } = await onCommit(open, options.commit);
    await checkSeen(code, { path, side }, options.seen);
    return (await code[side]?.read([path]))?.get(path);
  });
}
