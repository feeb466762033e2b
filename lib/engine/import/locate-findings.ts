import type { Anchor, Place } from "../../core/anchor/anchor.ts";
import { detachedAnchor } from "../../core/anchor/create-anchor.ts";
import { type FileContent, wholeText, withoutMark } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import { digestOf } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import { AnalyzedFile, type Lines } from "../../core/import/analyzed-file.ts";
import type { CoveredRun } from "../../core/import/coverage.ts";
import type { Counting, Finding, Run } from "../../core/import/finding.ts";
import { type LineFix, suggestionFor } from "../../core/import/fix.ts";
import { type Located, scopeOf } from "../../core/import/match-findings.ts";
import { asSuggestion } from "../../core/review/suggestion.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import { decodeExact } from "../../core/text/raw-bytes.ts";
import { isWorkFile, readWorkFile } from "../../io/git/work-files.ts";
import type { OpenReview } from "../open/open-review.ts";
import { locator } from "../place/create-anchor.ts";
import { tryLocate } from "./anchors.ts";
import { resolvePaths } from "./resolve-paths.ts";

export interface LocatedFinding extends Located {
  /** From the repository's root, as is `target`. */
  path: string | null;
  target: string | undefined;
  /** The finding's own lines. Its anchor also takes in those of its fix. */
  lines: Lines | null;
  suggestion: string | null;
  margins: LineFix["margins"] | undefined;
  /** Its path leads out of the repository, and was not opened. */
  outside: boolean;
}

export interface LocatedRun extends CoveredRun {
  findings: LocatedFinding[];
  warnings: Sentence[];
}

/** Lays the findings over the code. `root` is where the checkout was when the report was made. */
export async function locateFindings(
  open: OpenReview,
  runs: readonly Run[],
  root: string | undefined,
): Promise<LocatedRun[]> {
  const planned = await Promise.all(runs.map((run) => planRun(open, run, root)));
  const locate = await locator(
    open,
    planned.flatMap(({ findings }) => findings.flatMap(({ place }) => place ?? [])),
  );
  const anchorAt = (place: Place): Anchor | null => {
    const found = tryLocate(locate, place);
    return found instanceof ReviewError ? detachedAnchor(place) : found;
  };
  return planned.map((run) => ({
    ...run,
    findings: run.findings.map(({ place, ...it }) => ({ ...it, anchor: place && anchorAt(place) })),
  }));
}

async function planRun(open: OpenReview, run: Run, root: string | undefined) {
  const { resolve, contents, warnings } = await resolvePaths(open, run, root);
  const named = unique(run.findings.flatMap(({ path }) => path ?? []));
  const files = new Map<string, AnalyzedFile>();
  const changed = new Set<string>();
  for (const name of named) {
    const path = resolve(name) ?? "";
    const file = await analyzedFile(open, path, contents.get(path));
    if (!file) continue;
    const source = run.sources?.get(name);
    const read = source === undefined ? file : new AnalyzedFile(source);
    files.set(name, read);
    if (read !== file && !isSameText(read.lines, file.lines)) changed.add(name);
  }
  for (const name of changed)
    warnings.push(
      `${resolve(name)} is not as ${run.tool} read it, so its findings may be on the wrong lines; run the tool again`,
    );
  const report = digestOf(
    scopeOf(run),
    run.findings.map((it) => [it.rule, it.message, it.path, it.span, ...it.fixes]),
  );
  const findings = run.findings.map((finding, index) => {
    const name = finding.path ?? "";
    const path = finding.path === null ? null : resolve(name);
    const target = finding.target && resolve(finding.target);
    const fixable = changed.has(name) ? { ...finding, fixes: [] } : finding;
    const { lines, fix, ...hashes } = layOver(files.get(name), fixable, run.counting);
    const { start = null, end = null } = fix ?? lines ?? {};
    return {
      run,
      finding,
      sighting: `${report.slice(0, 16)}-${index}`,
      ...hashes,
      path,
      target: (target !== path && target) || undefined,
      lines,
      suggestion: fix ? asSuggestion(fix.lines) : null,
      margins: fix?.margins,
      outside: finding.path !== null && path === null,
      place: path === null ? null : { path, side: "new" as const, start, end },
    };
  });
  const targets = run.targets ? new Set(run.targets.flatMap((it) => resolve(it) ?? [])) : null;
  return { run, targets, findings, warnings };
}

const NO_FILE = new AnalyzedFile("");

/** A finding's lines, the first of its fixes that can be a suggestion, and the hashes of the text there. */
function layOver(file = NO_FILE, { path, span, fixes }: Finding, counting: Counting) {
  if (!span || ("offset" in span && file === NO_FILE))
    return { lines: null, fix: null, pointsAt: undefined, restsOn: undefined };
  const [columns] = counting.readings;
  const lines = file.linesOf(span, columns);
  let fix: LineFix | null = null;
  for (const edits of fixes)
    if (edits.every((it) => it.path === path)) fix ??= suggestionFor(file, counting, lines, edits);
  const range = ("offset" in span || span.end.column) && file.rangeOf(span, columns);
  const within = range ? file.textOf(range) : "";
  const replaced = fix?.replaced ?? "";
  const whole = within || replaced ? "" : file.lines.slice(lines.start - 1, lines.end);
  const hash = (...parts: unknown[]) => digestOf(...parts).slice(0, 8);
  return { lines, fix, pointsAt: hash(within), restsOn: hash(within, replaced, whole) };
}

/** The file with its own line ends, which offsets count: as it is on disk, if that is the code under review. */
async function analyzedFile({ repo }: OpenReview, path: string, content: FileContent | undefined) {
  const lines = wholeText(content)?.map((line, at) => (at === 0 ? withoutMark(line) : line));
  if (!content || !lines) return null;
  const matching = (bytes: Buffer | null | undefined) => {
    const file = bytes && new AnalyzedFile(decodeExact(bytes));
    return file && isSameText(file.lines, lines) ? file : null;
  };
  const { workTree } = repo;
  return (
    matching(workTree && isWorkFile(workTree, path) ? readWorkFile(workTree, path) : null) ??
    matching(await repo.objects.blob(content.id)) ??
    new AnalyzedFile(`${lines.join("\n")}\n`)
  );
}

function isSameText(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, at) => line === b[at]);
}
