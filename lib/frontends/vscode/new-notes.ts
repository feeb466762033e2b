import {
  type CommentReply,
  type CommentThread,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  window,
  workspace,
} from "vscode";
import type { Lines } from "../lsp/client/protocol.ts";
import { linesOf } from "../lsp/ranges.ts";
import { boxAt } from "./boxes.ts";
import { lineBefore, type LineMove } from "./line-moves.ts";
import type { Reviews } from "./reviews.ts";

/** What the reader saw as they chose where a note goes. */
export interface Choice {
  lines: Lines | null;
  /** The text that the lines were counted in. */
  shown: string;
  /** The id of each work tree's review, by root. */
  reviews: Record<string, string | undefined>;
}

/** A document as it was when a box opened, and the edits since. */
interface Opened extends Omit<Choice, "lines"> {
  moves: LineMove[];
}

/** Remembers what each new note was begun on. The API tells of a box only when it is sent, but each is a document too. */
export class NewNotes {
  readonly #reviews: Reviews;
  /** By the editor's id of a box's thread, then by each document that it may be in. */
  readonly #opened = new Map<string, Map<string, Opened>>();
  /** The boxes that were refused, with the lines that have been selected since. */
  readonly #refused = new Map<CommentThread, Choice | null>();

  constructor(reviews: Reviews) {
    this.#reviews = reviews;
    workspace.onDidOpenTextDocument((document) => this.#open(document));
    workspace.onDidChangeTextDocument((change) => this.#change(change));
    workspace.onDidCloseTextDocument((document) => {
      // One with text only closes with its tab, and comes back.
      if (document.getText() === "") this.#opened.delete(boxAt(document.uri)?.thread ?? "");
    });
    window.onDidChangeTextEditorSelection((change) => this.#select(change));
  }

  /** Null if it cannot be known which lines were chosen. */
  choiceOf(note: CommentReply): Choice | null {
    const { uri, range } = note.thread;
    const chosenAgain = this.#refused.get(note.thread);
    if (chosenAgain) return { ...chosenAgain, lines: range ? chosenAgain.lines : null };
    const [choice = null, ...others] = this.#boxesOf(note).flatMap((id) => {
      const opened = this.#opened.get(id)?.get(uri.toString());
      if (!opened) return [];
      const { moves, ...seen } = opened;
      if (!range) return { ...seen, lines: null };
      // The editor follows the last line, and keeps the length.
      const last = lineBefore(moves, range.end.line);
      const first = (last ?? -1) - (range.end.line - range.start.line);
      return last === null || first < 0
        ? null
        : { ...seen, lines: { start: first + 1, end: last + 1 } };
    });
    return others.every((it) => JSON.stringify(it) === JSON.stringify(choice)) ? choice : null;
  }

  /** From now on, a selection in its document says where the note goes. */
  askAgain({ thread }: CommentReply): void {
    this.#refused.set(thread, null);
  }

  close(note: CommentReply): void {
    const [id, another] = this.#boxesOf(note);
    if (id && !another) this.#opened.delete(id);
    this.#refused.delete(note.thread);
    note.thread.dispose();
  }

  /** A box is known by its text, as the API has no id for a thread. */
  #boxesOf({ text }: CommentReply): string[] {
    return workspace.textDocuments.flatMap((document) => {
      const box = boxAt(document.uri);
      return box && !box.isReply && document.getText() === text ? box.thread : [];
    });
  }

  #seenIn(document: TextDocument) {
    const ids = this.#reviews.all.map(({ root, outline }) => [root, outline?.id] as const);
    return { shown: document.getText(), reviews: Object.fromEntries(ids) };
  }

  #openedIn({ uri }: TextDocument): Opened[] {
    return [...this.#opened.values()].flatMap((it) => it.get(uri.toString()) ?? []);
  }

  #open(document: TextDocument): void {
    // It has changed while it was closed, in ways that nobody told.
    for (const { shown, moves } of this.#openedIn(document)) {
      if (shown !== document.getText())
        moves.push({ first: 0, last: Infinity, breaks: Infinity, isSeen: false });
    }
    const box = boxAt(document.uri);
    if (!box || box.isReply || this.#opened.has(box.thread)) return;
    const documents = window.visibleTextEditors.map(({ document: it }): [string, Opened] => [
      it.uri.toString(),
      { ...this.#seenIn(it), moves: [] },
    ]);
    this.#opened.set(box.thread, new Map(documents));
  }

  #change({ document, contentChanges }: TextDocumentChangeEvent): void {
    const isSeen = window.visibleTextEditors.some((it) => it.document === document);
    for (const { moves } of this.#openedIn(document)) {
      for (const { range, text } of contentChanges) {
        const breaks = text.split("\n").length - 1;
        if (breaks > 0 || !range.isSingleLine)
          moves.push({ first: range.start.line, last: range.end.line, breaks, isSeen });
      }
    }
  }

  #select({
    textEditor: { document },
    selections: [selection],
    kind,
  }: TextEditorSelectionChangeEvent): void {
    // A reload moves a selection too, but with no kind.
    if (kind === undefined || !selection) return;
    const isChoice = !selection.isEmpty && kind !== TextEditorSelectionChangeKind.Command;
    for (const thread of this.#refused.keys()) {
      if (thread.uri.toString() !== document.uri.toString()) continue;
      this.#refused.set(
        thread,
        isChoice ? { ...this.#seenIn(document), lines: linesOf(selection) } : null,
      );
    }
  }
}
