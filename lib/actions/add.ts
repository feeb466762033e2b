import * as z from "zod/mini";
import { combineFaults, type Fault, ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { LocationFault } from "../core/review/choose-lines.ts";
import { commentId } from "../core/review/fold.ts";
import { keyedId } from "../core/review/ids.ts";
import { Batch, checkBody, checkSuggestion, NoteInput } from "../core/review/note-input.ts";
import { defaultKind } from "../core/review/suggestion.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { notesWritten } from "../engine/open/view.ts";
import type { WriteOptions } from "../engine/options.ts";
import { type Locate, locator } from "../engine/place/create-anchor.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import type { Transaction } from "../engine/write/transaction.ts";
import { writeReview } from "../engine/write/write.ts";
import { examine, validate } from "../formats/text/validate.ts";

export interface AddOptions extends WriteOptions {
  /** `PATH`, `PATH:LINE` or `PATH:START-END`, relative to `cwd`, in place of the note's own fields. */
  location?: string | undefined;
}

/** Adds one note, and starts the branch's review if need be. */
export async function addNote(note: NoteInput, options: AddOptions = {}): Promise<NotesWritten> {
  const written = await writeReview(options, { starts: true }, async (transaction) => {
    const typed =
      options.location === undefined
        ? {}
        : locationFromRoot(transaction.open.repo, options.location);
    const { added, faults } = await planNotes(transaction, [
      validate(NoteInput, { ...note, ...typed }, "the note"),
    ]);
    if (faults[0]) throw faults[0].error;
    return added;
  });
  return notesWritten(written);
}

/** Its notes are examined one by one, so that a fault in one does not hide those of the others. */
const BatchOutline = z.extend(Batch, { notes: z.array(z.unknown()) });

/** Adds all of the notes or none. The batch is checked here, so it may come straight from JSON. */
export async function addNotes(
  batch: Batch | readonly NoteInput[],
  options: WriteOptions = {},
): Promise<NotesWritten> {
  const outline = validate(
    BatchOutline,
    Array.isArray(batch) ? { notes: batch } : batch,
    "the batch",
  );
  checkLimit("notes", outline.notes.length, "the batch");
  const examined = outline.notes.map((note, index) => examine(NoteInput, note, ["notes", index]));
  const guards = {
    revision: oneGuard("revision", outline.revision, options.revision),
    fingerprint: oneGuard("fingerprint", outline.fingerprint, options.fingerprint),
  };
  const written = await writeReview(
    { ...options, ...guards },
    { starts: true },
    async (transaction) => {
      const planned = await planNotes(
        transaction,
        examined.map((it) => ("value" in it ? it.value : null)),
      );
      const faults = [
        ...examined.flatMap((it) => ("faults" in it ? it.faults : [])),
        ...planned.faults,
      ];
      if (faults.length > 0) throw batchError(faults);
      return planned.added;
    },
  );
  return notesWritten(written);
}

/** Every fault is listed, but only this many with their candidates' code. */
const DETAILED_FAULTS = 20;

/** Each issue says what a single note's error would, so that all can be mended in one go. */
function batchError(faults: Fault[]): ReviewError {
  const position = ({ path }: Fault) => Number(/\d+/.exec(path)?.[0]);
  const ordered = faults.toSorted((a, b) => position(a) - position(b));
  const { code, message, hint } = combineFaults(ordered, "the batch");
  const issues = ordered.map(({ path, error }, index) => ({
    path,
    message: error.message,
    ...(error instanceof LocationFault && {
      code: error.code,
      ...(index < DETAILED_FAULTS && { hint: error.hint, candidates: error.candidates }),
    }),
  }));
  return new ReviewError(code, message, { hint, issues });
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

/** Null stands for an input that was already found faulty. */
async function planNotes(transaction: Transaction, inputs: readonly (NoteInput | null)[]) {
  const { id: review } = transaction.open;
  const ids = new Set(transaction.open.review?.notes.map(({ id }) => id));
  // A note that is there already needs no place, so a second run succeeds though its code has gone.
  const existing = ({ key }: NoteInput) =>
    key && ids.has(keyedId(review, key)) ? keyedId(review, key) : null;
  const fresh = inputs.flatMap((input) => (input && !existing(input) ? input : []));
  transaction.checkRoomFor(new Set(fresh.map((input) => input.key ?? input)).size);
  const locate = await locator(transaction.open, fresh);
  const added: NotesWritten["notes"] = [];
  const faults: Fault[] = [];
  inputs.forEach((input, index) => {
    const known = input && existing(input);
    if (known) added.push({ id: known, changed: false });
    if (!input || known) return;
    const newEvent = noteEvent(input, locate, (field, error) =>
      faults.push({ path: `notes[${index}].${field}`, error }),
    );
    if (faults.length > 0) return;
    const id = commentId(review, { id: transaction.append(newEvent), key: newEvent.key });
    ids.add(id);
    added.push({ id, changed: true });
  });
  return { added, faults };
}

function noteEvent(
  input: NoteInput,
  locate: Locate,
  report: (field: string, error: ReviewError) => void,
) {
  const checked = <Value>(field: string, check: () => Value) => {
    try {
      return check();
    } catch (error) {
      if (!(error instanceof ReviewError)) throw error;
      report(error instanceof LocationFault ? error.field : field, error);
      return undefined;
    }
  };
  const suggestion = input.suggestion ?? undefined;
  const anchor = checked("path", () => locate(input));
  checked("body", () => checkBody(input.body));
  if (suggestion !== undefined && anchor !== undefined)
    checked("suggestion", () => checkSuggestion(suggestion, anchor));
  return {
    type: "note",
    key: input.key ?? undefined,
    body: input.body,
    severity: input.severity ?? "note",
    kind: input.kind ?? defaultKind(suggestion),
    suggestion,
    anchor: anchor ?? undefined,
  } as const;
}
