// What compilers and linters print for people: `PATH:LINE[:COLUMN]: [LEVEL:] TEXT`, among other output.
import { groupBy, unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { extensionFamily } from "../../core/import/coverage.ts";
import type { Finding, Report, Run } from "../../core/import/finding.ts";
import { keyOf } from "../../core/import/matcher.ts";
import { option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { shorten } from "../../core/text/shorten.ts";
import { certainly } from "./columns.ts";
import {
  type Diagnostic,
  parseDiagnostic,
  parseFixIt,
  parseShellcheck,
} from "./diagnostic-line.ts";

/** The tool of what shows no sign of another. */
const UNNAMED = "compiler";

/** Lines that show that a tool ran, even if it found nothing: its command as make echoes it, or its summary. */
const SIGNS: [string, RegExp][] = [
  [
    "mypy",
    /^(python3? -m )?mypy |^Success: no issues found in |^Found \d+ errors? in \d+ files? \(/,
  ],
  ["shellcheck", /^shellcheck /],
  ["tsc", /^(> |npx )?tsc( |$)|Found 0 errors\. Watching/],
  ["ruff", /^ruff check|^All checks passed!$|^\[\*\] \d+ fixable|^No fixes available/],
];

/** A tool's count of what it found. */
const TALLY =
  /^(Found|✖) [1-9]\d* (error|warning|problem|diagnostic)|^\[\*\] \d+ fixable|^No fixes available/;

/** Words of a program that did not run to its end. */
const CRASH =
  /(?<!\b(0|no) )(error|exception)|traceback|fatal|panic|not found|no such file|denied|killed|fault\b|^usage:/im;

const COMPILER = /^(\S*\/)?(\S+-)?(cc|gcc|g\+\+|c\+\+|clang|clang\+\+)(-[\d.]+)? +[^ ]/;
const SOURCE_FILE = /^[^-].*\.(c|cc|cpp|cxx|c\+\+|m|mm)$/i;
const MAKE = /^(?:\S*make|ninja)(?:\[\d+\])?: (.*)/;
/** A line of the source, or of the marks below it, that a compiler quotes. */
const EXCERPT = /^ *(\d+|\+\+\+)? +\|( |$)|^[ \t~]*\^[~^ ]*$/;

interface Entry {
  /** Null if only the rest of the output can tell. */
  tool: string | null;
  finding: Finding;
}

/** Goes through the output line by line, and keeps what is known of the build so far. */
class Transcript {
  readonly entries: Entry[] = [];
  /** The tools that were seen to run. */
  readonly tools = new Set<string>();
  /** The source files of the compiler's commands. */
  readonly compiled: string[] = [];
  /** Make's word that it failed. */
  failure: Entry | undefined;
  /** Make left something as it was, without running the compiler on it. */
  hasSkipped = false;
  readonly #directories: string[] = [];
  #target: string | undefined;
  /** The file and line of shellcheck's latest heading. */
  #script: { path: string; line: number } | undefined;
  /** The finding that the next lines may add to, and whether the source was quoted below it. */
  #last: { entry: Entry; isQuoted: boolean; isFixed: boolean } | undefined;

  read(line: string, item: string): void {
    if (this.#readMake(line, item) || this.#readAddition(line)) return;
    const [, path, number] = /^In (.+) line (\d+):$/.exec(line) ?? [];
    if (path) this.#script = { path, line: Number(number) };
    const found = this.#script ? parseShellcheck(line, this.#script) : null;
    const diagnostic = found ?? (path || this.#script ? null : parseDiagnostic(line));
    if (line === "") this.#script = undefined;
    if (diagnostic) this.#add(diagnostic, item);
    else this.#readCommand(line);
  }

  #readMake(line: string, item: string): boolean {
    const said = MAKE.exec(line)?.[1];
    if (said === undefined) return false;
    this.tools.add(UNNAMED);
    const entered = /^Entering directory ['`‘](.*)['’]$/.exec(said)?.[1];
    if (entered) this.#directories.push(this.#path(entered));
    if (said.startsWith("Leaving directory")) this.#directories.pop();
    this.hasSkipped ||= /^Nothing to be done|is up to date\.$|^no work to do/.test(said);
    if (/^(\*\*\* |build stopped)/.test(said))
      this.failure ??= this.#entry({ message: line, level: "error" }, item);
    return true;
  }

  #readCommand(line: string): void {
    for (const [tool, sign] of SIGNS) if (sign.test(line)) this.tools.add(tool);
    if (!COMPILER.test(line)) return;
    this.tools.add(UNNAMED);
    const sources = line.split(/ +/).filter((word) => SOURCE_FILE.test(word));
    this.compiled.push(...sources.map((it) => this.#path(it)));
    this.#target = sources.length === 1 ? this.compiled.at(-1) : undefined;
  }

  /** Reads a line that belongs to the finding above it. */
  #readAddition(line: string): boolean {
    const last = this.#last;
    if (!last || this.#script) return false;
    const { tool, finding } = last.entry;
    const fixIt = parseFixIt(line);
    if (fixIt) {
      // Those of the finding itself are one fix, and those of each note another.
      if (!last.isFixed) finding.fixes.push([]);
      finding.fixes.at(-1)?.push({ ...fixIt, path: this.#path(fixIt.path) });
      return (last.isFixed = true);
    }
    if (EXCERPT.test(line)) return (last.isQuoted = true);
    if (line === "") this.#last = undefined;
    if (tool !== "tsc" || !/^ +\S/.test(line)) return false;
    addDetail(finding, line.trim());
    return true;
  }

  #add(diagnostic: Diagnostic, item: string): void {
    const entry = this.#entry(diagnostic, item);
    const last = this.#last;
    if (last && diagnostic.level === "note" && explains(entry, last.entry, last.isQuoted)) {
      const where = isOnSameLine(entry, last.entry)
        ? ""
        : ` (${diagnostic.path}:${diagnostic.line})`;
      addDetail(last.entry.finding, `note: ${diagnostic.message}${diagnostic.path ? where : ""}`);
      last.isFixed = false;
      return;
    }
    this.entries.push(entry);
    this.#last = { entry, isQuoted: false, isFixed: false };
  }

  #entry({ tool, path, line, column, level, rule, url, message }: Diagnostic, item: string): Entry {
    const at = line ? { line, column } : null;
    const finding: Finding = {
      item,
      rule: rule ?? null,
      url: url ?? null,
      message,
      severity: level === "error" ? "high" : level === "note" ? "low" : "medium",
      path: path === undefined ? null : this.#path(path),
      span: at && { start: at, end: at },
      target: tool ? undefined : this.#target,
      fixes: [],
      fingerprints: {},
      suppressed: false,
    };
    return { tool: tool ?? null, finding };
  }

  #path(path: string): string {
    const directory = this.#directories.at(-1);
    return directory && !/^([a-z]:)?[/\\]/i.test(path) ? `${directory}/${path}` : path;
  }
}

function addDetail(finding: Finding, text: string): void {
  finding.detail = finding.detail ? `${finding.detail}\n${text}` : text;
}

function isOnSameLine(a: Entry, b: Entry): boolean {
  const spot = ({ finding: { path, span } }: Entry) =>
    keyOf(path, span && "start" in span && span.start.line);
  return spot(a) === spot(b);
}

/** Whether a note is part of the finding before it, as a C compiler's are, and not one of its own. */
function explains(note: Entry, last: Entry, isQuoted: boolean): boolean {
  if (note.finding.rule !== null || last.finding.severity === "low") return false;
  const isOfC = last.tool === null && (isQuoted || last.finding.rule?.startsWith("-W") === true);
  return isOfC || isOnSameLine(note, last);
}

/** The report, or null if the text shows no finding and no run of a tool, unless `isNamed` says that it is one. */
export function readLines(
  text: string,
  subject: string,
  { producer, isNamed }: { producer?: string | undefined; isNamed: boolean },
): Report | null {
  const lines = text.split(/\r*\n|\r/);
  const transcript = new Transcript();
  lines.forEach((line, at) => transcript.read(line.trimEnd(), `line ${at + 1}`));
  const { entries, tools, failure } = transcript;
  if (!isNamed && tools.size === 0 && !entries.some((it) => it.finding.path || it.tool))
    return null;
  const tally = lines.find((line) => TALLY.test(line));
  if (tally && entries.length === 0) {
    throw new ReviewError(
      "invalid_input",
      `${subject} says '${shorten(tally, 80)}', but has no PATH:LINE: TEXT line`,
      {
        hint: "nothing was written; have the tool write SARIF, rdjson or such lines",
      },
    );
  }
  // A failed build must not pass for a clean one.
  if (failure && !entries.some((it) => it.finding.severity === "high")) entries.push(failure);
  const warnings: Sentence[] = [];
  const isWhole = checkEnd(lines, subject, warnings);
  const isBlank = tools.size + entries.length === 0;
  const hasCrashed = isBlank && CRASH.test(text);
  if (isBlank && !hasCrashed && !producer)
    warnings.push(
      phrase`${subject} shows no tool, so it counts as a clean run of '${UNNAMED}'; name another with ${option("producer", "NAME")}`,
    );
  if (isBlank && !hasCrashed && producer && text.trim() !== "")
    warnings.push(`${subject} has text but no finding, and counts as a clean run of ${producer}`);

  const seen = new Set([...tools, ...entries.flatMap((it) => it.tool ?? [])]);
  const byTool = groupBy(entries, (it) => producer ?? toolOf(it, seen));
  for (const tool of producer ? [producer] : isBlank ? [UNNAMED] : tools)
    if (!byTool.has(tool)) byTool.set(tool, []);
  const runs = [...byTool].map(([tool, own]): Run => {
    const findings = withoutRepeats(own.map((it) => it.finding));
    return {
      tool,
      category: null,
      complete: isWhole && !hasCrashed,
      languages: !producer && tool === UNNAMED ? languagesOf(findings) : undefined,
      targets: tool === (producer ?? UNNAMED) ? targetsOf(transcript, findings) : undefined,
      // Only a fix's columns matter, and gcc and clang print those in bytes.
      counting: certainly({ unit: "bytes", countsMark: false }),
      findings,
    };
  });
  return { format: "lines", runs, warnings };
}

function toolOf({ tool, finding }: Entry, seen: ReadonlySet<string>): string {
  const isPython = /\.(pyi?|ipynb)$/.test(finding.path ?? "");
  const python = /^[A-Z]+\d+$/.test(finding.rule ?? "") ? "ruff" : "mypy";
  return tool ?? (isPython && seen.has(python) ? python : UNNAMED);
}

/** One tool without a name must not resolve the findings of another, which the files' language may tell apart. */
function languagesOf(findings: Finding[]): string[] | undefined {
  const languages = unique(
    findings.flatMap(({ path }) => (path === null ? [] : extensionFamily(path))),
  );
  return languages.length > 0 ? languages : undefined;
}

/** The files that a build is known to have compiled. Undefined if nothing shows that it left any out. */
function targetsOf({ compiled, failure, hasSkipped }: Transcript, findings: Finding[]) {
  // An error on no file is the tool's own, as when it cannot open one.
  const hasFailed = failure ?? findings.some((it) => it.path === null && it.severity === "high");
  if (compiled.length === 0 && !hasFailed && !hasSkipped) return undefined;
  return unique([...compiled, ...findings.flatMap(({ path, target }) => target ?? path ?? [])]);
}

/** A finding in a header is printed for each file that includes it. */
function withoutRepeats(findings: Finding[]): Finding[] {
  const alike = groupBy(findings, (it) => keyOf(it.path, it.span, it.rule, it.message));
  return [...alike.values()].flatMap((all) => all.slice(0, 1));
}

/**
 * Whether the output is whole. Tools end every line, but a shell drops the last newline, so one that lacks it
 * is judged by how its last line reads. One that stops inside a finding is refused.
 */
function checkEnd(lines: readonly string[], subject: string, warnings: Sentence[]): boolean {
  const last = lines.at(-1)?.trimEnd() ?? "";
  if (last === "") return true;
  const count = (marks: RegExp) => last.match(marks)?.length ?? 0;
  const diagnostic = parseDiagnostic(last);
  const earlier = lines.slice(0, -1).flatMap((line) => parseDiagnostic(line.trimEnd()) ?? []);
  const alike = earlier.filter(({ level }) => level === diagnostic?.level);
  const isCut = diagnostic
    ? count(/[[‘]/g) > count(/[\]’]/g) ||
      /^(e|w|n|f)[a-z]*:?$/.test(diagnostic.message) ||
      (!diagnostic.rule && alike.length > 0 && alike.every(({ rule }) => rule))
    : /^\S+[:(]\d[\d:,)]*$/.test(last) || earlier.some(({ path }) => `${path}:`.startsWith(last));
  if (isCut) {
    throw new ReviewError("invalid_input", `${subject} is cut off, in line ${lines.length}`, {
      hint: "nothing was written; run the tool again, or if that is all, end the line with a newline",
    });
  }
  const isEnding = [MAKE, EXCERPT, COMPILER, TALLY, ...SIGNS.map(([, sign]) => sign)];
  if (diagnostic || isEnding.some((it) => it.test(last))) return true;
  warnings.push(`${subject} may be cut off, as its last line has no newline`);
  return false;
}
