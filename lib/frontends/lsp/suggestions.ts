// A suggestion as an edit of the editor's own text, which it can undo.
import { type CodeAction, MessageType } from "vscode-languageserver";
import { decideNotes } from "../../actions/decide.ts";
import { splitLines } from "../../core/changeset/content.ts";
import { ReviewError } from "../../core/error.ts";
import { suggestingComment, suggestionsOf } from "../../core/review/suggestion.ts";
import type { NoteView } from "../../core/review/view.ts";
import { doneLabel } from "../../core/text/labels.ts";
import { shortId } from "../../core/text/wording.ts";
import { placeSuggestion } from "../../engine/rounds/apply.ts";
import { type Argument, commandFor } from "./commands.ts";
import { showsLines } from "./editor-text.ts";
import { describeFailure, type Session } from "./session.ts";
import { suggestionEdit } from "./suggestion-edit.ts";
import { threadName } from "./thread-text.ts";
import type { TreeFile } from "./work-trees.ts";

/** The action that applies an open thread's suggestion, if it has one that fits the editor's text. */
export function suggestionAction(
  session: Session,
  { tree, path }: TreeFile,
  note: NoteView,
): CodeAction | null {
  const [document, comment] = [tree.document(path), suggestingComment(note)];
  const [suggested, another] = comment ? suggestionsOf(comment) : [];
  if (!document || !comment || suggested === undefined || another !== undefined) return null;
  if (note.status !== "open") return null;
  const { uri, version } = document;
  const before = document.getText();
  try {
    const suggestion = placeSuggestion(note, comment, suggested);
    const replaced = suggestion.replaces.split("\n");
    if (!showsLines({ start: suggestion.start, lines: replaced }, splitLines(before))) return null;
    const edits = [suggestionEdit(suggestion, before)];
    const counted = (lines: string[]) => ({ lines, found: countIn(splitLines(before), lines) });
    const title = `Apply the suggestion in ${threadName(note)}`;
    return {
      title,
      edit: session.client.workspace?.workspaceEdit?.documentChanges
        ? { documentChanges: [{ textDocument: { uri: session.spelled(uri), version }, edits }] }
        : { changes: { [session.spelled(uri)]: edits } },
      command: commandFor(title, "applied", {
        uri,
        note: note.id,
        revision: note.revision,
        old: counted(replaced),
        new: counted(splitLines(suggested)),
      }),
    };
  } catch (failure) {
    if (failure instanceof ReviewError) return null;
    throw failure;
  }
}

/** Resolves a thread once its suggestion is saved. Until then the edit may be undone, or never reach the file. */
export class AppliedSuggestions {
  readonly #session: Session;
  /** By note. */
  readonly #unsaved = new Map<string, { file: TreeFile; applied: Argument<"applied"> }>();
  /** Those that were saved as something else. It is said once, as an editor may save by itself. */
  readonly #told = new WeakSet<Argument<"applied">>();

  constructor(session: Session) {
    this.#session = session;
    session.documents.onDidSave(({ document }) => this.#saved(document.uri, document.getText()));
    session.documents.onDidClose(({ document }) => this.#saved(document.uri, null));
  }

  resolveOnSave(file: TreeFile, applied: Argument<"applied">): void {
    this.#unsaved.set(applied.note, { file, applied });
    this.#session.tell(`saving the file resolves ${shortId(applied.note)}`);
  }

  /** @param text null if the file was closed instead */
  #saved(uri: string, text: string | null): void {
    for (const [note, { file, applied }] of this.#unsaved) {
      if (applied.uri !== uri) continue;
      const isSaved = text !== null && isApplied(splitLines(text), applied);
      if (isSaved || text === null) this.#unsaved.delete(note);
      if (isSaved) void this.#resolve(file, applied);
      else if (text !== null && !this.#told.has(applied)) {
        this.#told.add(applied);
        this.#session.tell(`${shortId(note)} stays open: what is saved is not its suggestion`);
      }
    }
  }

  async #resolve({ tree }: TreeFile, { note, revision }: Argument<"applied">): Promise<void> {
    const words = { body: "Applied the suggestion.", threadRevision: revision };
    try {
      const { notes } = await tree.write((it) =>
        decideNotes("resolve", [note], { ...it, ...words }),
      );
      this.#session.tell(
        doneLabel({ type: "resolve", proposal: notes[0]?.proposal }, shortId(note)),
      );
    } catch (failure) {
      const message = `the suggestion is saved, but not resolved: ${describeFailure(failure)}`;
      this.#session.tell(message, MessageType.Warning);
    }
  }
}

/** Whether the file has gained the suggested lines, or, if it had them, has lost those that they replace. */
function isApplied(file: readonly string[], applied: Argument<"applied">): boolean {
  const isGone = countIn(file, applied.old.lines) < applied.old.found;
  if (applied.new.lines.length === 0) return isGone;
  const found = countIn(file, applied.new.lines);
  return found > applied.new.found || (found > 0 && found === applied.new.found && isGone);
}

function countIn(file: readonly string[], lines: readonly string[]): number {
  return file.filter((_, first) => lines.every((line, at) => file[first + at] === line)).length;
}
