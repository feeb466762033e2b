// Locations as people type them, and as they paste them from a forge, grep, a compiler or a traceback.
import { ReviewError } from "../../core/error.ts";

export interface TypedLocation {
  path: string;
  start?: number;
  end?: number;
}

/** What may follow a path. Columns, and the text that grep or a compiler prints after the place, are dropped. */
const LINE_FORMS = [
  /^:(?<start>\d+)(?:(?:-|,|\.\.)(?<end>\d+))?:?$/,
  // As in `git log -L`.
  /^:(?<start>\d+),\+(?<count>[1-9]\d*)$/,
  /^:(?<start>\d+):\d+-(?<end>\d+):\d+(?::.*)?$/s,
  /^:(?<start>\d+):.*$/s,
  /^[#:]L(?<start>\d+)(?:C\d+)?(?:-L?(?<end>\d+)(?:C\d+)?)?$/,
  // TypeScript and MSBuild.
  /^\((?<start>\d+)(?:,\d+)?\)(?::.*)?$/s,
];

/** Grep's lines of context. Many names look like this, so it counts only after a file that exists. */
const GREP_CONTEXT = /^-(?<start>\d+)-/;
const TRACEBACK = /^\s*File "(.+)", line (\d+)\b.*$/s;
/** No file system takes a longer path. */
const LONGEST_PATH = 4096;

/**
 * Reads `PATH`, `PATH:LINE`, `PATH:START-END` and the forms above.
 * @param exists tells a file whose own name looks like a location
 */
export function parseLocation(typed: string, exists = (_path: string) => false): TypedLocation {
  if (typed !== "" && exists(typed)) return { path: typed };
  const text = typed.replace(TRACEBACK, "$1:$2");
  const cuts = [...text.slice(0, LONGEST_PATH).matchAll(/[:#(-]/g)].map(({ index }) => {
    const [path, rest] = [text.slice(0, index), text.slice(index)];
    const lines = LINE_FORMS.map((form) => form.exec(rest)?.groups).find(Boolean);
    return { path, rest, lines, context: GREP_CONTEXT.exec(rest)?.groups };
  });
  const named = cuts.findLast((it) => it.path && (it.lines ?? it.context) && exists(it.path));
  const cut = named ?? cuts.find(({ lines }) => lines);
  const lines = cut?.lines ?? cut?.context;
  if (cut?.path && lines && (named || !/:[-\d,.]*$/.test(cut.path)))
    return withLines(typed, cut.path, lines);
  const [, path, start, more] = /^(.+):(\d+)\+(\d+)$/.exec(text) ?? [];
  if (path) {
    const last = Number(start) + Number(more);
    throw new ReviewError("invalid_input", `'${typed}' could end at line ${last - 1} or ${last}`, {
      hint: `write ${path}:${start}-${last - 1} or ${path}:${start}-${last}`,
    });
  }
  const hasBadLines = cuts.some((it) => /^(:|#L)/.test(it.rest) && it.path && exists(it.path));
  if (text === "" || cut || hasBadLines || /:[-+\d,.]*$/.test(text))
    throw malformed(`'${typed}' is not a location`);
  return { path: text };
}

function withLines(typed: string, path: string, lines: Record<string, string | undefined>) {
  const start = Number(lines.start);
  const end = lines.end ? Number(lines.end) : start + Number(lines.count ?? 1) - 1;
  if (start === 0) throw malformed(`'${typed}' names line 0, but lines are counted from 1`);
  if (!Number.isSafeInteger(Math.max(start, end)))
    throw malformed(`'${typed}' names an impossible line`);
  if (end < start) {
    throw new ReviewError("invalid_input", `the range in '${typed}' ends before it starts`, {
      hint: `write it as ${path}:${end}-${start}`,
    });
  }
  return { path, start, end };
}

/** A link to a file on a forge. */
export interface FileLink extends Omit<TypedLocation, "path"> {
  /** Each way to part the address into a revision and a path, as both may hold slashes. */
  readings: { revision: string; path: string }[];
}

/** Reads a link to a file on GitHub, GitLab or Gitea. Null if the text is no web address. */
export function parseFileLink(text: string): FileLink | null {
  if (!/^https?:\/\//.test(text)) return null;
  const [, file, fragment = ""] =
    /^https?:\/\/(?:[^/]+\/){3,}?(?:blob|blame|src\/(?:branch|commit|tag))\/([^?#]+)[^#]*(#L.*)?$/.exec(
      text,
    ) ?? [];
  if (!file && text.includes("#diff-"))
    throw malformed(`'${text}' is a link into a diff, which does not name its file`);
  if (!file) throw malformed(`'${text}' is not a link to a file or to its lines`);
  const parts = file.split("/").map(unescaped);
  const { path: _, ...lines } = parseLocation(`link${fragment}`, (path) => path === "link");
  const readings = parts.slice(1).map((_, at) => ({
    revision: parts.slice(0, at + 1).join("/"),
    path: parts.slice(at + 1).join("/"),
  }));
  return { readings, ...lines };
}

function unescaped(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function malformed(message: string): ReviewError {
  return new ReviewError("invalid_input", message, {
    hint: "write PATH, PATH:LINE or PATH:START-END",
  });
}
