import {
  commands,
  comments,
  type CommentThread,
  CommentThreadCollapsibleState,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Document, Lines } from "../lsp/client/protocol.ts";
import { uriOf, virtualAt } from "./addresses.ts";
import { Boxes } from "./boxes.ts";
import { OURS } from "./manifest.ts";
import { overviewOf } from "./overview.ts";
import type { Review, Reviews } from "./reviews.ts";
import type { Server } from "./server.ts";
import { Thread } from "./thread.ts";

/** Shows the threads of all reviews in the editors and the Comments panel, and puts the plus in the gutter. */
export class Threads {
  readonly #boxes = new Boxes(() => this.draw());
  readonly #controller = comments.createCommentController(OURS, "git review");
  readonly #server: Server;
  readonly #reviews: Reviews;
  /** By id and document, as the editor cannot move a thread to another. */
  readonly #threads = new Map<string, Thread>();
  #roots = "";

  constructor(server: Server, reviews: Reviews) {
    this.#server = server;
    this.#reviews = reviews;
    this.#controller.options = { prompt: "Reply…", placeHolder: "Markdown" };
    reviews.onDidChange(() => this.draw());
    window.onDidChangeActiveTextEditor(() => this.draw());
    // Our own documents are loaded again some time after their threads have moved.
    workspace.onDidChangeTextDocument(
      ({ document }) => document.uri.scheme === OURS && this.draw(),
    );
  }

  dispose(): void {
    this.#controller.dispose();
  }

  of(native: CommentThread): Thread | undefined {
    return [...this.#threads.values()].find((thread) => thread.native === native);
  }

  /** The work tree and the document that a note in this editor would be on. Null where there can be none. */
  async locate(uri: Uri): Promise<{ root: string; document: Document } | null> {
    const { root, document } = virtualAt(uri) ?? {};
    if (root && document) return this.#reviews.get(root) ? { root, document } : null;
    const onDisk = { kind: "new", uri: uri.toString() } as const;
    const isOurs = ({ root }: Review) => onDisk.uri.startsWith(`${Uri.parse(root).toString()}/`);
    if (
      uri.scheme !== "file" ||
      !(workspace.getWorkspaceFolder(uri) || this.#reviews.all.some(isOurs))
    )
      return null;
    const found = await this.#server.request("locate", onDisk);
    return found && { root: found.root, document: onDisk };
  }

  /** Opens the box of a new note on these lines, or with null on the whole document. */
  async openBox(uri: Uri, lines: Lines | null): Promise<void> {
    const isTaken = [...this.#threads.values()].some(
      ({ native }) =>
        native.uri.toString() === uri.toString() &&
        native.range?.end.line === (lines?.end ?? 0) - 1,
    );
    if (isTaken) {
      // The editor's own command, which also gives a box the focus, would only fold the thread there.
      const box = this.#controller.createCommentThread(uri, rangeOf(lines), []);
      box.collapsibleState = CommentThreadCollapsibleState.Expanded;
      return;
    }
    const range = lines && { startLineNumber: lines.start, endLineNumber: lines.end, endColumn: 1 };
    await commands.executeCommand("workbench.action.addComment", { range, fileComment: !range });
  }

  draw(): void {
    const versions = new Map(workspace.textDocuments.map((it) => [it.uri.toString(), it.version]));
    const gone = new Map(this.#threads);
    for (const review of this.#reviews.all) {
      if (!review.review) continue;
      const at = { root: review.root, ...review.review };
      const { lineOf } = overviewOf(review);
      for (const shown of review.threads) {
        const uri = uriOf(review.root, shown.document);
        const key = `${at.id} ${shown.id} ${uri.toString()}`;
        const line = lineOf.get(shown.id);
        const range = rangeOf(line ? { start: line, end: line } : shown.lines);
        const thread =
          this.#threads.get(key) ?? new Thread(this.#controller, { uri, range }, shown, at);
        this.#threads.set(key, thread);
        gone.delete(key);
        thread.update(shown, at);
        // The editor moves a thread by taking it off the page, and its box would lose the keyboard.
        if (!this.#boxes.hasFocusIn(uri)) thread.place(range, versions.get(uri.toString()));
      }
    }
    for (const [key, thread] of gone) {
      if (thread.isEdited || this.#boxes.hasReplyIn(thread.native.uri)) thread.markGone();
      else if (this.#threads.delete(key)) thread.native.dispose();
    }
    this.#offerPlus();
  }

  /** The editor asks again where the plus goes each time that it gets a provider. */
  #offerPlus(): void {
    const roots = JSON.stringify(this.#reviews.all.map(({ root }) => root));
    if (roots === this.#roots) return;
    this.#roots = roots;
    this.#controller.commentingRangeProvider = {
      provideCommentingRanges: async ({ uri, lineCount }: TextDocument) => {
        const found = await this.locate(uri).catch(() => null);
        const ranges = found ? [new Range(0, 0, lineCount - 1, 0)] : [];
        return { ranges, enableFileComments: found !== null };
      },
    };
  }
}

/** The editor cuts a column down to its line's length. */
const END_OF_LINE = 2 ** 30;

/** A thread without lines is at the top. The API could not take away a range that it once had. */
function rangeOf(lines: Lines | null): Range {
  if (!lines) return new Range(0, 0, 0, 0);
  return new Range(lines.start - 1, 0, lines.end - 1, lines.end > lines.start ? END_OF_LINE : 0);
}
