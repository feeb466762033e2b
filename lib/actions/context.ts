import type { ChangedFile, Hunk, Side } from "../core/changeset/changeset.ts";
import { excerptOf } from "../core/changeset/content.ts";
import { ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { isWithin } from "../core/path.ts";
import { findNote } from "../core/review/find-note.ts";
import { lastPlace, type NoteView } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { countPastThreads } from "../engine/memory/blame.ts";
import { inReviewOf } from "../engine/memory/by-note.ts";
import { openReview, requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { warnOfMissingCode } from "../engine/open/view.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { CommitOptions, ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { fromRoot } from "../engine/typed-path.ts";
import { type About, MOST_COMMITS } from "../formats/context/about.ts";
import { type Budget, type Guards, withinBudget } from "../formats/context/budget.ts";
import { codeAnswer, type CodeContext } from "../formats/context/code.ts";
import { type Manifest, manifestAnswer } from "../formats/context/manifest.ts";
import { type ThreadContext, threadsAnswer } from "../formats/context/threads.ts";
import { commitMessages } from "../io/git/commit-messages.ts";
import { withRepository } from "../io/git/repository.ts";
import {
  Amount,
  checkOptions,
  CommitOption,
  Count,
  Flag,
  type OptionSchemas,
  READ_OPTIONS,
  Texts,
} from "./arguments.ts";

/** More lines of context than git takes, and than any file has. */
const MOST_CONTEXT = 2 ** 28;

export interface ManifestOptions extends ReadOptions, Budget, CommitOptions {
  /** Only these files and folders, relative to the repository's root. */
  paths?: readonly string[] | undefined;
  /** Takes `paths` as typed in `cwd` instead. */
  typed?: boolean | undefined;
}

const MANIFEST_OPTIONS: OptionSchemas<ManifestOptions> = {
  ...READ_OPTIONS,
  commit: CommitOption,
  maxBytes: Amount,
  offset: Count,
  paths: Texts,
  typed: Flag,
};

export interface CodeOptions extends ManifestOptions {
  maxBytes: number;
  /** Unchanged lines around each hunk. Defaults to 3. */
  context?: number | undefined;
  /** Only the hunks whose fingerprints start so. */
  hunks?: readonly string[] | undefined;
}

export interface ThreadOptions extends ManifestOptions {
  maxBytes: number;
  /** Lines of code around each note. Defaults to 2. */
  context?: number | undefined;
  /** Starts of notes' ids, whatever their status. Defaults to the open notes. */
  notes?: readonly string[] | undefined;
}

/** The changed files, their hunks and the notes, without code. */
export async function readManifest(options: ManifestOptions = {}): Promise<Manifest> {
  options = checkOptions(MANIFEST_OPTIONS, options);
  return readContext(options, async (open, paths) => {
    const { review, source, code } = open;
    const [files, notes] = await Promise.all([changedFiles(open, paths), placeNotes(open)]);
    const { title = null, summary = null, state = "open" } = review ?? {};
    const { base, head, uncommitted } = code;
    const heading = { ...guardsOf(open), title, summary, state, source, base, head, uncommitted };
    const wanted = notes.filter((note) => isWithinPaths(note, paths));
    return withinBudget(
      manifestAnswer(heading, files, wanted),
      options,
      await readAbout(open, options),
    );
  });
}

/** The change, or some of its files or hunks, with the line numbers of both sides. */
export async function readCode(options: CodeOptions): Promise<CodeContext> {
  options = checkOptions({ ...MANIFEST_OPTIONS, hunks: Texts, context: Count }, options);
  return readContext(options, async (open, paths) => {
    const { changedPaths, missing } = open.code;
    const unchanged = paths.find((path) => !changedPaths.some((it) => isWithin(it, path)));
    if (unchanged && !missing) throw notInChange(`the change does not touch ${unchanged}`);
    const { hunks = [], context } = options;
    const about = hunks.length > 0 ? undefined : await readAbout(open, options);
    let files = await changedFiles(open, paths, hunks.length > 0 ? undefined : context);
    files = withHunks(files, hunks);
    // A hunk's fingerprint is that of its usual context.
    if (hunks.length > 0 && context !== undefined)
      files = around(
        files,
        await changedFiles(
          open,
          files.map(({ path }) => path),
          context,
        ),
      );
    return withinBudget(codeAnswer(guardsOf(open), files), options, about);
  });
}

/** The work to do: the open threads, each with its replies and its code where that is now. */
export async function readThreads(options: ThreadOptions): Promise<ThreadContext> {
  options = checkOptions({ ...MANIFEST_OPTIONS, notes: Texts, context: Count }, options);
  return inReviewOf(options.notes ?? [], options, readChosenThreads);
}

function readChosenThreads(options: ThreadOptions): Promise<ThreadContext> {
  return readContext(options, async (open, paths) => {
    const all = open.review?.notes ?? [];
    if (open.review) warnOfMissingCode(open, options);
    const asked = options.notes?.length
      ? options.notes.map((prefix) => findNote(requireReview(open), prefix))
      : all.filter(({ status }) => status === "open");
    const placed = (await placeNotes(open, asked)).filter((note) => isWithinPaths(note, paths));
    const shown = await withContext(open, placed, options.context);
    const byId = new Map(shown.map((note) => [note.id, note]));
    const rows = all.map(({ id }) => byId.get(id) ?? null);
    const about = options.notes?.length ? undefined : await readAbout(open, options);
    return withinBudget(threadsAnswer(guardsOf(open), rows), options, about);
  });
}

/** Opens the review that a new note would go to, so that the guards given out are the ones checked. */
async function readContext<Answer>(
  options: ManifestOptions,
  answer: (open: OpenReview, paths: string[]) => Promise<Answer>,
): Promise<Answer> {
  checkLimit("inputBytes", options.maxBytes ?? 0, phrase`${option("maxBytes")}`, "ask for less");
  return withRepository(options, async (repo) => {
    const origin = options.typed ? repo : { ...repo, prefix: "" };
    const paths = (options.paths ?? []).map((path) => fromRoot(origin, path));
    const open = await openReview(await readWorkspace(repo, options), { starts: true });
    return answer(await onCommit(open, options.commit), paths);
  });
}

function guardsOf({ review, code }: OpenReview): Guards {
  return { id: review?.id ?? null, revision: review?.revision ?? 0, fingerprint: code.fingerprint };
}

function changedFiles(
  { code }: OpenReview,
  paths: string[],
  lines?: number,
): Promise<ChangedFile[]> {
  const context = lines && Math.min(lines, MOST_CONTEXT);
  if (paths.length === 0) return code.files({ context });
  return code.files({
    context,
    paths: code.changedPaths.filter((path) => isWithinAny(path, paths)),
  });
}

/** Those of the `wide` hunks that take in one of `chosen`. */
function around(chosen: ChangedFile[], wide: ChangedFile[]): ChangedFile[] {
  const changes = ({ lines }: Hunk) =>
    lines.filter(({ kind }) => kind !== "context").map((line) => `${line.old} ${line.new}`);
  return chosen.map((file) => {
    const wanted = new Set(file.hunks.flatMap(changes));
    const { hunks } = wide.find(({ path }) => path === file.path) ?? file;
    return { ...file, hunks: hunks.filter((it) => changes(it).some((line) => wanted.has(line))) };
  });
}

/** The notes with this many lines of code on each side. */
async function withContext({ code }: OpenReview, notes: NoteView[], lines: number | undefined) {
  if (lines === undefined) return notes;
  const places = notes.flatMap(({ anchor }) => anchor?.current ?? []);
  const read = (side: Side) =>
    code[side]?.read(places.flatMap((it) => (it.side === side ? it.path : [])));
  const contents = { old: await read("old"), new: await read("new") };
  return notes.map((note) => {
    const { anchor } = note;
    const { path = "", side = "new", start, end } = anchor?.current ?? {};
    const content = contents[side]?.get(path);
    if (!anchor || !content || !start || !end) return note;
    return { ...note, anchor: { ...anchor, code: excerptOf(content, start, end, lines) } };
  });
}

/** The summary, the commit messages and the verdicts, for the first page of an answer that no path narrows. */
async function readAbout(
  open: OpenReview,
  { paths, offset }: ManifestOptions,
): Promise<About | undefined> {
  if (paths?.length || offset) return undefined;
  const { repo, review, code, inCommit } = open;
  const [commits, verdicts, past] = await Promise.all([
    // One too many shows that some were left out.
    inCommit
      ? [inCommit.commit.view].map(({ id, message }) => ({ id, message }))
      : code.head && !code.missing
        ? commitMessages(repo, code.base, code.head, MOST_COMMITS + 1)
        : [],
    readVerdicts({ ...open, code: inCommit?.whole ?? code, inCommit: undefined }),
    countPastThreads(open),
  ]);
  return {
    title: review?.title ?? null,
    summary: review?.summary ?? null,
    commits,
    verdicts: verdicts.map(({ verdict, state, author, provenance, body }) => {
      return { verdict, state, author, provenance, body };
    }),
    ...(past.size > 0 && { pastThreads: [...past].map(([path, count]) => ({ path, count })) }),
  };
}

function isWithinPaths(note: NoteView, paths: string[]): boolean {
  if (paths.length === 0) return true;
  const place = lastPlace(note);
  return place !== null && isWithinAny(place.path, paths);
}

function isWithinAny(path: string, prefixes: string[]): boolean {
  return prefixes.some((prefix) => isWithin(path, prefix));
}

function withHunks(files: ChangedFile[], prefixes: readonly string[]): ChangedFile[] {
  if (prefixes.length === 0) return files;
  const all = files.flatMap(({ hunks }) => hunks.map(({ fingerprint }) => fingerprint));
  const wanted = new Set(prefixes.map((prefix) => findHunk(all, prefix)));
  return files
    .map((file) => ({ ...file, hunks: file.hunks.filter((it) => wanted.has(it.fingerprint)) }))
    .filter(({ hunks }) => hunks.length > 0);
}

function findHunk(fingerprints: string[], prefix: string): string {
  const found = new Set(fingerprints.filter((it) => prefix && it.startsWith(prefix.toLowerCase())));
  const [first] = found;
  if (!first) throw notInChange(`the change has no hunk '${prefix}', or has none now`);
  if (found.size === 1) return first;
  throw new ReviewError(
    "location_ambiguous",
    `'${prefix}' is the start of ${found.size} hunks' fingerprints`,
    { hint: "give more of the fingerprint" },
  );
}

function notInChange(message: string): ReviewError {
  return new ReviewError("location_not_found", message, {
    hint: phrase`${action("context")} lists today's files and hunks`,
  });
}
