import { pathToFileURL } from "node:url";
import { DiagnosticSeverity, MessageType } from "vscode-languageserver";
import { digest } from "../../../core/digest.ts";
import { shortId } from "../../../core/text/wording.ts";
import { FileStamps } from "../../../io/git/file-stamps.ts";
import { rangeOf } from "../ranges.ts";
import { describeFailure, type Session, SOURCE } from "../session.ts";
import { firstWords } from "../thread-text.ts";
import type { WorkTree } from "../work-tree.ts";
import { type DraftFile, DraftFolder } from "./folder.ts";
import { sendDraftFile } from "./send.ts";

/** How often the files' times are looked at, while there are drafts and while there are none. */
const POLL_MS = { some: 250, none: 2000 };

/**
 * Sends one work tree's drafts as their boxes are ticked, and lists the others among the editor's problems. It
 * watches the files, as an editor tells a server only of the kinds of file that it was set up for.
 */
export class DraftWatcher {
  readonly folder: DraftFolder;
  readonly #session: Session;
  readonly #tree: WorkTree;
  #stamps: FileStamps | undefined;
  /** The message that the editor lists for each draft, by address. */
  #listed = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;
  #looking = Promise.resolve();
  #isClosed = false;

  constructor(session: Session, tree: WorkTree) {
    this.folder = new DraftFolder(tree.repo);
    this.#session = session;
    this.#tree = tree;
    this.#inTurn(() => this.folder.sweep());
    this.look();
  }

  look(): void {
    this.#inTurn(() => this.#look());
  }

  /** Looks once more, as saving and quitting is one step in some editors. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.look();
    await this.#looking;
    this.#list([]);
  }

  #inTurn(work: () => Promise<void> | void): void {
    this.#looking = this.#looking
      .then(work)
      .catch((failure: unknown) => this.#session.warnOnce(describeFailure(failure)));
  }

  async #look(): Promise<void> {
    clearTimeout(this.#timer);
    const paths = this.folder.paths();
    const pause = paths.length > 1 ? POLL_MS.some : POLL_MS.none;
    if (!this.#isClosed) this.#timer = setTimeout(() => this.look(), pause);
    if (this.#stamps?.stand) return;
    this.#stamps = new FileStamps(paths);
    for (const draft of this.folder.all()) await this.#attend(draft);
    this.#list(this.folder.all().filter(({ text }) => text !== ""));
  }

  async #attend(draft: DraftFile): Promise<void> {
    const { name, text, ticks, record } = draft;
    // The editor still had it open, and has saved it again.
    if (record.sent === digest(text)) return this.folder.remove(draft);
    // A file that is half written has no box, which is not a box that was cleared.
    if (ticks === null || ticks === record.ticks) return;
    if (ticks === 0) return this.folder.record(name, { ...record, ticks });
    let done: Awaited<ReturnType<typeof sendDraftFile>>;
    try {
      done = await sendDraftFile(this.#tree, draft);
    } catch (failure) {
      this.folder.record(name, { ...record, ticks });
      return this.#session.tell(
        `not sent: ${describeFailure(failure)}. ${toSend(ticks)}`,
        MessageType.Error,
      );
    }
    const { comment, said } = done;
    const title = comment ? `Correction of ${shortId(comment)}` : record.title;
    this.folder.record(name, { ...record, title, ticks, sent: digest(text), comment });
    this.folder.remove(draft);
    this.#session.tell(said);
  }

  #list(drafts: readonly DraftFile[]): void {
    const before = this.#listed;
    this.#listed = new Map(
      drafts.map(({ file, text, record }) => [
        pathToFileURL(file).href,
        `Not sent yet. ${record.title}: ${firstWords(text)}${record.ticks > 0 ? `. ${toSend(record.ticks)}` : ""}`,
      ]),
    );
    const [range, severity] = [rangeOf({ start: 1, end: 1 }, null), DiagnosticSeverity.Information];
    for (const uri of new Set([...before.keys(), ...this.#listed.keys()])) {
      const message = this.#listed.get(uri);
      if (message === before.get(uri)) continue;
      const diagnostics = message ? [{ range, severity, source: SOURCE, message }] : [];
      this.#session.publish({ uri, diagnostics });
    }
  }
}

/** The ticks that were acted on stay in the box, so sending takes one more. */
function toSend(ticks: number): string {
  return `Save with [${"x".repeat(ticks + 1)}] to send`;
}
