// The commit with which each review landed, also in a clone that never had its commits.
import { compareText, groupBy, unique } from "../../core/collections.ts";
import { pathHash } from "../../core/digest.ts";
import type { EventOf } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import type { Outcome } from "../../core/team/past.ts";
import { lineHistory } from "../../io/git/file-history.ts";
import { askGit } from "../../io/git/process.ts";
import { hasCommit, isAncestor } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { fingerprintOf } from "../code/code.ts";
import { findTarget } from "../gate/policy.ts";
import { findLanded } from "./landed.ts";
import { summarise } from "./summaries.ts";

/** How far back the target's history is read for a version's content. */
const MOST_COMMITS = 5000;

/** By review id: what its `close` recorded, else what its commits show, else what its last version does. */
export async function findLandings(
  repo: Repository,
  reviews: readonly Review[],
): Promise<Map<string, string>> {
  const landings = new Map<string, string>();
  for (const { id, events } of reviews.filter(({ state }) => state === "closed")) {
    const recorded = eventsOf(events, "close").findLast(({ landed }) => landed)?.landed;
    if (recorded) landings.set(id, recorded);
  }
  const unknown = () => reviews.filter(({ id }) => !landings.has(id));
  for (const [id, commit] of await findLanded(repo, unknown().map(summarise)))
    landings.set(id, commit);
  for (const [id, commit] of await byContent(repo, unknown())) landings.set(id, commit);
  return landings;
}

export function outcomeOf({ id, title, state }: Review, landings: Map<string, string>): Outcome {
  const landedCommit = landings.get(id) ?? null;
  return { review: id, title, outcome: landedCommit ? "landed" : state, landedCommit };
}

/** For reviews whose head this clone lacks: the commit that made exactly the files of their last version. */
async function byContent(
  repo: Repository,
  reviews: readonly Review[],
): Promise<[string, string][]> {
  const wanted: { id: string; version: EventOf<"version">; base: string; tree: string }[] = [];
  for (const { id, events } of reviews) {
    const version = eventsOf(events, "version").at(-1);
    if (!version?.base || !version.head) continue;
    const [base, hasHead] = await Promise.all([
      repo.objects.commit(version.base),
      hasCommit(repo, version.head),
    ]);
    if (base && (version.uncommitted || !hasHead))
      wanted.push({ id, version, base: version.base, tree: base.tree });
  }
  const target = wanted.length > 0 ? await findTarget(repo) : null;
  if (!target) return [];
  const bases = unique(wanted.map(({ base }) => base));
  const oldest = await askGit(repo, ["merge-base", "--octopus", target.tip, ...bases]);
  const history = await lineHistory(repo, target.tip, oldest, MOST_COMMITS);
  const commits = [...groupBy(history.toReversed(), ({ commit }) => commit)].map(([oid, all]) => {
    const changes = all.map(({ path, entry }) => ({ path, old: null, new: entry }));
    return { oid, changes: changes.sort((a, b) => compareText(a.path, b.path)) };
  });
  const byFirstPath = groupBy(commits, ({ changes }) => pathHash(changes[0]?.path ?? ""));
  const found: [string, string][] = [];
  for (const { id, version, base, tree } of wanted) {
    for (const { oid, changes } of byFirstPath.get(version.pathHashes[0] ?? "") ?? []) {
      const isSame = fingerprintOf(tree, new Snapshot(repo, base), changes) === version.fingerprint;
      if (!isSame || (await isAncestor(repo, oid, base))) continue;
      found.push([id, oid]);
      break;
    }
  }
  return found;
}
