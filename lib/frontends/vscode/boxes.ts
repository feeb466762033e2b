import { type TextDocument, type Uri, window, workspace } from "vscode";
import { OURS } from "./manifest.ts";

/** The reply boxes of our threads. The API tells of one only when it is sent, but each is a document too. */
export class Boxes {
  /** For each box with text, by the editor's id of its thread: the documents that it may be in. */
  readonly #typed = new Map<string, string[]>();
  readonly #onEmptied: () => void;

  constructor(onEmptied: () => void) {
    this.#onEmptied = onEmptied;
    workspace.onDidChangeTextDocument(({ document }) => this.#see(document));
  }

  /** Whether a reply may be half typed in this document. */
  hasReplyIn(uri: Uri): boolean {
    return [...this.#typed.values()].flat().includes(uri.toString());
  }

  #see(document: TextDocument): void {
    const { scheme, authority, path } = document.uri;
    const id = /"commentThreadId":"([^"]*)"/.exec(path)?.[1];
    // A reply's box has that id in its name too, where a new note's has a number.
    if (scheme !== "comment" || authority !== OURS || !id || !path.includes(`${id}.md?`)) return;
    const shown = window.visibleTextEditors.map((editor) => editor.document.uri.toString());
    if (document.getText() !== "") this.#typed.set(id, shown);
    else if (this.#typed.delete(id)) this.#onEmptied();
  }
}
