import { type TextDocument, type Uri, window, workspace } from "vscode";
import { OURS } from "./manifest.ts";

/** The text box that a document is, with the editor's id of its thread. Null for any other document. */
export function boxAt({ scheme, authority, path }: Uri) {
  const thread = /"commentThreadId":"([^"]*)"/.exec(path)?.[1];
  if (scheme !== "comment" || authority !== OURS || !thread) return null;
  // A reply's box has that id in its name too, where a new note's has a number.
  return { thread, isReply: path.includes(`${thread}.md?`) };
}

/** The reply boxes of our threads. The API tells of one only when it is sent, but each is a document too. */
export class Boxes {
  /** For each box with text, by the editor's id of its thread: the documents that it may be in. */
  readonly #typed = new Map<string, string[]>();
  readonly #onEmptied: () => void;

  constructor(onEmptied: () => void) {
    this.#onEmptied = onEmptied;
    workspace.onDidChangeTextDocument(({ document }) => this.#see(document));
  }

  /** Whether the keyboard may be in a box of this document. */
  hasFocusIn(uri: Uri): boolean {
    return (
      window.activeTextEditor?.document.uri.scheme === "comment" &&
      window.visibleTextEditors.some(({ document }) => document.uri.toString() === uri.toString())
    );
  }

  /** Whether a reply may be half typed in this document. */
  hasReplyIn(uri: Uri): boolean {
    return [...this.#typed.values()].flat().includes(uri.toString());
  }

  #see(document: TextDocument): void {
    const box = boxAt(document.uri);
    if (!box?.isReply) return;
    const shown = window.visibleTextEditors.map((editor) => editor.document.uri.toString());
    if (document.getText() !== "") this.#typed.set(box.thread, shown);
    else if (this.#typed.delete(box.thread)) this.#onEmptied();
  }
}
