import * as z from "zod/mini";
import type { Place } from "../anchor/anchor.ts";
import type { ChangedFile } from "../changeset/changeset.ts";
import { type Author, Id, type Kind, type Provenance, type Severity } from "../review/event.ts";
import type { Note, Status } from "../review/review.ts";
import type { NoteView } from "../review/view.ts";

export type Fields = Record<string, unknown>;

/** A speaker as far as a file names one. Whoever imports it stands in for the rest. */
export interface NamedSpeaker {
  author?: Author | undefined;
  at?: string | undefined;
  provenance?: Provenance | undefined;
}

/** What a file can say of a note. What its format lacks is undefined, and changes nothing. */
export interface Said {
  body: string;
  suggestion?: string | null | undefined;
  severity?: Severity | undefined;
  kind?: Kind | undefined;
  status?: Status | undefined;
}

export interface IncomingComment extends NamedSpeaker {
  /** What the other tool knows it by. */
  id: string | null;
  /** Its latest text. */
  body: string;
  /** Each text that it has had, oldest first, if the file keeps them. */
  wordings?: (NamedSpeaker & { body: string })[] | undefined;
  /** The fields that this project does not know. A later file may change them. */
  fields?: Fields | undefined;
  /** What an export needs, besides, to give the comment back as it came. */
  kept?: Fields | undefined;
}

export interface IncomingThread extends IncomingComment, Said {
  /** Where it is in the file, for messages: `comments[3]`. */
  item: string;
  place: Place | null;
  /** The file itself says that the place is no longer good. */
  unplaced?: boolean | undefined;
  snippet?: string | undefined;
  /** Tells whether these are the lines that the comment was written on. */
  fits?: ((lines: string[]) => boolean) | undefined;
  /** How it came by its status, oldest first, if the file says. */
  decisions?: (NamedSpeaker & { status: Status; body?: string | undefined })[] | undefined;
  replies: IncomingComment[];
}

/** Which review an export was made from, and the latest events that it had seen. */
export const Origin = z.object({ review: z.string(), events: z.array(Id) });
export type Origin = z.infer<typeof Origin>;

/** What every reader makes of a file of comments. */
export interface Incoming {
  format: string;
  /** The diff that its lines count in, if it brings one. */
  patch?: { text: string; files: ChangedFile[] } | undefined;
  origin?: Origin | undefined;
  /** The revision of the review that its author had read. */
  revision?: number | undefined;
  title?: string | undefined;
  summary?: string | undefined;
  fields?: Fields | undefined;
  threads: IncomingThread[];
  /** A comment whose place is not there is a fault, rather than kept unplaced. */
  strict?: boolean | undefined;
  /** How a note reads after an export to this format, where that blurs it. */
  blur?: ((note: Note) => Partial<Said>) | undefined;
  /** The body that a note comes back with, from a format that has no ids to know it by. */
  reword?: ((note: NoteView) => string) | undefined;
  warnings: string[];
}
