import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { groupBy } from "../../core/collections.ts";
import { addThread, decide, type Importer } from "../../core/import/add-thread.ts";
import type { Report } from "../../core/import/finding.ts";
import { asLastKnown } from "../../core/import/history.ts";
import { keyMaker } from "../../core/import/match.ts";
import {
  keptFinding,
  matchFindings,
  REPORT_FORMATS,
  scopeOf,
} from "../../core/import/match-findings.ts";
import type { Note } from "../../core/review/review.ts";
import { option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { plural } from "../../core/text/wording.ts";
import { placeNotes } from "../place/place.ts";
import type { Transaction } from "../write/transaction.ts";
import { type ImportCounts, noCounts, record } from "./counts.ts";
import { followFinding, speakerOf, threadOf } from "./finding-thread.ts";
import { type LocatedFinding, locateFindings } from "./locate-findings.ts";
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
  { runs }: Report,
  { all, root }: FindingOptions,
): Promise<ImportCounts> {
  const { open } = transaction;
  const [located, views, changed] = await Promise.all([
    locateFindings(open, runs, root),
    placeNotes(open),
    all ? null : open.code.files().then(addedLines),
  ]);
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
  const complete = completeScopes(runs, located);
  for (const view of unpaired) {
    const kept = keptFinding(view);
    const isGone = kept && complete.has(scopeOf(kept)) && known.get(view.id)?.status === "open";
    // One that a person has resolved is marked too, so that it is reopened if it returns.
    if (!isGone || (view.status !== "open" && view.status !== "resolved")) continue;
    const gone = {
      ...speakerOf(kept.tool),
      status: "resolved",
      body: `No longer reported by ${kept.tool}`,
    } as const;
    record(transaction, counts, [decide(importer, view.id, null, gone)]);
    counts.resolved++;
  }
  counts.skipped = located.length - fresh.length - pairs.size;
  for (const warning of warningsFor(runs, located, fresh, live.length - fresh.length - pairs.size))
    importer.warn(warning);
  return counts;
}

/** The scopes in which a finding's absence means something. It does not if none of their paths was understood. */
function completeScopes(runs: Report["runs"], located: LocatedFinding[]): Set<string> {
  const scopes = new Set(runs.map(scopeOf));
  for (const run of runs) if (!run.complete) scopes.delete(scopeOf(run));
  const inFiles = located.filter(({ finding }) => finding.path !== null);
  for (const [run, own] of groupBy(inFiles, (it) => it.run))
    if (own.every(({ outside }) => outside)) scopes.delete(scopeOf(run));
  return scopes;
}

function addedLines(files: ChangedFile[]): Map<string, number[]> {
  const added = ({ hunks }: ChangedFile) =>
    hunks.flatMap(({ lines }) =>
      lines.flatMap((line) => (line.kind === "added" && line.new) || []),
    );
  return new Map(files.map((file) => [file.path, added(file)]));
}

/** On a line that the change adds, on a file that it touches, or on the project as a whole. */
function isOnChange({ anchor, lines }: LocatedFinding, changed: Map<string, number[]>): boolean {
  if (!anchor) return true;
  const added = changed.get(anchor.path);
  return (
    added !== undefined &&
    (!lines || added.some((line) => line >= lines.start && line <= lines.end))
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
    ...runs.map(
      ({ tool, complete }) =>
        !complete &&
        `the run of ${tool} did not finish, so none of its earlier findings was resolved`,
    ),
    elsewhere > 0 &&
      phrase`left out ${findings(elsewhere)} outside the change; ${option("all")} takes them too`,
    suppressed > 0 &&
      `left out ${findings(suppressed)} suppressed in the source or the analyzer's settings`,
    outside.length > 0 &&
      phrase`left out ${findings(outside.length)} outside the repository, such as ${outside[0]?.finding.path ?? ""}; if the report is from another checkout, name that with ${option("root")}`,
    unfixed > 0 &&
      `left out the fix of ${findings(unfixed)}: a suggestion can only replace the lines that it is on`,
  ].filter((warning) => warning !== false);
}
