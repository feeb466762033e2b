import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import { addThread, decide, type Importer } from "../../core/import/add-thread.ts";
import { type Report, REPORT_FORMATS } from "../../core/import/finding.ts";
import { coverageOf } from "../../core/import/coverage.ts";
import { asLastKnown } from "../../core/import/history.ts";
import { keyOf } from "../../core/import/matcher.ts";
import { keyMaker } from "../../core/import/match.ts";
import { keptFinding, matchFindings, scopeOf } from "../../core/import/match-findings.ts";
import type { Note } from "../../core/review/review.ts";
import { option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { plural } from "../../core/text/wording.ts";
import { lastPlace } from "../../core/review/view.ts";
import { placeNotes } from "../place/place.ts";
import type { Transaction } from "../write/transaction.ts";
import { type ImportCounts, noCounts, record } from "./counts.ts";
import { followFinding, speakerOf, threadOf } from "./finding-thread.ts";
import { type LocatedFinding, type LocatedRun, locateFindings } from "./locate-findings.ts";
import { notesById } from "./threads.ts";

export interface FindingOptions {
  /** Takes an analyzer's findings outside the change too. */
  all?: boolean | undefined;
  /** Where the checkout was when a report was made. Defaults to what its paths show. */
  root?: string | undefined;
}

/** Makes the review's threads from an analyzer follow its latest report. */
export async function importFindings(
  transaction: Transaction,
  importer: Importer,
  { runs, warnings = [] }: Report,
  { all, root }: FindingOptions,
): Promise<ImportCounts> {
  const { open } = transaction;
  const [laid, views, changed] = await Promise.all([
    locateFindings(open, runs, root),
    placeNotes(open),
    all ? null : open.code.files().then(addedLines),
  ]);
  const located = withoutRepeats(laid);
  const live = located.filter(({ finding, outside }) => !finding.suppressed && !outside);
  const { pairs, unpaired } = matchFindings(live, views);
  const [notes, known] = [
    notesById(open.review),
    notesById(asLastKnown(open.stored, REPORT_FORMATS)),
  ];
  const nextKey = keyMaker("finding", views);
  const counts = noCounts();
  const fresh = live.filter((it) => !pairs.has(it) && (!changed || isOnChange(it, changed)));
  for (const it of fresh) {
    const { run, finding, anchor } = it;
    const key = nextKey(scopeOf(run), finding.rule, finding.message, anchor?.path, anchor?.text);
    record(transaction, counts, addThread(importer, threadOf(it), key, anchor));
  }
  for (const [it, view] of pairs) {
    const note = notes.get(view.id) as Note;
    record(
      transaction,
      counts,
      followFinding(importer, it, view, note, known.get(note.id) ?? note),
    );
  }
  const lookedAt = coverageOf(laid, open.repo.prefix);
  const paths = unpaired.flatMap((view) => [lastPlace(view)?.path, keptFinding(view)?.target]);
  const present = await open.code.new?.read(paths.filter((path) => path !== undefined));
  let unseen = 0;
  for (const view of unpaired) {
    const kept = keptFinding(view);
    // One that someone has resolved is marked too, as the tool's word that the fix worked.
    const isDue = view.status === "resolved" && known.get(view.id)?.status === "open";
    if (!kept || (view.status !== "open" && !isDue)) continue;
    const files = [lastPlace(view)?.path, kept.target].filter((path) => path !== undefined);
    const seen = lookedAt(scopeOf(kept), files, (path) => present?.has(path) ?? true);
    if (seen === "elsewhere" && view.status === "open") unseen++;
    if (seen !== "yes") continue;
    const gone = {
      ...speakerOf(kept.tool),
      status: "resolved",
      body: `No longer reported by ${kept.tool}`,
    } as const;
    record(transaction, counts, [decide(importer, view.id, null, gone)]);
    counts.resolved++;
  }
  counts.skipped = located.length - fresh.length - pairs.size;
  const notices = [
    ...warnings,
    ...laid.flatMap((it) => it.warnings),
    ...warningsFor(runs, located, fresh, live.length - fresh.length - pairs.size),
  ];
  if (unseen > 0)
    notices.push(`left open ${plural(unseen, "finding")} in files that this run did not look at`);
  for (const warning of notices) importer.warn(warning);
  return counts;
}

/** The findings of all runs, less those that an earlier run of the tool has too, as one in a header would be. */
function withoutRepeats(runs: readonly LocatedRun[]): LocatedFinding[] {
  const seen = new Set<string>();
  const identity = ({ run, finding: { rule, message, span, path }, anchor }: LocatedFinding) =>
    keyOf(scopeOf(run), rule, message, anchor?.path ?? path, span);
  return runs.flatMap(({ findings }) => {
    const own = findings.filter((it) => !seen.has(identity(it)));
    for (const it of own) seen.add(identity(it));
    return own;
  });
}

function addedLines(files: ChangedFile[]): Map<string, number[]> {
  const added = ({ hunks }: ChangedFile) =>
    hunks.flatMap(({ lines }) =>
      lines.flatMap((line) => (line.kind === "added" && line.new) || []),
    );
  return new Map(files.map((file) => [file.path, added(file)]));
}

/** On a line that the change adds, on a file that it touches, or on the project as a whole. */
function isOnChange(
  { anchor, lines, finding }: LocatedFinding,
  changed: Map<string, number[]>,
): boolean {
  if (!anchor) return true;
  const added = changed.get(anchor.path);
  return (
    added !== undefined &&
    (!lines ||
      finding.isFatal === true ||
      added.some((line) => line >= lines.start && line <= lines.end))
  );
}

function warningsFor(
  runs: Report["runs"],
  located: LocatedFinding[],
  fresh: LocatedFinding[],
  elsewhere: number,
): Sentence[] {
  const findings = (count: number) => plural(count, "finding");
  const outside = located.filter((it) => it.outside);
  const suppressed = located.filter((it) => it.finding.suppressed && !it.outside).length;
  const unfixed = fresh.filter(
    (it) => it.finding.fixes.length > 0 && it.suggestion === null,
  ).length;
  return [
    ...unique(runs.filter((run) => !run.complete).map((run) => run.tool)).map(
      (tool) => `the run of ${tool} did not finish, so none of its earlier findings was resolved`,
    ),
    elsewhere > 0 &&
      phrase`left out ${findings(elsewhere)} outside the change; ${option("all")} takes them too`,
    suppressed > 0 &&
      `left out ${findings(suppressed)} suppressed in the source or the analyzer's settings`,
    outside.length > 0 &&
      phrase`left out ${findings(outside.length)} outside the repository, such as ${outside[0]?.finding.path ?? ""}; if the report is from another checkout, name that with ${option("root")}`,
    unfixed > 0 &&
      `left out the fix of ${findings(unfixed)}: it is not beside its finding, or does not fit the file for certain`,
  ].filter((warning) => warning !== false);
}
