import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { unquotePath } from "./quoted-path.ts";

/** Each line that git may write between `diff --git` and the first hunk, with its value. */
const FIELD =
  /^(diff --git|old mode|new mode|deleted file mode|new file mode|(?:copy|rename) (?:from|to)|(?:dis)?similarity index|index|---|\+\+\+|Binary files|GIT binary patch) ?(.*?)\r?$/s;

export type HeaderFields = Map<string, string>;

export function headerField(line: string): [name: string, value: string] | null {
  const [, name, value = ""] = FIELD.exec(line) ?? [];
  return name === undefined ? null : [name, value];
}

/** What a header says of its file, or null if it names none. */
export function describeFile(fields: HeaderFields): Omit<ChangedFile, "hunks"> | null {
  const [, oldBlob = null, newBlob = null, mode = null] =
    /^([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?$/.exec(fields.get("index") ?? "") ?? [];
  const added = fields.has("new file mode") || labelOf(fields.get("---")) === "/dev/null";
  const deleted = fields.has("deleted file mode") || labelOf(fields.get("+++")) === "/dev/null";
  const [from, to] = [moveField(fields, "from"), moveField(fields, "to")];
  const path = to ?? pathFromLabels(fields);
  if (!path) return null;
  const moved = fields.has("copy from") ? "copied" : "renamed";
  const similarity = fields.get("similarity index");
  return {
    path,
    oldPath: added ? null : (from ?? path),
    status: added ? "added" : deleted ? "deleted" : from === undefined ? "modified" : moved,
    oldMode: fields.get("old mode") ?? fields.get("deleted file mode") ?? mode,
    newMode: fields.get("new mode") ?? fields.get("new file mode") ?? mode,
    oldBlob: added ? null : oldBlob,
    newBlob: deleted ? null : newBlob,
    similarity: similarity === undefined ? null : Number.parseInt(similarity) || 0,
    binary: fields.has("Binary files") || fields.has("GIT binary patch"),
  };
}

function moveField(fields: HeaderFields, end: "from" | "to"): string | undefined {
  const value = fields.get(`rename ${end}`) ?? fields.get(`copy ${end}`);
  return value === undefined ? undefined : unquotePath(value);
}

/** The name on a `---` or `+++` line, which a tab parts from any date. */
function labelOf(value: string | undefined): string | undefined {
  return value === undefined ? undefined : unquotePath(value.split("\t")[0] ?? "");
}

/** The path of a file that keeps its name, without whatever prefixes the diff was made with. */
function pathFromLabels(fields: HeaderFields): string | undefined {
  const [old, next] = gitLabels(fields.get("diff --git")) ?? [
    labelOf(fields.get("---")),
    labelOf(fields.get("+++")),
  ];
  const label = next === undefined || next === "/dev/null" ? old : next;
  if (label === undefined || old === next) return label;
  const sameBelowPrefix = withoutPrefix(old ?? "") === withoutPrefix(next ?? "");
  return sameBelowPrefix || /^[ab]\//.test(label) ? withoutPrefix(label) : label;
}

function withoutPrefix(label: string): string {
  return label.slice(label.indexOf("/") + 1);
}

/** The two names on a `diff --git` line. They may hold spaces, but are equally long unless renamed. */
function gitLabels(names: string | undefined): [string, string] | null {
  if (names === undefined) return null;
  const middle = (names.length - 1) / 2;
  if (names[middle] !== " ") return null;
  return [unquotePath(names.slice(0, middle)), unquotePath(names.slice(middle + 1))];
}
