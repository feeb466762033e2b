// A sync brings reviews and no branches, so a review may arrive ahead of its code.
import { groupBy } from "../../core/collections.ts";
import { hasCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { loadIfReadable } from "../catalog/load.ts";
import { summarise } from "../catalog/summaries.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import type { Traffic } from "./traffic.ts";

const MOST_NAMED = 5;

/** Warns of the open reviews that received a version, and are now at a commit that this clone lacks. */
export async function warnOfLackingCode(
  repo: Repository,
  received: readonly Traffic[],
  options: RepositoryOptions,
): Promise<void> {
  const { unarchived } = catalogOf(repo.refs);
  const lacking: Traffic[] = [];
  for (const traffic of received.filter(({ id, types }) => types.version && unarchived.has(id))) {
    const review = (await loadIfReadable(repo, traffic.id))?.review;
    const head = review?.state === "open" && summarise(review).last?.head;
    if (head && !(await hasCommit(repo, head))) lacking.push(traffic);
  }
  for (const [remote, all] of groupBy(lacking, (it) => it.remote)) {
    const named = `${all.length === 1 ? "review" : "reviews"} ${all.map(({ id }) => id).join(", ")}`;
    const fetch = repo.config.remotes.includes(remote) ? `git fetch ${remote}` : "git fetch";
    warn(
      options,
      `this clone lacks the newest code of ${all.length > MOST_NAMED ? `${all.length} reviews` : named}; \`${fetch}\` brings it once it is pushed`,
    );
  }
}
