import { groupBy, unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { localBranches } from "../../io/git/head.ts";
import { mergeBase } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readSeriesCommits } from "../../io/git/series.ts";
import { latestReviewOf } from "../catalog/load.ts";
import { namedTarget } from "../code/base.ts";
import {
  type Branch,
  branchNamed,
  defaultBranch,
  findBranch,
  tipOf,
  withoutRemote,
} from "../code/branches.ts";

/** The branches on the way from `top` down to the base, by first parents: the lowest first, and `top` last. */
export async function stackedBranches(repo: Repository, top: Branch, given: string | undefined) {
  const base = given ?? repo.config.get("review.base") ?? defaultBranch(repo)?.name;
  const [target, head] = [base && (await namedTarget(repo, base)), tipOf(repo, top)];
  const fork = target && head && (await mergeBase(repo, head, ...target.tips));
  if (!base || !target || !head || !fork) {
    throw new ReviewError(
      "base_not_found",
      `cannot tell what the stack of ${top.name} is based on`,
      {
        hint: phrase`name it with ${option("base", "BRANCH")}`,
      },
    );
  }
  const parentOf = new Map(
    (await readSeriesCommits(repo, fork, head)).map(({ view }) => [view.id, view.parents[0]]),
  );
  const [local, byTip] = [localBranches(repo), branchesByTip(repo)];
  const branches = [top];
  for (let id = parentOf.get(head); id && parentOf.has(id); id = parentOf.get(id)) {
    const name = await oneOf(repo, byTip.get(id)?.filter((it) => it !== target.name) ?? [], local);
    const branch = name && ((await findBranch(repo, name)) ?? (await branchNamed(repo, name)));
    if (branch && branch.name !== top.name) branches.unshift(branch);
  }
  return { base, branches };
}

/** The names of all branches by their tips: here, or for one that is not here, on a remote. */
export function branchesByTip(repo: Repository): Map<string | null, string[]> {
  const remote = [...repo.refs.oids.keys()]
    .filter((ref) => ref.startsWith("refs/remotes/"))
    .flatMap((ref) => withoutRemote(repo, ref.slice("refs/remotes/".length)) ?? []);
  const names = unique([...localBranches(repo), ...remote]).filter((it) => it !== "HEAD");
  return groupBy(names, (name) => tipOf(repo, { name, local: name }));
}

/** Of branches at one commit, the one with an open review, else the local one. */
async function oneOf(repo: Repository, names: string[], local: string[]) {
  if (names.length < 2) return names[0];
  const reviews = await Promise.all(names.map((name) => latestReviewOf(repo, name)));
  const reviewed = names.filter((_, at) => reviews[at]?.state === "open");
  const [name, other] = reviewed.length > 0 ? reviewed : names.filter((it) => local.includes(it));
  if (name && !other) return name;
  throw new ReviewError("invalid_input", `${names.join(" and ")} are at the same commit`, {
    hint: phrase`keep one under review: ${action("start", "BRANCH")} says which belongs to the stack`,
  });
}
