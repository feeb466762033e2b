// One line of a compiler's or a linter's output.
import type { Replacement } from "../../core/import/finding.ts";

export interface Diagnostic {
  /** Set where the line's form is that of one tool. */
  tool?: string | undefined;
  path?: string | undefined;
  line?: number | undefined;
  column?: number | undefined;
  level?: "error" | "warning" | "note" | undefined;
  rule?: string | undefined;
  url?: string | undefined;
  message: string;
}

const PATH = String.raw`(?<path>(?:[A-Za-z]:[\\/])?[^\s:][^:]{0,1000}?)`;
const NUMBER = String.raw`\d{1,9}`;

const PLACED = [
  // gcc and most others. mypy may add where it ends, ruff a notebook's cell, and tsc's pretty form has a dash.
  String.raw`^${PATH}(?<cell>:cell \d+)?:(?<line>${NUMBER})(?::(?<column>${NUMBER})(?::\d+:\d+)?)?(?:: | - )(?<rest>\S.*)`,
  // tsc and MSVC
  String.raw`^${PATH}\((?<line>${NUMBER})(?:,(?<column>${NUMBER}))?\) ?: (?<rest>\S.*)`,
].map((pattern) => new RegExp(pattern));

const LEVEL =
  /^(?:fatal |internal compiler )?(error|fatal|warning|warn|note|info|style|hint|remark)(?: ([A-Z]+\d+)|\[(\w+)\])?: +(.*)/i;

/** What stands before a colon and a number without being a file: a chain of includes, a clock, an address. */
const NO_PATH = /^In file included from |^[\d\s[\]TZ./-]+$|[\s[]\d\d?$|^[<"']/;

export function parseDiagnostic(text: string): Diagnostic | null {
  const groups = PLACED.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
  const { path = "", line, column, cell, rest = "" } = groups ?? {};
  if (!groups || NO_PATH.test(path)) return parseUnplaced(text);
  const said = parseText(rest, path);
  // Without a level, prose such as "Listening on localhost:80: ok" would pass for a finding.
  if (!said.level && path.includes(" ") && !/\.\w+$/.test(path)) return null;
  if (cell) return { ...said, tool: "ruff", path };
  return { ...said, path, line: Number(line) || undefined, column: Number(column) || undefined };
}

/** An error or a warning of a program, such as the linker, or on a whole file. */
function parseUnplaced(text: string): Diagnostic | null {
  const [, name = "", rest = text] = /^([^\s:]+|<[\w -]+>): (.*)/.exec(text) ?? [];
  if (/^\S+\): undefined reference to /.test(text))
    return { level: "error", message: text.slice(text.indexOf("undefined")) };
  const bare = parseText(text, "");
  if (bare.tool === "tsc") return bare;
  const said = parseText(rest, name);
  if (!name || !LEVEL.test(rest)) return null;
  return /\.\w+$/.test(name) && !/(^|\/)ld\.|\.exe$/.test(name)
    ? { ...said, path: name }
    : { ...said, message: `${name}: ${said.message}` };
}

function parseText(text: string, path: string): Diagnostic {
  const [, word, code, bracketed, rest = text] = LEVEL.exec(text) ?? [];
  const isFailure = /^(\*\*\* |undefined reference to )/.test(text);
  const level = word ? levelOf(word) : isFailure ? "error" : undefined;
  if (code?.startsWith("TS")) return { tool: "tsc", level, rule: code, message: rest };
  const [, flake, fixable, after] = /^([A-Z]{1,5}\d{3,4}):? (\[\*\] )?(.*)/.exec(rest) ?? [];
  if (flake && after) return { tool: fixable && "ruff", level, rule: flake, message: after };
  const [, before, gap, last] = /^(.*\S)( {1,2})\[([\w=+,./@-]+)\]$/.exec(rest) ?? [];
  const [rule, message] = [code ?? bracketed ?? last, before ?? rest];
  if (rule && /^SC\d+$/.test(rule)) return { ...shellcheck(rule), level, message };
  return { tool: gap === "  " && /\.pyi?$/.test(path) ? "mypy" : undefined, level, rule, message };
}

function levelOf(word: string): Diagnostic["level"] {
  return /^[ef]/i.test(word) ? "error" : /^w/i.test(word) ? "warning" : "note";
}

function shellcheck(rule: string) {
  return { tool: "shellcheck", rule, url: `https://www.shellcheck.net/wiki/${rule}` };
}

/** A finding in shellcheck's default form, which points at the line that its heading names. */
export function parseShellcheck(
  text: string,
  at: { path: string; line: number },
): Diagnostic | null {
  const [, indent = "", rule, word = "warning", message = ""] =
    /^(\s*)\^-*\^? (SC\d+)(?: \((\w+)\))?: (.*)/.exec(text) ?? [];
  if (!rule) return null;
  return { ...shellcheck(rule), ...at, column: indent.length + 1, level: levelOf(word), message };
}

const FIX_IT = /^fix-it:"((?:[^"\\]|\\.)*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"((?:[^"\\]|\\.)*)"$/;

/** An edit as gcc and clang print it under `-fdiagnostics-parseable-fixits`. */
export function parseFixIt(text: string): Replacement | null {
  const [, path, line, column, endLine, endColumn, inserted] = FIX_IT.exec(text) ?? [];
  if (path === undefined || inserted === undefined) return null;
  const start = { line: Number(line), column: Number(column) };
  const end = { line: Number(endLine), column: Number(endColumn) };
  return { path: unescaped(path), span: { start, end }, text: unescaped(inserted) };
}

/** The text of a C string, where an octal escape is a byte of UTF-8. */
function unescaped(text: string): string {
  const bytes = Buffer.from(text)
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
      if (code.length === 3) return String.fromCharCode(Number.parseInt(code, 8));
      return { n: "\n", t: "\t" }[code] ?? code;
    });
  return Buffer.from(bytes, "latin1").toString();
}
