import { unique } from "../../core/collections.ts";
import type { Config } from "./config.ts";
import { type GitContext, records, runGit, tryGit } from "./process.ts";

/** The remote that a partial clone gets its missing objects from. */
export function promisorRemote(config: Config): string | undefined {
  return (
    config.remotes.find((remote) => config.isTrue(`remote.${remote}.promisor`)) ??
    config.get("extensions.partialclone")
  );
}

/**
 * Fetches in one request those of `oids` that a partial clone lacks, where git would make one for each.
 * Returns those that are still missing.
 * @param isPromised whether the remote can be expected to have it; others are not asked for
 */
export async function fetchMissing(
  context: GitContext,
  remote: string,
  oids: readonly string[],
  isPromised: (oid: string) => boolean,
): Promise<Set<string>> {
  const missing = await missingAmong(context, unique(oids));
  const wanted = [...missing].filter(isPromised);
  if (wanted.length === 0) return missing;
  const options =
    "--quiet --no-tags --no-write-fetch-head --no-auto-gc --recurse-submodules=no --filter=blob:none --stdin";
  await tryGit(
    context,
    ["-c", "fetch.negotiationAlgorithm=noop", "fetch", ...options.split(" "), "--", remote],
    { input: lines(wanted) },
  );
  return missingAmong(context, [...missing]);
}

/** Those of the objects that this clone lacks. Of git's ways to ask, only this one never fetches. */
async function missingAmong(context: GitContext, oids: readonly string[]): Promise<Set<string>> {
  const args =
    "rev-list --objects --no-object-names --no-walk --filter=tree:0 --missing=allow-any --ignore-missing --stdin";
  const present = new Set(
    records(await runGit(context, args.split(" "), { input: lines(oids) }), "\n"),
  );
  return new Set(oids.filter((oid) => !present.has(oid)));
}

function lines(oids: readonly string[]): string {
  return `${oids.join("\n")}\n`;
}
