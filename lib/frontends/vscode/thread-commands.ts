// What the buttons of a thread do. A command that fails throws, as the editor then leaves its text in the box.
import {
  CancellationError,
  type CommentReply,
  type CommentThread,
  Range,
  type TextDocument,
  window,
  workspace,
  WorkspaceEdit,
} from "vscode";
import type { Target } from "../../core/review/draft.ts";
import type { Decision, Severity } from "../../core/review/event.ts";
import type { Selection } from "../lsp/client/protocol.ts";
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

export function threadCommands({ server, reviews, threads }: Parts) {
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

  const select = async (document: TextDocument, range: Range | undefined) => {
    const found = await threads.locate(document.uri);
    if (!found) throw new Error("This file is in no review.");
    const lines = range ? linesOf(range) : null;
    const selection: Selection = { ...found, lines, shown: document.getText() };
    return { root: found.root, selection };
  };

  const addNote = async ({ thread, text }: CommentReply, severity: Severity = "note") => {
    // The editor has just set the range to where the box is now.
    const document = await workspace.openTextDocument(thread.uri);
    // A drag in the gutter ends at the start of its last line, which is part of the note.
    const range = thread.range?.with({ end: thread.range.end.with({ character: 1 }) });
    const { root, selection } = await select(document, range);
    await write(root, server.request("addNote", { root, on: selection, text, severity }));
    thread.dispose();
  };

  /** From the thread's title it has no text. From its box, the text is the reason. */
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

    discardNote: ({ thread }: CommentReply) => thread.dispose(),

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
      const { root, selection } = await select(chosen.document, chosen.selection);
      if (root !== thread.review.root) throw new Error("Those lines are in another repository.");
      const moved = { ...within(thread), note: thread.shown.id, to: selection };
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
