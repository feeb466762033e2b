import { existsSync, realpathSync } from "node:fs";
import { resolve as resolveOnDisk } from "node:path";
import type { FileContent } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import type { Run } from "../../core/import/finding.ts";
import { likeliestRoot, normalPath, splits } from "../../core/import/report-paths.ts";
import { isRepositoryPath } from "../../core/path.ts";
import { option, phrase, type Sentence } from "../../core/text/phrase.ts";
import type { OpenReview } from "../open/open-review.ts";

export interface ReportPaths {
  /** The path from the repository's root. Null if it leads outside. */
  resolve: (path: string) => string | null;
  contents: ReadonlyMap<string, FileContent>;
  warnings: Sentence[];
}

/** Finds the files that a run names. `given` is where the checkout was, or where relative paths start. */
export async function resolvePaths(
  { repo, code }: OpenReview,
  run: Run,
  given: string | undefined,
): Promise<ReportPaths> {
  const normal = (paths: (string | null)[]) =>
    unique(paths.flatMap((path) => (path === null ? [] : normalPath(path))));
  const found = new Set(normal(run.findings.map(({ path }) => path)));
  const paths = unique([...found, ...normal(run.targets ?? [])]);
  const here =
    repo.workTree === null ? [] : [repo.workTree, realpathSync(repo.workTree)].map(asRoot);
  const inside = given === undefined ? undefined : directoryInside(here, repo.prefix, given);
  const usual = run.isFromRoot ? ["", repo.prefix] : [repo.prefix, ""];
  const bases = inside === undefined ? unique(usual) : [inside];
  const below = (base: string, path: string) => [normalPath(base + path)].filter(isRepositoryPath);

  const ownRoot = here.find((it) => paths.some((path) => path.startsWith(it)));
  // A clean file's content is needed only to find another machine's root.
  const candidates = paths.flatMap((path) => {
    if (!path.startsWith("/")) return bases.flatMap((base) => below(base, path));
    return ownRoot && !found.has(path) ? [] : splits(path).map(({ rest }) => rest);
  });
  const contents = (await code.new?.read(candidates)) ?? new Map<string, FileContent>();
  const exists = (path: string) => contents.has(path);
  const isNamedRoot = given !== undefined && (inside === undefined || given.startsWith("/"));
  const root =
    (inside !== undefined && ownRoot) ||
    (isNamedRoot ? asRoot(given) : (ownRoot ?? likeliestRoot(paths, exists)));

  const relative = paths.filter((path) => !path.startsWith("/"));
  const fitting = (base: string) => relative.filter((path) => below(base, path).some(exists));
  const ranked = bases.toSorted((a, b) => fitting(b).length - fitting(a).length);
  const [best = [], second = []] = ranked.map(fitting);
  const [twin] = best.length === second.length && !run.isFromRoot ? best : [];
  const resolve = (named: string): string | null => {
    const path = normalPath(named);
    if (path.startsWith("/")) return splits(path).find((it) => it.root === root)?.rest ?? null;
    const options = ranked.flatMap((base) => below(base, path));
    return options.find(exists) ?? options[0] ?? null;
  };
  const warnings =
    twin && second.includes(twin)
      ? [
          phrase`took ${twin} for ${resolve(twin) ?? twin}; if the tool ran elsewhere, name that directory with ${option("root")}`,
        ]
      : [];
  return { resolve, contents, warnings };
}

function asRoot(path: string): string {
  return normalPath(`${path}/`).replace(/\/?$/, "/");
}

/** A directory of the work tree as a prefix of paths. Undefined for any other. */
function directoryInside(roots: string[], prefix: string, given: string): string | undefined {
  const directory = resolveOnDisk(roots[0] ?? "/", prefix, given);
  const root = roots.find((it) => asRoot(directory).startsWith(it));
  return root && existsSync(directory) ? asRoot(directory).slice(root.length) : undefined;
}
