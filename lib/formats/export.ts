import type { Fields, Origin } from "../core/import/incoming.ts";
import type { Foreign } from "../core/review/event.ts";
import type { VerdictView } from "../core/review/verdicts.ts";
import type { NoteView, ReviewView } from "../core/review/view.ts";
import { plural, shortId } from "../core/text/wording.ts";

/** The field in which an export says where it came from. */
export const ORIGIN_FIELD = "git_review_origin";

const LISTED = 5;

/** What every writer is given. */
export interface Outgoing {
  review: ReviewView;
  notes: NoteView[];
  verdicts: VerdictView[];
  origin: Origin;
  /** The files of the change. Null if this clone lacks the code. */
  changedPaths: readonly string[] | null;
  losses: Losses;
}

/** What a format could not carry, as one sentence for each kind of loss. */
export class Losses {
  readonly #notes = new Map<string, string[]>();
  readonly #others: string[] = [];

  /** @param what follows "left out" or the like, with `%` for the number of notes */
  of({ id }: { id: string }, what: string): void {
    const ids = this.#notes.get(what);
    if (ids) ids.push(id);
    else this.#notes.set(what, [id]);
  }

  add(sentence: string): void {
    this.#others.push(sentence);
  }

  get sentences(): string[] {
    const ofNotes = [...this.#notes].map(([what, ids]) => {
      const some = ids.slice(0, LISTED).map(shortId).join(", ");
      return `${what.replace("%", plural(ids.length, "note"))} (${some}${ids.length > LISTED ? ", …" : ""})`;
    });
    return [...ofNotes, ...this.#others];
  }
}

/** The fields that something brought from this format, to be given back to it. */
export function fieldsFrom(format: string, { foreign }: { foreign?: Foreign | undefined }): Fields {
  return (foreign?.format === format && foreign.fields) || {};
}

/** The fields that are not among `known`. */
export function otherFields(fields: Fields, known: object): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !Object.hasOwn(known, name)));
}

/** Reports the reasons of decisions as lost, for a format that keeps only a note's status. */
export function reportLostReasons(note: NoteView, losses: Losses): void {
  if (note.events.some(({ type, body, proposal }) => proposal || (type !== "edit" && body)))
    losses.of(note, "left out the proposals and the reasons for decisions on %");
}
