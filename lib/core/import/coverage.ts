// Where a finding's absence from a report means that it has gone.
import { groupBy } from "../collections.ts";
import { isWithin } from "../path.ts";
import type { Finding, Run } from "./finding.ts";
import { scopeOf } from "./match-findings.ts";

/** A run with its paths from the repository's root. */
export interface CoveredRun {
  run: Run;
  targets: ReadonlySet<string> | null;
  findings: readonly { finding: Finding; path: string | null; outside: boolean }[];
}

/** `elsewhere`: the tool ran to its end, but on other files. */
type Looked = "yes" | "no" | "elsewhere";

/**
 * Tells whether the runs looked where an earlier finding was. `files` are the finding's own and the one that it
 * was found through, if it has them.
 * @param directory where the import is made: a run with nothing outside it is taken to be of that directory
 */
export function coverageOf(runs: readonly CoveredRun[], directory: string) {
  const byScope = groupBy(
    runs.map((run) => reachOf(run, directory.replace(/\/$/, ""))),
    ({ scope }) => scope,
  );
  return (scope: string, files: readonly string[], exists: (path: string) => boolean): Looked => {
    const all = byScope.get(scope) ?? [];
    const reaching = all.filter(({ reaches }) => reaches(files) || !files.every(exists));
    if (reaching.length === 0) return all.some((it) => it.isSound) ? "elsewhere" : "no";
    const [path = ""] = files;
    return reaching.every((it) => it.isSound && !it.unread.has(path)) ? "yes" : "no";
  };
}

/** A file's extension, with those of C and C++ as one. Unlike a highlighter's language, every file has one. */
export function extensionFamily(path: string): string {
  const extension = /\.([^./\\]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  return /^([ch](c|h|pp|xx|\+\+)?|mm?|inc|inl|ipp)$/.test(extension) ? "c" : extension;
}

function reachOf({ run, targets, findings }: CoveredRun, directory: string) {
  const inFiles = findings.filter(({ finding }) => finding.path !== null);
  const isLocal = inFiles.every(({ path }) => path === null || isWithin(path, directory));
  const reaches = (files: readonly string[]) => {
    if (files.length === 0) return targets?.size !== 0;
    return files.some(
      (path) =>
        targets?.has(path) ??
        ((!isLocal || isWithin(path, directory)) &&
          (run.languages?.includes(extensionFamily(path)) ?? true)),
    );
  };
  return {
    scope: scopeOf(run),
    reaches,
    // If none of its paths was understood, its findings may well be the earlier ones.
    isSound: run.complete && (inFiles.length === 0 || inFiles.some(({ outside }) => !outside)),
    unread: new Set(findings.flatMap(({ finding, path }) => (finding.isFatal && path) || [])),
  };
}
