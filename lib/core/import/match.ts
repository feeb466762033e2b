import type { Place } from "../anchor/anchor.ts";
import { digestOf } from "../digest.ts";
import type { Author } from "../review/event.ts";
import type { Note, Reply } from "../review/review.ts";
import type { NoteView } from "../review/view.ts";
import { plainText } from "../text/wording.ts";
import { textsOf } from "./history.ts";
import type { Incoming, IncomingComment, IncomingThread } from "./incoming.ts";
import { keyOf, Matcher } from "./matcher.ts";

/** Gives out keys for new notes or replies: the same ones in every clone, and none that is in use. */
export function keyMaker(prefix: string, existing: readonly Pick<Reply, "key">[]) {
  const taken = new Set(existing.map(({ key }) => key));
  const counts = new Map<string, number>();
  return (...identity: unknown[]): string => {
    const stem = `${prefix}:${digestOf(...identity).slice(0, 16)}`;
    let count = counts.get(stem) ?? 0;
    while (taken.has(`${stem}-${count}`)) count++;
    counts.set(stem, count + 1);
    return `${stem}-${count}`;
  };
}

/** The id that each note goes by in a format: the one it came with, unless another note has that too. */
export function foreignIds(notes: readonly NoteView[], format: string): Map<NoteView, string> {
  const taken = new Set(notes.map(({ id }) => id));
  return new Map(
    notes.map((note) => {
      const own = note.foreign?.format === format ? note.foreign.id : null;
      const id = own && !taken.has(own) ? own : note.id;
      taken.add(id);
      return [note, id];
    }),
  );
}

/**
 * Finds the note that each thread already is. Two files may both call their first comment `c1`, so
 * another tool's id counts only with more evidence, and never if both the author and the text differ.
 * @param exported the notes of the export that the file is a copy of, by id
 * @param importer stands in where the file names no author
 */
export function matchThreads(
  { format, threads, reword, origin }: Incoming,
  notes: readonly NoteView[],
  placeOf: (thread: IncomingThread) => Place | null,
  exported: ReadonlyMap<string, Note>,
  importer: Author,
): Map<IncomingThread, NoteView> {
  const spot = (place: Place | null) => keyOf(place?.path, place?.side, place?.start);
  const spots = ({ anchor }: NoteView) =>
    (anchor ? [anchor.origin, anchor.current ?? anchor.origin] : [null]).map(spot);
  const idOf = ({ foreign }: NoteView) => (foreign?.format === format ? foreign.id : null);
  const withId = (id: string | null, keys: string[]) =>
    id === null ? [] : keys.map((key) => keyOf(id, key));
  const text = ({ body }: IncomingThread) => plainText(body);
  const texts = (note: NoteView) => [
    ...textsOf(note),
    ...(reword ? [plainText(reword(note))] : []),
  ];
  const hasAuthor = ({ author }: IncomingThread, note: NoteView) =>
    (!author && exported.has(note.id)) || isSamePerson(author ?? importer, note.author);
  return new Matcher(threads, notes)
    .by(
      ({ id }) => id,
      ({ id }) => id,
    )
    .by(
      (thread) => withId(thread.id, [text(thread)]),
      (note) => withId(idOf(note), textsOf(note)),
      (thread, note) =>
        !thread.author || hasAuthor(thread, note) || spots(note).includes(spot(placeOf(thread))),
    )
    .by(
      (thread) => withId(thread.id, [spot(placeOf(thread))]),
      (note) => withId(idOf(note), spots(note)),
      hasAuthor,
    )
    .by(
      // A file that has lost its origin only seems to be an export, until its times agree too.
      ({ id, at }) => withId(id, [origin ? "" : (at ?? "")]),
      (note) => withId(idOf(note), [origin ? "" : note.createdAt]),
      (thread, note) => exported.has(note.id) && hasAuthor(thread, note),
    )
    .by(
      (thread) => keyOf(thread.id !== null, text(thread), spot(placeOf(thread))),
      (note) => {
        // Two comments with ids of their own are two, however alike.
        const mayHaveId = idOf(note) === null ? [false, true] : [false];
        const places = reword ? [...spots(note), spot(withoutLine(note)), spot(null)] : spots(note);
        return mayHaveId.flatMap((has) =>
          texts(note).flatMap((body) => places.map((at) => keyOf(has, body, at))),
        );
      },
    ).pairs;
}

function isSamePerson(a: Author, b: Author): boolean {
  return a.email && b.email ? a.email.toLowerCase() === b.email.toLowerCase() : a.name === b.name;
}

/** Where a note comes back from a format that knows only the new side: on its file, if it has no line there. */
function withoutLine({ anchor }: NoteView): Place | null {
  if (!anchor || anchor.current?.side === "new") return anchor?.current ?? null;
  return { path: (anchor.current ?? anchor.origin).path, side: "new", start: null, end: null };
}

/**
 * Finds the reply that each incoming one already is. Few have ids, so one is known by its text, or if that
 * was edited, by its author and time.
 */
export function matchReplies(
  replies: readonly IncomingComment[],
  note: Note,
): Map<IncomingComment, Reply> {
  const second = (time: string) => Math.floor(Date.parse(time) / 1000);
  return new Matcher(replies, note.replies)
    .by(
      ({ id }) => id,
      ({ foreign }) => foreign?.id,
    )
    .by(
      ({ id, body, at }) => (id === null && at ? keyOf(plainText(body), second(at)) : null),
      (reply) => textsOf(note, reply).map((body) => keyOf(body, second(reply.createdAt))),
    )
    .by(
      ({ id, body }) => (id === null ? plainText(body) : null),
      (reply) => textsOf(note, reply),
    )
    .by(
      ({ id, author, at }) => (id === null && author && at ? keyOf(author.name, second(at)) : null),
      ({ author, createdAt }) => keyOf(author.name, second(createdAt)),
    ).pairs;
}
