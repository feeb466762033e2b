import { realpathSync } from "node:fs";
import type { Anchor } from "../../core/anchor/anchor.ts";
import { detachedAnchor } from "../../core/anchor/create-anchor.ts";
import { type FileContent, wholeText } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import { digestOf } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Finding, Run } from "../../core/import/finding.ts";
import { type Counted, linesOf, suggestionFor } from "../../core/import/fix.ts";
import { type Located, scopeOf } from "../../core/import/match-findings.ts";
import { likeliestRoot, normalPath, splits } from "../../core/import/report-paths.ts";
import { isRepositoryPath } from "../../core/path.ts";
import { asSuggestion } from "../../core/review/suggestion.ts";
import type { OpenReview } from "../open/open-review.ts";
import { locator } from "../place/create-anchor.ts";
import { tryLocate } from "./anchors.ts";

export interface LocatedFinding extends Located {
  /** The finding's own lines. Its anchor also takes in those of its fix. */
  lines: { start: number; end: number } | null;
  suggestion: string | null;
  /** Its path leads out of the repository, and was not opened. */
  outside: boolean;
}

/** Lays the findings over the code. `root` is where the checkout was when the report was made. */
export async function locateFindings(
  open: OpenReview,
  runs: readonly Run[],
  root: string | undefined,
): Promise<LocatedFinding[]> {
  const planned = (await Promise.all(runs.map((run) => planRun(open, run, root)))).flat();
  const locate = await locator(
    open,
    planned.flatMap(({ place }) => place ?? []),
  );
  return planned.map(({ place, ...located }) => {
    const found = place && tryLocate(locate, place);
    const anchor: Anchor | null =
      found instanceof ReviewError ? place && detachedAnchor(place) : found;
    return { ...located, anchor };
  });
}

async function planRun(open: OpenReview, run: Run, root: string | undefined) {
  const named = unique(run.findings.flatMap(({ path }) => (path === null ? [] : normalPath(path))));
  const { contents, resolve } = await resolvePaths(open, named, root);
  const crlf = await filesWithCrlf(open, run, (path) => contents.get(resolve(path) ?? ""));
  const report = digestOf(
    scopeOf(run),
    run.findings.map((it) => [it.rule, it.message, it.path, it.span]),
  );
  return run.findings.map((finding, index) => {
    const path = finding.path === null ? null : resolve(finding.path);
    const content = path === null ? undefined : contents.get(path);
    const lineEnd = content && crlf.has(content) ? "\r\n" : "\n";
    const file: Counted = { lines: wholeText(content) ?? [], unit: run.unit, lineEnd };
    const { span } = finding;
    const lines = span && ("start" in span || file.lines.length > 0) ? linesOf(file, span) : null;
    const fix = lines && firstFix(finding, file, lines);
    const { start = null, end = null } = fix ?? lines ?? {};
    return {
      run,
      finding,
      sighting: `${report.slice(0, 16)}-${index}`,
      lines,
      suggestion: fix ? asSuggestion(fix.lines) : null,
      outside: finding.path !== null && path === null,
      place: path === null ? null : { path, side: "new" as const, start, end },
    };
  });
}

/** The first of a finding's fixes that can be a suggestion: one run of lines in its own file. */
function firstFix({ path, fixes }: Finding, file: Counted, lines: { start: number; end: number }) {
  for (const fix of fixes) {
    const found = fix.every((it) => it.path === path) && suggestionFor(file, lines, fix);
    if (found) return found;
  }
  return null;
}

async function resolvePaths(
  { repo, code }: OpenReview,
  paths: string[],
  given: string | undefined,
) {
  const relative = (path: string) =>
    [path, normalPath(repo.prefix + path)].filter(isRepositoryPath);
  const candidates = paths.flatMap((path) =>
    path.startsWith("/") ? splits(path).map(({ rest }) => rest) : relative(path),
  );
  const contents = (await code.new?.read(candidates)) ?? new Map<string, FileContent>();
  const asRoot = (path: string) => normalPath(`${path}/`).replace(/\/?$/, "/");
  const here =
    repo.workTree === null ? [] : [repo.workTree, realpathSync(repo.workTree)].map(asRoot);
  const root =
    given === undefined
      ? (here.find((it) => paths.some((path) => path.startsWith(it))) ??
        likeliestRoot(paths, (it) => contents.has(it)))
      : asRoot(given);
  const resolve = (named: string): string | null => {
    const path = normalPath(named);
    if (path.startsWith("/")) return splits(path).find((it) => it.root === root)?.rest ?? null;
    const options = relative(path);
    return options.find((it) => contents.has(it)) ?? options[0] ?? null;
  };
  return { contents, resolve };
}

/**
 * The files with CRLF line ends among those that a report gives offsets into. Nothing else depends on line
 * ends.
 */
async function filesWithCrlf(
  { repo }: OpenReview,
  { findings }: Run,
  contentOf: (path: string) => FileContent | undefined,
) {
  const byOffset = findings.filter(({ span, fixes }) =>
    [span, ...fixes.flat().map((it) => it.span)].some((it) => it && "offset" in it),
  );
  const contents = unique(byOffset.flatMap(({ path }) => (path && contentOf(path)) || []));
  const blobs = await Promise.all(contents.map(({ id }) => repo.objects.blob(id)));
  return new Set(contents.filter((_, at) => blobs[at]?.includes("\r\n")));
}
