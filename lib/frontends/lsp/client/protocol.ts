// What `git review lsp` tells an editor that draws threads itself, beyond what LSP can say. The server
// words and places everything, so that a client holds no rule.
import type { TextEdit } from "vscode-languageserver";
import * as z from "zod/mini";
import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { RepositoryPath } from "../../../core/path.ts";
import { Draft, Seen } from "../../../core/review/draft.ts";
import { type Decision, Id, Severity } from "../../../core/review/event.ts";

/** Lines from 1, both ends included. */
const Lines = z.object({ start: z.int().check(z.minimum(1)), end: z.int() });
export type Lines = z.infer<typeof Lines>;

/** A file of the work tree, a file as the review's base has it, or the text about the whole review. */
export const Document = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("new"), uri: z.string() }),
  z.object({ kind: z.literal("old"), path: RepositoryPath }),
  z.object({ kind: z.literal("overview") }),
]);
export type Document = z.infer<typeof Document>;

export interface FileOutline {
  path: string;
  /** Where it is in the work tree, or would be. */
  uri: string;
  oldPath: string | null;
  status: ChangedFile["status"];
  /** What its lines do not tell: "renamed", "binary". */
  facts: string[];
  /** False for what an editor cannot compare, such as a submodule. */
  comparable: boolean;
  mark: "viewed" | "changed" | "unread";
  /** The id of its content, to hand back with a mark. */
  blob: string | null;
}

/** A work tree's review, on the files as they are saved. */
export interface Outline {
  /** What to pass as `review` to stay with this one, whatever is checked out later. */
  name: string;
  /** The review that a note would go to, which may not exist yet. */
  id: string;
  /** What a sync would send: how many events, and "2 notes, 1 reply". */
  unsent: { count: number; label: string } | null;
  folder: string;
  title: string;
  summary: string | null;
  /** False where there is no review and no work to start one on, as on the default branch. */
  active: boolean;
  fingerprint: string | null;
  files: FileOutline[];
  /** "Reviewer approved", each in one line. */
  verdicts: string[];
  /** What a reader should know before trusting the rest: the code is lacking, or newer code exists. */
  cautions: string[];
}

/** A note, a reply or a decision. */
export interface ShownComment {
  id: string;
  speaker: string;
  label: string;
  at: string;
  /** With no HTML, no image, and no link but to the web. */
  markdown: string;
  /** The text to edit. Null if it cannot be edited. */
  text: string | null;
  withdrawable: boolean;
  /** Whether it has a suggestion that fits. */
  applicable: boolean;
}

export interface ShownThread {
  id: string;
  document: Document;
  /** Null for the whole document. */
  lines: Lines | null;
  /** The file that it is on, or was written on. */
  path: string | null;
  label: string;
  /** Its place and its first words, to stand for it where its code is not shown. */
  heading: string;
  /** Whether someone has yet to decide on it. */
  pending: boolean;
  decisions: Decision[];
  /** Whether it can be given other lines. */
  movable: boolean;
  /** What an edit of its note must hand back. */
  traits: Pick<Draft, "severity" | "kind">;
  comments: ShownComment[];
}

/** A review's threads, on the editor's text. */
export interface Threads {
  review: { id: string; revision: number } | null;
  threads: ShownThread[];
}

/** Lines that a reader chose, with the whole text that they were counted in. */
const Selection = z.object({ document: Document, lines: z.nullable(Lines), shown: z.string() });
export type Selection = z.infer<typeof Selection>;

/** The URI of a work tree. */
const root = z.string();
const ofReview = { root, review: z.string() };

/** Each request's parameters, by its name after `gitReview/`. */
export const PARAMETERS = {
  outline: z.object({ root }),
  threads: z.object({ root }),
  locate: z.object({ uri: z.string() }),
  oldFile: z.object({ root, path: RepositoryPath }),
  addNote: z.object({
    root,
    on: Selection,
    text: z.string(),
    severity: Severity,
    /** The outline's `id` when the lines were chosen. */
    begunIn: z.optional(z.string()),
  }),
  send: z.object({
    ...ofReview,
    draft: Draft,
    revision: z.optional(z.int()),
    fingerprint: z.optional(z.string()),
  }),
  withdraw: z.object({ ...ofReview, comment: Id }),
  move: z.object({ ...ofReview, note: Id, to: Selection }),
  suggestion: z.object({ uri: z.string(), comment: Id, shown: z.string() }),
  viewed: z.object({
    ...ofReview,
    path: RepositoryPath,
    seen: Seen,
    undo: z.boolean(),
  }),
  sync: z.object({ root }),
};

export type Request = keyof typeof PARAMETERS;
export type ParametersOf<Name extends Request> = z.infer<(typeof PARAMETERS)[Name]>;

export interface Results extends Record<Request, unknown> {
  outline: Outline;
  threads: Threads;
  /** The work tree that a file is in. */
  locate: { root: string } | null;
  oldFile: { base64: string } | null;
  addNote: { note: string | null };
  send: { proposal: boolean };
  /** What to tell the reader. */
  withdraw: string;
  move: null;
  /** The edit to make in the editor's text, where it can be undone. */
  suggestion: TextEdit;
  viewed: null;
  sync: string[];
}
