import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { Id } from "../../../core/review/event.ts";
import { RepositoryPath } from "../../../core/path.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { writeLocalFile } from "../../../io/local/local-file.ts";
import { readText } from "../editor-text.ts";
import { type Filled, readForm } from "./form.ts";

/** How long what is empty or sent is kept, as an editor may still have its file open. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const Target = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("note"),
    path: RepositoryPath,
    start: z.int(),
    end: z.int(),
    /** The file's text in which the lines were chosen. */
    chosenIn: z.string(),
  }),
  z.object({ type: z.literal("reply"), note: Id }),
]);
export type Target = z.infer<typeof Target>;

const Record = z.object({
  review: z.string(),
  target: Target,
  title: z.string(),
  form: z.string(),
  /** The ticks that were last acted on. They stay in the editor's text, and must not send what is typed later. */
  ticks: z.int(),
  /** A digest of the text that was sent. */
  sent: z.optional(z.string()),
  /** The note or reply that it became. Sending it again corrects that one. */
  comment: z.optional(Id),
});
export type DraftRecord = z.infer<typeof Record>;

export interface DraftFile extends Filled {
  name: string;
  file: string;
  /** The whole file, as it was read. */
  content: string;
  record: DraftRecord;
}

/** One work tree's drafts: for each, a file to type in, and beside it a record of what it is for. */
export class DraftFolder {
  readonly #repo: Repository;
  readonly #folder: string;

  constructor(repo: Repository) {
    this.#repo = repo;
    this.#folder = join(repo.gitDir, "review-drafts", ".editor");
  }

  /** The folder and the files to type in, for a look at their times. */
  paths(): string[] {
    return [this.#folder, ...this.#names(".md").map((name) => this.#file(name, ".md"))];
  }

  all(): DraftFile[] {
    return this.#names(".md").flatMap((name) => this.read(name) ?? []);
  }

  read(name: string): DraftFile | null {
    const file = this.#file(name, ".md");
    const [content, record] = [readText(file), this.#record(name)];
    if (content === null || !record) return null;
    return { name, file, content, record, ...readForm(content, record.form) };
  }

  /** Gives the new file. Its name is never used again, so no window that is left open can write into another draft. */
  create(record: DraftRecord, text: string): string {
    const name = `${record.target.type}-${randomBytes(4).toString("hex")}`;
    this.record(name, record);
    const file = this.#file(name, ".md");
    writeLocalFile(this.#repo, file, `${text}\n\n${record.form}`, { mode: 0o600 });
    return file;
  }

  record(name: string, record: DraftRecord): void {
    writeLocalFile(this.#repo, this.#file(name, ".json"), JSON.stringify(record), { mode: 0o600 });
  }

  /** Removes the file to type in, unless it has changed since it was read. */
  remove({ file, content }: DraftFile): void {
    if (readText(file) === content) rmSync(file, { force: true });
  }

  /** Removes old drafts that hold no text. */
  sweep(): void {
    for (const name of this.#names(".json")) {
      const files = [this.#file(name, ".md"), this.#file(name, ".json")];
      const times = files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (Math.max(...times) > Date.now() - KEPT_MS) continue;
      const draft = this.read(name);
      const isEmpty = draft ? draft.content.trim() === draft.record.form.trim() : times[0] === 0;
      if (isEmpty) for (const file of files) rmSync(file, { force: true });
    }
  }

  #record(name: string): DraftRecord | undefined {
    try {
      return Record.parse(JSON.parse(readText(this.#file(name, ".json")) ?? ""));
    } catch {
      return undefined;
    }
  }

  #names(ending: string): string[] {
    try {
      const files = readdirSync(this.#folder).filter((file) => file.endsWith(ending));
      return files.map((file) => file.slice(0, -ending.length));
    } catch {
      return [];
    }
  }

  #file(name: string, ending: string): string {
    return join(this.#folder, name + ending);
  }
}
