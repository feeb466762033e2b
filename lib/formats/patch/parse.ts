import { hunkFingerprint } from "../../core/changeset/change-id.ts";
import type { ChangedFile, DiffLine, Hunk } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { isRepositoryPath } from "../../core/path.ts";
import { describeFile, headerField, type HeaderFields } from "./file-header.ts";

const HUNK_HEADER = /^@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@ ?(.*?)\r?$/s;
const KINDS: Record<string, DiffLine["kind"]> = { " ": "context", "+": "added", "-": "removed" };

export interface ParsedPatch {
  files: ChangedFile[];
  /** One for each hunk whose header miscounted its lines. */
  warnings: string[];
}

/** Reads a unified diff, from git or not. Text around it, such as a mail's header, is passed over. */
export function parsePatch(text: string): ParsedPatch {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return new PatchReader(lines).read();
}

class PatchReader {
  readonly #lines: string[];
  readonly #patch: ParsedPatch = { files: [], warnings: [] };
  #at = 0;

  constructor(lines: string[]) {
    this.#lines = lines;
  }

  read(): ParsedPatch {
    while (this.#at < this.#lines.length) {
      if (this.#startsFile(this.#at)) this.#addFile(this.#readFile());
      else if (/^diff --(cc|combined) /.test(this.#line()))
        throw this.#fault("a merge's combined diff cannot be reviewed");
      else if (HUNK_HEADER.test(this.#line()))
        throw this.#fault("this hunk follows no file header");
      else this.#at++;
    }
    return this.#patch;
  }

  #line(at = this.#at): string {
    return this.#lines[at] ?? "";
  }

  #startsFile(at: number): boolean {
    const starts = (offset: number, prefix: string) => this.#line(at + offset).startsWith(prefix);
    return starts(0, "diff --git ") || (starts(0, "--- ") && starts(1, "+++ ") && starts(2, "@@"));
  }

  /**
   * Adds a file. Git writes a change of type, as from file to link, as a deletion and an addition, which
   * are joined here.
   */
  #addFile(file: ChangedFile): void {
    const previous = this.#patch.files.at(-1);
    if (previous?.path !== file.path || previous.status !== "deleted" || file.status !== "added") {
      this.#patch.files.push(file);
      return;
    }
    const { newMode, newBlob } = file;
    const [binary, hunks] = [previous.binary || file.binary, [...previous.hunks, ...file.hunks]];
    Object.assign(previous, { status: "modified", newMode, newBlob, binary, hunks });
  }

  #readFile(): ChangedFile {
    const fields: HeaderFields = new Map();
    const first = this.#at;
    for (let field = headerField(this.#line()); field; field = headerField(this.#line())) {
      if (this.#at > first && (field[0] === "diff --git" || fields.has("+++"))) break;
      fields.set(...field);
      this.#at++;
    }
    const header = describeFile(fields);
    if (!header) throw this.#fault("this header names no file", first);
    const outside = [header.path, header.oldPath].find(
      (path) => path !== null && !isRepositoryPath(path),
    );
    if (outside !== undefined)
      throw this.#fault(`the path '${outside}' leads outside the repository`, first);
    const hunks: Hunk[] = [];
    while (this.#line().startsWith("@@")) hunks.push(this.#readHunk(header.path));
    return { ...header, hunks };
  }

  #readHunk(path: string): Hunk {
    const header = HUNK_HEADER.exec(this.#line());
    if (!header) throw this.#fault("a hunk's header must read '@@ -START,COUNT +START,COUNT @@'");
    const [oldStart = 0, oldLines = 0, newStart = 0, newLines = 0] = [1, 2, 3, 4].map((group) =>
      Number(header[group] ?? 1),
    );
    const first = ++this.#at;
    const counted = this.#endByCount(oldLines, newLines);
    const end = counted ?? this.#endByShape();
    const numbers = { old: Math.max(oldStart, 1), new: Math.max(newStart, 1) };
    const lines: DiffLine[] = [];
    for (const line of this.#lines.slice(first, end)) {
      const last = lines.at(-1);
      if (!line.startsWith("\\")) lines.push(numbered(line, numbers));
      else if (last) last.noNewline = true;
    }
    if (!counted && lines.every(({ kind }) => kind === "context"))
      throw this.#fault("this hunk is cut short", first - 1);
    if (!counted)
      this.#patch.warnings.push(
        `the hunk at line ${first} of the patch miscounts its lines; they were recounted`,
      );
    for (this.#at = end; /^\r?$/.test(this.#lines[this.#at] ?? "end");) this.#at++;
    const hunk = {
      oldStart: lines.find((line) => line.old !== null)?.old ?? oldStart,
      oldLines: lines.filter((line) => line.old !== null).length,
      newStart: lines.find((line) => line.new !== null)?.new ?? newStart,
      newLines: lines.filter((line) => line.new !== null).length,
      section: header[5] ?? "",
      lines,
    };
    return { ...hunk, fingerprint: hunkFingerprint(path, hunk) };
  }

  /** Where the hunk ends if its header counts right, else null. */
  #endByCount(oldLines: number, newLines: number): number | null {
    let at = this.#at;
    for (; oldLines > 0 || newLines > 0 || this.#line(at).startsWith("\\"); at++) {
      if (!isHunkLine(this.#lines[at])) return null;
      if (!/^[+\\]/.test(this.#line(at))) oldLines--;
      if (!/^[-\\]/.test(this.#line(at))) newLines--;
    }
    const goesOn = /^[ +-]/.test(this.#line(at)) && !this.#endsHunk(at);
    return oldLines === 0 && newLines === 0 && !goesOn ? at : null;
  }

  #endByShape(): number {
    let at = this.#at;
    while (isHunkLine(this.#lines[at]) && !this.#endsHunk(at)) at++;
    while (at > this.#at && /^\r?$/.test(this.#line(at - 1))) at--;
    return at;
  }

  /**
   * Whether a hunk ends at this line. The next file's header and a mail's signature both look like removed
   * lines.
   */
  #endsHunk(at: number): boolean {
    return (
      this.#startsFile(at) ||
      (/^-- ?\r?$/.test(this.#line(at)) && !/^[ +@-]/.test(this.#line(at + 1)))
    );
  }

  #fault(reason: string, at = this.#at): ReviewError {
    return new ReviewError("invalid_input", `line ${at + 1} of the patch: ${reason}`, {
      hint: "make the patch with `git diff` or `git format-patch`",
    });
  }
}

/**
 * Whether a line belongs to a hunk. An empty one is a context line whose space a mailer or an editor
 * removed.
 */
function isHunkLine(line: string | undefined): boolean {
  return line !== undefined && /^([ +\\-]|\r?$)/.test(line);
}

function numbered(line: string, next: { old: number; new: number }): DiffLine {
  const kind = KINDS[line.charAt(0)] ?? "context";
  return {
    kind,
    old: kind === "added" ? null : next.old++,
    new: kind === "removed" ? null : next.new++,
    text: line.slice(1),
  };
}
