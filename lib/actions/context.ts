import type { ChangedFile } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { isWithin } from "../core/path.ts";
import { findNote } from "../core/review/find-note.ts";
import { lastPlace, type NoteView } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { openReview, requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { warnOfMissingCode } from "../engine/open/view.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { fromRoot } from "../engine/typed-path.ts";
import { type Budget, type Guards, withinBudget } from "../formats/context/budget.ts";
import { codeAnswer, type CodeContext } from "../formats/context/code.ts";
import { type Manifest, manifestAnswer } from "../formats/context/manifest.ts";
import { type ThreadContext, threadsAnswer } from "../formats/context/threads.ts";
import { withRepository } from "../io/git/repository.ts";
import {
  Amount,
  checkOptions,
  Count,
  Flag,
  type OptionSchemas,
  READ_OPTIONS,
  Texts,
} from "./arguments.ts";

export interface ManifestOptions extends ReadOptions, Budget {
  /** Only these files and folders, relative to the repository's root. */
  paths?: readonly string[] | undefined;
  /** Takes `paths` as typed in `cwd` instead. */
  typed?: boolean | undefined;
}

const MANIFEST_OPTIONS: OptionSchemas<ManifestOptions> = {
  ...READ_OPTIONS,
  maxBytes: Amount,
  offset: Count,
  paths: Texts,
  typed: Flag,
};

export interface CodeOptions extends ManifestOptions {
  maxBytes: number;
  /** Only the hunks whose fingerprints start so. */
  hunks?: readonly string[] | undefined;
}

export interface ThreadOptions extends ManifestOptions {
  maxBytes: number;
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
    const wanted = notes.filter((note) => isAbout(note, paths));
    return withinBudget(manifestAnswer(heading, files, wanted), options);
  });
}

/** The change, or some of its files or hunks, with the line numbers of both sides. */
export async function readCode(options: CodeOptions): Promise<CodeContext> {
  options = checkOptions({ ...MANIFEST_OPTIONS, hunks: Texts }, options);
  return readContext(options, async (open, paths) => {
    const { changedPaths, missing } = open.code;
    const unchanged = paths.find((path) => !changedPaths.some((it) => isWithin(it, path)));
    if (unchanged && !missing) throw notInChange(`the change does not touch ${unchanged}`);
    const files = withHunks(await changedFiles(open, paths), options.hunks ?? []);
    return withinBudget(codeAnswer(guardsOf(open), files), options);
  });
}

/** The work to do: the open threads, each with its replies and its code where that is now. */
export async function readThreads(options: ThreadOptions): Promise<ThreadContext> {
  options = checkOptions({ ...MANIFEST_OPTIONS, notes: Texts }, options);
  return readContext(options, async (open, paths) => {
    const all = open.review?.notes ?? [];
    if (open.review) warnOfMissingCode(open, options);
    const asked = options.notes?.length
      ? options.notes.map((prefix) => findNote(requireReview(open), prefix))
      : all.filter(({ status }) => status === "open");
    const placed = (await placeNotes(open, asked)).filter((note) => isAbout(note, paths));
    const byId = new Map(placed.map((note) => [note.id, note]));
    const rows = all.map(({ id }) => byId.get(id) ?? null);
    return withinBudget(threadsAnswer(guardsOf(open), rows), options);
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
    return answer(await openReview(await readWorkspace(repo, options), { starts: true }), paths);
  });
}

function guardsOf({ review, code }: OpenReview): Guards {
  return { id: review?.id ?? null, revision: review?.revision ?? 0, fingerprint: code.fingerprint };
}

function changedFiles({ code }: OpenReview, paths: string[]): Promise<ChangedFile[]> {
  if (paths.length === 0) return code.files();
  return code.files({ paths: code.changedPaths.filter((path) => isWithinAny(path, paths)) });
}

function isAbout(note: NoteView, paths: string[]): boolean {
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
