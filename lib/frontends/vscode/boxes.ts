import { type TextDocument, type Uri, window, workspace } from "vscode";
import { OURS } from "./manifest.ts";

interface Box {
  text: string;
  /** The documents that were on the screen when it was last typed in. It is in one of them. */
  near: Set<string>;
  /** For a new note: the texts of those documents when it was opened, which its lines count in. */
  opened: Map<string, string> | null;
}

/**
 * The text boxes of our threads. The API tells of one only when it is sent, and then with the lines that it
 * was opened on, however far typing has moved it. But each is a document too, and so can be watched.
 */
export class Boxes {
  /** By the editor's own id of the thread, the last typed in last. */
  readonly #boxes = new Map<string, Box>();
  readonly #onEmptied: () => void;

  constructor(onEmptied: () => void) {
    this.#onEmptied = onEmptied;
    workspace.onDidOpenTextDocument((document) => this.#see(document));
    workspace.onDidChangeTextDocument(({ document }) => this.#see(document));
  }

  /** Whether a reply may be half typed in this document. */
  hasReplyIn(uri: Uri): boolean {
    const boxes = [...this.#boxes.values()];
    return boxes.some(({ text, near, opened }) => !opened && text && near.has(uri.toString()));
  }

  /** The text that a document had when the box with this note was opened in it. */
  textWhenOpened(uri: Uri, note: string): string | undefined {
    const plain = (text: string) => text.replaceAll("\r\n", "\n");
    return [...this.#boxes.values()]
      .findLast(({ text, opened }) => plain(text) === plain(note) && opened?.has(uri.toString()))
      ?.opened?.get(uri.toString());
  }

  #see(document: TextDocument): void {
    const { scheme, authority, path } = document.uri;
    const id = /"commentThreadId":"([^"]*)"/.exec(path)?.[1];
    if (scheme !== "comment" || authority !== OURS || id === undefined) return;
    const shown = window.visibleTextEditors
      .map((editor) => editor.document)
      .filter(({ uri }) => uri.scheme !== "comment");
    const known = this.#boxes.get(id);
    // A reply's box has its thread's id in its name too, and a new note's has a number.
    const isReply = path.includes(`${id}.md?`);
    const texts = () => new Map(shown.map((it) => [it.uri.toString(), it.getText()]));
    const text = document.getText();
    this.#boxes.delete(id);
    this.#boxes.set(id, {
      text,
      near: new Set(shown.map(({ uri }) => uri.toString())),
      opened: isReply ? null : (known?.opened ?? texts()),
    });
    if (known?.text && !text) this.#onEmptied();
  }
}
