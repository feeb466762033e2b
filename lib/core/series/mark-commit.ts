import type { Place } from "../anchor/anchor.ts";
import { changeId } from "../changeset/change-id.ts";
import { type ChangedFile, type DiffLine, pathOn } from "../changeset/changeset.ts";
import type { CommitIdentity } from "../changeset/commit-identity.ts";
import { unique } from "../collections.ts";
import { digest } from "../digest.ts";
import type { CommitMark, CommitView } from "./commit.ts";
import { SAMPLE_SIZE } from "./likeness.ts";

/** A commit whose diff is at hand. Its `paths` and `lines` are complete, until it is stored. */
export function markCommit(
  view: CommitView,
  { header, trailer }: CommitIdentity,
  files: readonly ChangedFile[],
): CommitMark {
  const { id, subject, message } = view;
  const paths = files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]);
  return {
    id,
    subject,
    header,
    trailer,
    authored: authorship(view),
    message: messageId(message),
    patch: files.length === 0 ? null : changeId(files).slice(0, 32),
    paths: hashes(paths),
    lines: lineHashes(files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))),
  };
}

/** The author's address and the author date, which an amend and a rebase keep. */
export function authorship({
  author,
  authoredAt,
}: Pick<CommitView, "author" | "authoredAt">): string {
  return `${author.email.toLowerCase()} ${Date.parse(authoredAt) / 1000}`;
}

export function messageId(message: string): string {
  return digest(message).slice(0, 32);
}

/** The mark as it is stored. */
export function sampled(mark: CommitMark): CommitMark {
  return {
    ...mark,
    paths: mark.paths.slice(0, SAMPLE_SIZE),
    lines: mark.lines.slice(0, SAMPLE_SIZE),
  };
}

/** The hashes of the lines at `place` that these files change. */
export function notedLines(files: readonly ChangedFile[], place: Place): string[] {
  const { side, path, start, end } = place;
  const isNoted = (number: number | null) =>
    number !== null && number >= (start ?? 1) && number <= (end ?? Infinity);
  const hunks = files.find((file) => pathOn(side, file) === path)?.hunks ?? [];
  const lines = hunks.flatMap(({ lines }) => lines.filter((line) => isNoted(line[side])));
  return lineHashes(lines).slice(0, SAMPLE_SIZE);
}

/** Lines without a letter or a digit are left out, as every commit has them. */
function lineHashes(lines: readonly DiffLine[]): string[] {
  return hashes(
    lines
      .filter(({ kind, text }) => kind !== "context" && /[\p{L}\p{N}]/u.test(text))
      .map(({ kind, text }) => `${kind} ${text.replace(/\s+/g, "")}`),
  );
}

function hashes(texts: readonly string[]): string[] {
  return unique(texts)
    .map((text) => digest(text).slice(0, 8))
    .sort();
}
