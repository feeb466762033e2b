import { ReviewError } from "../../core/error.ts";
import { generations } from "../../core/review/ids.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { branchTip } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { mapReviews, noReviewsHint } from "../catalog/load.ts";
import { readTrailers, type TipTrailers } from "../catalog/tip-message.ts";
import {
  boundBranches,
  type Branch,
  findBranch,
  localBranch,
  remoteTips,
  tipOf,
} from "../code/branches.ts";
import type { Workspace } from "./workspace.ts";

/** A review by its id, or whichever review a branch has. */
export type Target = { id: string } | Branch;

export async function chooseTarget({ repo, head, options }: Workspace): Promise<Target> {
  if (options.review !== undefined) {
    const isCurrent = head.kind !== "detached" && head.branch === options.review;
    return isCurrent ? localBranch(repo, head.branch) : namedTarget(repo, options.review);
  }
  return head.kind === "detached"
    ? { id: await reviewAt(repo, head.commit) }
    : localBranch(repo, head.branch);
}

function namedTarget(repo: Repository, text: string): Target {
  const { tips } = catalogOf(repo.refs);
  if (tips.has(text)) return { id: text };
  const branch = findBranch(repo, text);
  if (branch) return branch;
  const [ofGoneBranch] = generations({ label: text, name: text }, tips).ids;
  const starting = text === "" ? [] : [...tips.keys()].filter((id) => id.startsWith(text));
  const id = ofGoneBranch ?? (starting.length === 1 ? starting[0] : undefined);
  if (id !== undefined) return { id };
  throw new ReviewError("review_not_found", `there is no review or branch '${text}'`, {
    hint:
      noReviewsHint(repo) ??
      phrase`${action("list", option("all"))} shows the reviews, and ${action("sync")} fetches others'`,
  });
}

/** The one review whose branch's tip or recorded head is `commit`. Open reviews go before closed ones. */
async function reviewAt(repo: Repository, commit: string): Promise<string> {
  const matches = await mapReviews(
    repo,
    ({ review }) => {
      if (!review) return undefined;
      const { id, state, source, versions } = review;
      const name = source.kind === "branch" ? [source.branch] : [];
      const tips = [...boundBranches(repo, id), ...name].map((branch) => branchTip(repo, branch));
      const heads = [
        ...tips,
        ...name.flatMap((it) => remoteTips(repo, it)),
        ...versions.map(({ head }) => head),
      ];
      return heads.includes(commit) ? { id, state } : undefined;
    },
    () => {},
  );
  const open = matches.filter(({ state }) => state === "open");
  const ids = (open.length > 0 ? open : matches).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  const found = ids.length === 0 ? "no review is" : `several reviews are (${ids.join(", ")})`;
  const error = new ReviewError(
    "review_not_found",
    `HEAD is detached at ${shortId(commit)}, and ${found} about that commit`,
    {
      hint: phrase`name one with ${option("review", "ID|BRANCH")}, or begin one with ${action("start", "HEAD")}`,
    },
  );
  const more = noReviewsHint(repo);
  throw more ? error.alsoHint(more) : error;
}

/** Reviews that say they are of this branch, and those of a branch that is gone whose head is its tip. */
export async function reviewsRenamedTo(repo: Repository, branch: Branch): Promise<string[]> {
  const tips = [...catalogOf(repo.refs).tips.values()]
    .flat()
    .filter(({ ref }) => !ref.startsWith("refs/local-reviews/"));
  const trailers = await Promise.all(tips.map((tip) => readTrailers(repo, tip)));
  const head = tipOf(repo, branch);
  const matches = (it: TipTrailers | undefined) =>
    it?.branch === branch.name || (it?.head === head && findBranch(repo, it.branch ?? "") === null);
  return tips.filter((_, at) => matches(trailers[at])).map(({ review }) => review);
}
