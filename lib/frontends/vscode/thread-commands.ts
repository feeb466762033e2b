// What the buttons of a thread do. A command that fails throws, as the editor then leaves its text in the box.
import {
  CancellationError,
  type CommentReply,
  type CommentThread,
  Range,
  type Uri,
  window,
  workspace,
  WorkspaceEdit,
} from "vscode";
import type { Target } from "../../core/review/draft.ts";
import type { Decision, Severity } from "../../core/review/event.ts";
import { linesOf } from "../lsp/ranges.ts";
import type { ThreadCommand } from "./manifest.ts";
import { confirm, tell, tellFailure } from "./messages.ts";
import type { Parts } from "./parts.ts";
import type { Thread, ThreadComment } from "./thread.ts";

const SEVERITIES = Object.keys({
  note: 0,
  low: 0,
  medium: 0,
  high: 0,
  critical: 0,
} satisfies Record<Severity, 0>);

export function threadCommands({ server, reviews, threads, newNotes }: Parts) {
  const threadOf = (native: CommentThread): Thread => {
    const thread = threads.of(native);
    if (!thread) throw new Error("This thread is no longer in the review.");
    return thread;
  };
  const within = ({ review: { root, id } }: Thread) => ({ root, review: id });

  /** Reads the review again even after a refusal, as that is often about news. */
  const write = <Result>(root: string, written: Promise<Result>) =>
    written.finally(() => reviews.refresh(root));

  const send = (
    thread: Thread,
    target: Target,
    text: string,
    revision = thread.review.revision,
  ) => {
    const draft = { target, text, ...thread.shown.traits };
    return write(
      thread.review.root,
      server.request("send", { ...within(thread), draft, revision }),
    );
  };

  const locate = async (uri: Uri) => {
    const found = await threads.locate(uri);
    if (found) return found;
    throw new Error("This file is in no review.");
  };

  const addNote = async (note: CommentReply, severity: Severity = "note") => {
    const choice = newNotes.choiceOf(note);
    const { root, document } = await locate(note.thread.uri);
    const refusal = (reason: string) => {
      newNotes.askAgain(note);
      return new Error(
        `Not added: ${reason}. Select the lines that it is about, and add it again.`,
      );
    };
    if (!choice) throw refusal("the file has changed around this note");
    const { lines, shown } = choice;
    const begunIn = choice.reviews[root];
    if (begunIn === undefined) throw refusal("it was begun before the review was read");
    const asked = { root, begunIn, on: { document, lines, shown }, text: note.text, severity };
    await write(root, server.request("addNote", asked)).catch((failure: unknown) => {
      const { data } = failure as { data?: { code: string; message: string } };
      throw data?.code === "revision_conflict" ? refusal(data.message) : failure;
    });
    newNotes.close(note);
  };

  /** From its box, the text is the reason. The thread's title offers it only while the box is empty. */
  const decide = (decision: Decision) => (from: CommentReply | CommentThread) => {
    const [thread, text] =
      "text" in from ? [threadOf(from.thread), from.text] : [threadOf(from), ""];
    return send(thread, { type: "decide", note: thread.shown.id, decision }, text);
  };

  const closeEdit = (comment: ThreadComment) => {
    comment.thread.edit(comment, null);
    threads.draw();
  };

  return {
    addNote: (reply: CommentReply) => addNote(reply),

    async addNoteAs(reply: CommentReply) {
      const severity = await window.showQuickPick(SEVERITIES, { title: "Severity" });
      if (!severity) throw new CancellationError();
      await addNote(reply, severity as Severity);
    },

    discardNote: (note: CommentReply) => newNotes.close(note),

    reply({ thread: native, text }: CommentReply) {
      const thread = threadOf(native);
      return send(thread, { type: "reply", note: thread.shown.id }, text);
    },

    resolve: decide("resolve"),
    reopen: decide("reopen"),
    dismiss: decide("dismiss"),
    acceptRisk: decide("accept-risk"),

    async move(native: CommentThread) {
      const thread = threadOf(native);
      const chosen = [window.activeTextEditor, ...window.visibleTextEditors].find(
        (it) => it && it.document.uri.scheme !== "comment" && !it.selection.isEmpty,
      );
      if (!chosen)
        return tell("Select the lines that this thread is about, then click the pin again.");
      const [lines, shown] = [linesOf(chosen.selection), chosen.document.getText()];
      const { root, document } = await locate(chosen.document.uri);
      if (root !== thread.review.root) throw new Error("Those lines are in another repository.");
      const moved = { ...within(thread), note: thread.shown.id, to: { document, lines, shown } };
      await write(root, server.request("move", moved));
    },

    edit: (comment: ThreadComment) => comment.thread.edit(comment, comment.shown.text),

    cancelEdit: closeEdit,

    async saveEdit(comment: ThreadComment) {
      const { thread, body, shown, editedAt } = comment;
      const text = typeof body === "string" ? body : body.value;
      try {
        await send(
          thread,
          { type: "edit", note: thread.shown.id, comment: shown.id },
          text,
          editedAt,
        );
        closeEdit(comment);
      } catch (failure) {
        // The editor has closed this box without waiting for the answer.
        thread.editAgain(comment, text);
        throw failure;
      }
    },

    async withdraw({ thread, shown }: ThreadComment) {
      const detail =
        "It is erased if it has not left this clone. If it has, it is hidden, and stays in the history.";
      if (!(await confirm({ title: "Withdraw your comment?", detail, yes: "Withdraw" }))) return;
      const withdrawn = server.request("withdraw", { ...within(thread), comment: shown.id });
      tell(await write(thread.review.root, withdrawn));
    },

    async apply({ thread, shown }: ThreadComment) {
      const document = await workspace.openTextDocument(thread.native.uri);
      const { version } = document;
      const asked = { uri: document.uri.toString(), comment: shown.id, shown: document.getText() };
      const { range, newText } = await server.request("suggestion", asked);
      const { start, end } = range;
      const edit = new WorkspaceEdit();
      edit.replace(
        document.uri,
        new Range(start.line, start.character, end.line, end.character),
        newText,
      );
      if (document.version !== version || !(await workspace.applyEdit(edit)))
        throw new Error("The file has changed meanwhile; apply the suggestion again.");
      // The edit may yet be undone, so the thread is resolved only when the author says.
      const finish = async () => {
        if (!(await document.save()) && document.isDirty) return;
        const target = { type: "decide", note: thread.shown.id, decision: "resolve" } as const;
        await send(thread, target, "Applied the suggestion.");
      };
      window
        .showInformationMessage("The suggestion is applied.", "Save and Resolve")
        .then((choice) => choice && finish().catch(tellFailure));
    },
  } satisfies Record<ThreadCommand, (argument: never) => unknown>;
}
