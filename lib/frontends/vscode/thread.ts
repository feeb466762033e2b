import {
  type Comment,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  CommentThreadState,
  type Location,
  MarkdownString,
  type Range,
} from "vscode";
import type { ShownComment, ShownThread, Threads } from "../lsp/client/protocol.ts";

/** The review that a thread is of, at the revision that is on the screen. */
export type ReviewAt = NonNullable<Threads["review"]> & { root: string };

/** A comment in the editor. It stays one object, as the editor would close the text box of a new one. */
export class ThreadComment implements Comment {
  readonly thread: Thread;
  shown: ShownComment;
  body: string | MarkdownString = "";
  mode = CommentMode.Preview;
  /** While it is edited: the revision at which its text was taken. */
  editedAt: number | undefined;

  constructor(thread: Thread, shown: ShownComment) {
    this.thread = thread;
    this.shown = shown;
  }

  get author() {
    return { name: this.shown.speaker };
  }

  get label(): string {
    return this.shown.label;
  }

  get timestamp(): Date {
    return new Date(this.shown.at);
  }

  get contextValue(): string {
    const { text, withdrawable, applicable } = this.shown;
    const can = { editable: text !== null, withdrawable, applicable };
    return Object.entries(can)
      .flatMap(([word, isSo]) => (isSo ? word : []))
      .join(" ");
  }
}

/** A thread of a review, and the editor's own that shows it. */
export class Thread {
  readonly native: CommentThread;
  shown: ShownThread;
  review: ReviewAt;
  #comments: ThreadComment[] = [];
  #drawn = "";
  #placed = "";

  constructor(controller: CommentController, at: Location, shown: ShownThread, review: ReviewAt) {
    // One that began empty would be taken for a new note, and open its box.
    this.#comments = shown.comments.map((it) => new ThreadComment(this, it));
    this.native = controller.createCommentThread(at.uri, at.range, this.#comments);
    this.shown = shown;
    this.review = review;
  }

  get isEdited(): boolean {
    return this.#comments.some(({ mode }) => mode === CommentMode.Editing);
  }

  /** Draws what has changed. It opens and folds only as the thread is reopened and settled. */
  update(shown: ShownThread, review: ReviewAt): void {
    const { native } = this;
    if (this.#drawn === "" || shown.pending !== this.shown.pending) {
      native.state = CommentThreadState[shown.pending ? "Unresolved" : "Resolved"];
      const isOpen = shown.pending || this.isEdited;
      native.collapsibleState = CommentThreadCollapsibleState[isOpen ? "Expanded" : "Collapsed"];
    }
    this.shown = shown;
    this.review = review;
    if (native.label !== shown.label) native.label = shown.label;
    const drawn = JSON.stringify([shown.decisions, shown.comments]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    native.contextValue = [...shown.decisions, ...(shown.movable ? ["movable"] : [])].join(" ");
    const known = new Map(this.#comments.map((it) => [it.shown.id, it]));
    const fresh = shown.comments.map((it) =>
      Object.assign(known.get(it.id) ?? new ThreadComment(this, it), { shown: it }),
    );
    const halfEdited = this.#comments.filter(
      (it) => it.mode === CommentMode.Editing && !fresh.includes(it),
    );
    this.#comments = [...fresh, ...halfEdited];
    this.#drawComments();
  }

  /** @param version of the document. Typing moves a thread without our knowing, so its lines are then set anew. */
  place(range: Range, version: number | undefined): void {
    const placed = JSON.stringify([range, version]);
    if (placed === this.#placed) return;
    this.#placed = placed;
    // The API passes on only a range that differs from its last.
    this.native.range = undefined;
    this.native.range = range;
  }

  /** Says that it is no longer here, and only waits for its text box. */
  markGone(): void {
    this.native.label = "Moved or gone; kept here until its text box is empty";
  }

  /** @param text to open its box with, or null to close it */
  edit(comment: ThreadComment, text: string | null): void {
    comment.mode = text === null ? CommentMode.Preview : CommentMode.Editing;
    comment.editedAt = text === null ? undefined : this.review.revision;
    if (text !== null) comment.body = text;
    this.#drawComments();
  }

  /** Opens a box again that the editor has closed by itself, which it does only for a new comment. */
  editAgain(comment: ThreadComment, text: string): void {
    const again = new ThreadComment(this, comment.shown);
    this.#comments = this.#comments.map((it) => (it === comment ? again : it));
    this.edit(again, text);
  }

  #drawComments(): void {
    for (const comment of this.#comments) {
      // As it is made here, it is trusted with neither commands nor HTML.
      if (comment.mode === CommentMode.Preview)
        comment.body = new MarkdownString(comment.shown.markdown);
    }
    this.native.comments = this.#comments;
  }
}
