import { pathToFileURL } from "node:url";
import { ShowDocumentRequest } from "vscode-languageserver";
import { splitLines } from "../../../core/changeset/content.ts";
import { digest } from "../../../core/digest.ts";
import { ReviewError } from "../../../core/error.ts";
import { targetTitle } from "../../../core/review/draft.ts";
import { asSuggestion, joinSuggestion } from "../../../core/review/suggestion.ts";
import { placeName, shortId } from "../../../core/text/wording.ts";
import { visibleLine } from "../../../formats/text/visible.ts";
import { checkNoteLines, currentReview, withinText } from "../note-lines.ts";
import { type Lines, rangeOf } from "../ranges.ts";
import type { Session } from "../session.ts";
import { PLAIN, threadText } from "../thread-text.ts";
import type { WorkTree } from "../work-tree.ts";
import type { TreeFile } from "../work-trees.ts";
import type { DraftFile, DraftFolder, DraftRecord } from "./folder.ts";
import { formOf } from "./form.ts";
import { DraftWatcher } from "./watcher.ts";

/** Notes and replies that are being typed. The protocol cannot ask for text, so each is a file that the editor opens. */
export class Drafts {
  readonly #session: Session;
  readonly #watchers = new Map<WorkTree, DraftWatcher>();

  constructor(session: Session) {
    this.#session = session;
    session.workTrees.onDidChange(({ tree, change }) => {
      if (change !== "closed") return void this.#watcherOf(tree);
      void this.#watchers.get(tree)?.close();
      this.#watchers.delete(tree);
    });
    session.beforeClose(() => Promise.all([...this.#watchers.values()].map((it) => it.close())));
  }

  /** @param suggests starts it with the lines in a suggestion's block */
  async beginNote(file: TreeFile, lines: Lines, suggests = false): Promise<void> {
    const { code, context, ...about } = await this.#aboutLines(file, lines);
    const form = formOf({ context, kind: suggests ? "suggestion" : "comment" });
    const block = joinSuggestion({ body: "", suggestion: asSuggestion(code) });
    this.#begin(file.tree, { ...about, form, ticks: 0 }, suggests ? `\n\n${block}` : "");
  }

  async beginReply(tree: WorkTree, id: string): Promise<void> {
    const { review, notes } = await tree.threads();
    const note = notes.find((it) => it.id === id);
    if (!review || !note)
      throw new ReviewError("note_not_found", `this branch's review has no note ${shortId(id)}`);
    const target = { type: "reply", note: id } as const;
    const title = targetTitle(target);
    const form = formOf({ context: `${title}\n\n${threadText(note, null, PLAIN)}` });
    this.#begin(tree, { review: review.id, target, title, form, ticks: 0 }, "");
  }

  /** The drafts of notes that could not be sent. */
  refusedNotes(tree: WorkTree): DraftFile[] {
    return this.#folderOf(tree)
      .all()
      .filter(
        ({ text, record: { target, ticks, sent } }) =>
          target.type === "note" && text !== "" && ticks > 0 && !sent,
      );
  }

  /** It becomes a new file that quotes the new lines, as an editor would not load a change to one that it has open. */
  async move(name: string, file: TreeFile, lines: Lines): Promise<void> {
    const { code: _, context, ...about } = await this.#aboutLines(file, lines);
    const draft = this.refusedNotes(file.tree).find((it) => it.name === name);
    if (!draft) throw new ReviewError("invalid_input", "that draft was sent or deleted");
    const folder = this.#folderOf(file.tree);
    const form = formOf({ context, kind: "comment", ...draft.fields() });
    const moved = folder.create({ ...about, form, ticks: 0 }, draft.text);
    folder.record(name, { ...draft.record, sent: digest(draft.text) });
    folder.remove(draft);
    this.#session.tell(`the draft is now on ${placeName(about.target)}, and not sent yet`);
    this.#show(file.tree, moved);
  }

  async #aboutLines(file: TreeFile, chosen: Lines) {
    const { tree, path } = file;
    const chosenIn = tree.textOf(path) ?? "";
    const all = splitLines(chosenIn);
    const lines = withinText(chosen, chosenIn);
    const review = await tree.run(async (options) => {
      await checkNoteLines(file, lines, options);
      return currentReview(options);
    });
    const target = { type: "note", path, ...lines, chosenIn } as const;
    const title = `Note on ${visibleLine(placeName(target))}`;
    const code = all.slice(lines.start - 1, lines.end);
    return {
      review,
      target,
      title,
      code,
      context: `${title}\n\n${PLAIN.code(code.join("\n"), "")}`,
    };
  }

  /** Opens the draft that there is for the same thread or lines, or else a new one. */
  #begin(tree: WorkTree, record: DraftRecord, text: string): void {
    const folder = this.#folderOf(tree);
    const isSame = ({ record: other }: DraftFile) =>
      !other.sent &&
      other.review === record.review &&
      other.title === record.title &&
      (record.target.type === "reply" || other.form === record.form);
    const begun = folder.all().find(isSame);
    // The same lines may have other neighbours by now.
    if (begun) folder.record(begun.name, { ...begun.record, target: record.target });
    this.#show(tree, begun?.file ?? folder.create(record, text));
  }

  /** Some editors open the file only once the command has been answered, so this is not waited for. */
  #show(tree: WorkTree, file: string): void {
    const session = this.#session;
    this.#watcherOf(tree).look();
    const selection = rangeOf({ start: 1, end: 1 }, null);
    const params = { uri: session.spelled(pathToFileURL(file).href), takeFocus: true, selection };
    // It is asked of every editor, as Helix does it without saying that it can.
    session.send(async () => {
      const shown = await session.connection
        .sendRequest(ShowDocumentRequest.type, params)
        .catch(() => null);
      if (!shown?.success) session.tell(`write in ${file}`);
    });
  }

  #folderOf(tree: WorkTree): DraftFolder {
    return this.#watcherOf(tree).folder;
  }

  #watcherOf(tree: WorkTree): DraftWatcher {
    const watcher = this.#watchers.get(tree) ?? new DraftWatcher(this.#session, tree);
    this.#watchers.set(tree, watcher);
    return watcher;
  }
}
