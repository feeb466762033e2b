import type { Anchor } from "../../core/anchor/anchor.ts";
import { type Fault, ReviewError } from "../../core/error.ts";
import { LocationFault } from "../../core/review/choose-lines.ts";
import { commentId, keyedId } from "../../core/review/ids.ts";
import { checkBody, checkSuggestion, type NoteInput } from "../../core/review/note-input.ts";
import { wholeLineSuggestion } from "../../core/review/quoted-suggestion.ts";
import type { Note } from "../../core/review/review.ts";
import { defaultKind } from "../../core/review/suggestion.ts";
import {
  currentText,
  type NotesWritten,
  type PlacePreview,
  placePreview,
} from "../../core/review/view.ts";
import type { NotedCommit } from "../../core/series/commit.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { type Locate, locator } from "../place/create-anchor.ts";
import { placeNotes } from "../place/place.ts";
import type { Transaction } from "./transaction.ts";

/**
 * Adds a note for each input, or lists the faults of all.
 * @param inputs null for one that was already found faulty
 * @param target the review on the code that their lines count in, if that is not its own
 * @param record for notes on a commit, the fields that say so
 */
export async function planNotes(
  transaction: Transaction,
  inputs: readonly (NoteInput | null)[],
  target: ReviewOnCode = transaction.open,
  record?: (anchor?: Anchor, suggestion?: string) => { anchor?: Anchor; commit: NotedCommit },
) {
  const { id: review } = transaction.open;
  const earlier = inputs.some((input) => input?.key) ? (transaction.open.review?.notes ?? []) : [];
  const ids = new Set(earlier.map(({ id }) => id));
  // A note that is there already needs no place, so a second run succeeds though its code has gone.
  const existing = ({ key }: NoteInput) =>
    key && ids.has(keyedId(review, key)) ? keyedId(review, key) : null;
  const fresh = inputs.flatMap((input) => (input && !existing(input) ? input : []));
  transaction.checkRoomFor(new Set(fresh.map((input) => input.key ?? input)).size);
  const locate = await locator(target, fresh);
  const added: NotesWritten["notes"] = [];
  const faults: Fault[] = [];
  const repeated = new Set(inputs.map((it) => it && existing(it)));
  const placeById = await placesNow(
    transaction,
    earlier.filter(({ id }) => repeated.has(id)),
  );
  inputs.forEach((input, index) => {
    const known = input && existing(input);
    if (known) added.push({ id: known, changed: false });
    if (!input || known) return;
    const newEvent = noteEvent(input, locate, (field, error) =>
      faults.push({ path: `notes[${index}].${field}`, error }),
    );
    if (faults.length > 0) return;
    const { anchor, suggestion } = newEvent;
    const stored = record
      ? { ...newEvent, anchor: undefined, ...record(anchor, suggestion) }
      : newEvent;
    const id = commentId(review, { id: transaction.append(stored), key: newEvent.key });
    ids.add(id);
    if (newEvent.anchor) placeById.set(id, placePreview(newEvent.anchor));
    added.push({ id, changed: true });
  });
  return { added, places: added.map(({ id }) => placeById.get(id) ?? null), faults };
}

/** Where those of the notes are that still have a place, by id. */
async function placesNow(
  { open }: Transaction,
  notes: readonly Note[],
): Promise<Map<string, PlacePreview>> {
  const views = await placeNotes(open, notes);
  return new Map(
    views.flatMap(({ id, anchor }) =>
      anchor?.current ? [[id, placePreview({ ...anchor.current, text: currentText(anchor) })]] : [],
    ),
  );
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
  const anchor = checked("path", () => locate(input));
  checked("body", () => checkBody(input.body));
  const suggestion =
    anchor === undefined ? undefined : checked("suggestion", () => suggestionFor(anchor, input));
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

function suggestionFor(anchor: Anchor | null, { suggestion, quote }: NoteInput) {
  if (typeof suggestion !== "string") return undefined;
  checkSuggestion(suggestion, anchor);
  return quote && anchor?.text ? wholeLineSuggestion(anchor.text, quote, suggestion) : suggestion;
}
