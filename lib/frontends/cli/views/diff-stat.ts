import type { DiffFile, ReviewDiff } from "../../../actions/diff.ts";
import { countLines } from "../../../core/changeset/diff-lines.ts";
import { groupBy } from "../../../core/collections.ts";
import { lastPlace } from "../../../core/review/view.ts";
import { plural } from "../../../core/text/wording.ts";
import { fileFacts } from "../../../formats/text/file-facts.ts";
import { fileName } from "../../terminal/diff-heading.ts";
import type { Look } from "../../terminal/look.ts";
import { table } from "../../terminal/text.ts";

/** A line for each file: its size, what is special about it, its open notes and its mark. */
export function drawStat(diff: ReviewDiff, look: Look): string[] {
  const { paint } = look;
  const open = groupBy(
    diff.notes.filter(({ status }) => status === "open"),
    (note) => lastPlace(note)?.path,
  );
  const rows = changedFiles(diff).map((file) => {
    const { added, removed } = countLines([file]);
    const names = new Set([file.path, file.oldPath ?? file.path]);
    const notes = [...names].flatMap((path) => open.get(path) ?? []).length;
    return [
      fileName(look, file),
      added > 0 ? paint.good(`+${added}`) : "",
      removed > 0 ? paint.bad(`-${removed}`) : "",
      paint.faint(fileFacts(file).join(", ")),
      notes > 0 ? plural(notes, "open note") : "",
      markLabel(look, diff, file),
    ];
  });
  return [...table(rows), describeDiff(diff)];
}

/** The files, after the commit's message if that has changed. */
function changedFiles({ message, files }: ReviewDiff): DiffFile[] {
  const { added, removed } = countLines(message ? [message] : []);
  return message && added + removed > 0 ? [message, ...files] : files;
}

/** "2 files changed since version 1, +4 -1", or "The message and 1 file changed". */
export function describeDiff(diff: ReviewDiff): string {
  const { files, since, until } = diff;
  const when =
    since === null
      ? ""
      : ` since ${since === "viewed" ? `you viewed ${diff.commit ? "this commit" : "them"}` : `version ${since}`}${until === undefined ? "" : `, up to version ${until}`}`;
  const changed = changedFiles(diff);
  if (changed.length === 0) return `No files changed${when}`;
  const { added, removed } = countLines(changed);
  const parts = [
    ...(changed.length > files.length ? ["The message"] : []),
    ...(files.length > 0 ? [plural(files.length, "file")] : []),
  ];
  return `${parts.join(" and ")} changed${when}, +${added} -${removed}`;
}

/** The reader's mark on a file. Beside a diff since a version, "since viewed" would misname what is shown. */
export function markLabel({ paint }: Look, { since }: ReviewDiff, { viewed }: DiffFile): string {
  if (typeof since === "number" && viewed === "changed") return "";
  return {
    viewed: paint.good("viewed"),
    changed: paint.caution("changed since viewed"),
    unread: "",
  }[viewed];
}
