import * as z from "zod/mini";
import { combineFaults, type Fault, ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { LocationFault } from "../core/review/choose-lines.ts";
import { Seen } from "../core/review/draft.ts";
import { usualBatch } from "../core/review/lenient-input.ts";
import { Batch, lenient, NoteInput } from "../core/review/note-input.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { commitName } from "../core/series/commit.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { notesPlaced } from "../engine/open/view.ts";
import type { Workspace } from "../engine/open/workspace.ts";
import type { CommitOptions, SeenOptions, WriteOptions } from "../engine/options.ts";
import { checkDiskLines, diskLineFaults } from "../engine/place/disk-lines.ts";
import { commitRecorder, openForNote } from "../engine/series/noted-commit.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import { planNotes } from "../engine/write/add-notes.ts";
import { checkGuards, checkSeen } from "../engine/write/guards.ts";
import { writeReview } from "../engine/write/write.ts";
import { examine, validate } from "../formats/text/validate.ts";
import {
  checkArgument,
  checkOptions,
  CommitOption,
  type OptionSchemas,
  WRITE_OPTIONS,
} from "./arguments.ts";

export interface AddOptions extends WriteOptions, SeenOptions, CommitOptions {
  /** `PATH`, `PATH:LINE` or `PATH:START-END`, relative to `cwd`, in place of the note's own fields. */
  location?: string | undefined;
}

export const ADD_OPTIONS: OptionSchemas<AddOptions> = {
  ...WRITE_OPTIONS,
  seen: Seen,
  location: z.string(),
  commit: CommitOption,
};

const GivenNote = lenient(NoteInput);

const ADDING = { starts: true, onUnsaved: true };

/** Writes notes on the code that the options mean. `plan` gets that code, and the way to add notes to it. */
async function writeNotes(
  options: AddOptions,
  plan: (
    target: OpenReview,
    add: (inputs: readonly (NoteInput | null)[]) => ReturnType<typeof planNotes>,
  ) => Promise<Pick<NotesWritten, "notes" | "places">>,
): Promise<NotesWritten> {
  let target: OpenReview;
  const open = async (workspace: Workspace) => {
    const opened = await openForNote(workspace, ADDING, options);
    target = opened.target;
    return opened.open;
  };
  // On a commit, the fingerprint that was read is that commit's.
  const guards = options.commit === undefined ? options : { ...options, fingerprint: undefined };
  const written = await writeReview(guards, { ...ADDING, open }, async (transaction) => {
    const { inCommit } = target;
    if (options.commit !== undefined && options.fingerprint !== inCommit?.whole.fingerprint)
      checkGuards(target, options);
    const record = await commitRecorder(target);
    const result = await plan(target, (inputs) => planNotes(transaction, inputs, target, record));
    return { ...result, commit: inCommit && commitName(inCommit.commit.view) };
  });
  return notesPlaced(written);
}

/** Adds one note, and starts the branch's review if need be. */
export async function addNote(note: NoteInput, options: AddOptions = {}): Promise<NotesWritten> {
  checkArgument("note", z.object({}), note);
  options = checkOptions(ADD_OPTIONS, options);
  return writeNotes(options, async (target, add) => {
    const typed =
      options.location === undefined
        ? {}
        : await locationFromRoot(target, options.location, note.side);
    const input = validate(GivenNote, { ...note, ...typed }, "the note");
    await checkSeen(target.code, input, options.seen);
    // A front end that shows the diff counts the stored lines.
    if (!options.seen) await checkDiskLines(target, input);
    const { added, places, faults } = await add([input]);
    if (faults[0]) throw faults[0].error;
    return { notes: added, places };
  });
}

/**
 * A batch with its notes unchecked. They are checked one by one, so that a fault in one does not hide the
 * others'.
 */
const BatchOutline = z.extend(Batch, { notes: z.array(z.unknown()) });

/** Adds all of the notes or none. The batch is checked here, so it may come straight from JSON. */
export async function addNotes(
  batch: Batch | readonly NoteInput[] | NoteInput,
  options: WriteOptions & CommitOptions = {},
): Promise<NotesWritten> {
  options = checkOptions({ ...WRITE_OPTIONS, commit: CommitOption }, options);
  const outline = validate(BatchOutline, usualBatch(batch), "the batch");
  checkLimit("notes", outline.notes.length, "the batch");
  const examined = outline.notes.map((note, index) => examine(GivenNote, note, ["notes", index]));
  const guards = {
    revision: oneGuard("revision", outline.revision, options.revision),
    fingerprint: oneGuard("fingerprint", outline.fingerprint, options.fingerprint),
  };
  return writeNotes({ ...options, ...guards }, async (target, add) => {
    const inputs = examined.map((it) => ("value" in it ? it.value : null));
    const offDisk = await diskLineFaults(target, inputs);
    const planned = await add(inputs.map((it, at) => (offDisk[at] ? null : it)));
    const faults = [
      ...examined.flatMap((it) => ("faults" in it ? it.faults : [])),
      ...offDisk.flatMap((error, at) =>
        error ? { path: `notes[${at}].${error.field}`, error } : [],
      ),
      ...planned.faults,
    ];
    if (faults.length > 0) throw batchError(faults);
    return { notes: planned.added, places: planned.places };
  });
}

/** Every fault is listed, but only this many with their candidates' code. */
const DETAILED_FAULTS = 20;

/**
 * One error for all faults of a batch. Each issue says what a single note's error would, so that all can
 * be mended in one go.
 */
function batchError(faults: Fault[]): ReviewError {
  const position = ({ path }: Fault) => Number(/\d+/.exec(path)?.[0]);
  const ordered = faults.toSorted((a, b) => position(a) - position(b));
  const { code, sentences } = combineFaults(ordered, "the batch");
  const issues = ordered.map(({ path, error }, index) => ({
    path,
    message: error.sentences.message,
    ...(error instanceof LocationFault && {
      code: error.code,
      ...(index < DETAILED_FAULTS && { hint: error.sentences.hint, candidates: error.candidates }),
    }),
  }));
  return new ReviewError(code, sentences.message, { hint: sentences.hint, issues });
}

function oneGuard<Value extends string | number>(
  name: string,
  inBatch?: Value,
  given?: Value,
): Value | undefined {
  if (inBatch === undefined || given === undefined || inBatch === given) return inBatch ?? given;
  throw new ReviewError(
    "revision_conflict",
    `the batch expects ${name} ${inBatch}, and the command ${given}`,
    { hint: "give it once" },
  );
}
