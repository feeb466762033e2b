import { shortHash } from "../../core/changeset/sketch.ts";
import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { generations } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { cameAfter } from "../../core/review/works.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { branchTip } from "../../io/git/head.ts";
import { branchesContaining } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { allTips, catalogOf } from "../../io/store/tips.ts";
import { mapReviews, noReviewsHint } from "../catalog/load.ts";
import { lookUp } from "../catalog/lookup.ts";
import { archivedBranches, readTrailers, type TipTrailers } from "../catalog/tip-message.ts";
import {
  boundBranches,
  boundReview,
  type Branch,
  branchNamed,
  findBranch,
  localBranch,
  remoteRefs,
  remoteTips,
  tipOf,
} from "../code/branches.ts";
import { detachedAt } from "../code/detached.ts";
import { soleBookmark } from "./bookmark.ts";
import type { Workspace } from "./workspace.ts";

/** A review by its id, or whichever review a branch has. */
export type Target = { id: string } | Branch;

export async function chooseTarget({ repo, head, options }: Workspace): Promise<Target> {
  if (options.review !== undefined) {
    const isCurrent = head.kind !== "detached" && head.branch === options.review;
    return isCurrent ? localBranch(repo, head.branch) : namedTarget(repo, options.review);
  }
  const bookmark = head.kind === "detached" && soleBookmark(head.bookmarks);
  if (bookmark) return localBranch(repo, bookmark);
  return head.kind === "detached"
    ? { id: await reviewAt(repo, head.commit) }
    : localBranch(repo, head.branch);
}

async function namedTarget(repo: Repository, text: string): Promise<Target> {
  const { tips } = catalogOf(repo.refs);
  if (tips.has(text)) return { id: text };
  const branch = await findBranch(repo, text);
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

/**
 * The one review whose branch's tip or recorded head is `commit`, else the one that has it among its
 * commits. Open reviews go before closed ones.
 */
async function reviewAt(repo: Repository, commit: string): Promise<string> {
  const holders = new Set(await branchesContaining(repo, commit));
  const candidates = await mapReviews(
    repo,
    ({ review }) => {
      if (!review) return undefined;
      const { id, state, source, events } = review;
      const names = source.kind === "branch" ? [source.branch] : [];
      const refs = [
        ...[...boundBranches(repo, id), ...names].map((branch) => `refs/heads/${branch}`),
        ...names.flatMap((name) => remoteRefs(repo, { name })),
      ];
      const recorded = eventsOf(events, "version");
      const heads = [
        ...refs.map((ref) => repo.refs.oids.get(ref)),
        ...recorded.map((it) => it.head),
      ];
      const isHead = heads.includes(commit);
      const mayHold =
        refs.some((ref) => holders.has(ref)) || recorded.some((it) => cameAfter(it, commit));
      return isHead || mayHold ? { id, state, isHead, review } : undefined;
    },
    () => {},
    await reviewsNear(repo, commit, holders),
  );
  const matches = candidates.filter(({ isHead }) => isHead);
  for (const it of matches.length === 0 ? candidates : []) {
    const { review } = it;
    const work = { source: review.source, branch: await branchOf(repo, review), review };
    if ((await detachedAt(repo, commit, work)) === "inside") matches.push(it);
  }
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

/** The reviews that may have recorded the commit, or whose branch is among the refs that hold it. */
function reviewsNear(repo: Repository, commit: string, holders: ReadonlySet<string>) {
  const bindings = [...repo.config.bySubsection("branch", "review")];
  const bound = new Set(
    bindings.flatMap(([it, id]) => (holders.has(`refs/heads/${it}`) ? id : [])),
  );
  const lastPart = (name: string) => name.slice(name.lastIndexOf("/") + 1);
  const [names, hash] = [new Set([...holders].map(lastPart)), shortHash(commit)];
  return lookUp(
    repo,
    ({ id, branch, heads, earlier }) =>
      bound.has(id) ||
      (branch !== null && names.has(lastPart(branch))) ||
      heads.includes(commit) ||
      earlier.includes(hash),
  );
}

/** The branch that a review is bound to or named for. One that has gone on to another review is not it. */
export async function branchOf(repo: Repository, { id, source }: Review): Promise<Branch | null> {
  if (source.kind !== "branch") return null;
  const [bound] = boundBranches(repo, id);
  if (bound !== undefined) return localBranch(repo, bound, source.base);
  const branch = await branchNamed(repo, source.branch);
  const other = boundReview(repo, branch);
  return other !== undefined && catalogOf(repo.refs).tips.has(other) ? null : branch;
}

/** Reviews that say they are of this branch, and those of a branch that is gone whose head is its tip. */
export async function reviewsRenamedTo(repo: Repository, branch: Branch): Promise<string[]> {
  const tips = allTips(repo).filter(({ ref }) => !ref.startsWith("refs/local-reviews/"));
  const trailers = await Promise.all(tips.map((tip) => readTrailers(repo, tip)));
  const head = tipOf(repo, branch);
  const isGone = (name = "") => !branchTip(repo, name) && remoteTips(repo, name).length === 0;
  const matches = (it: TipTrailers | undefined) =>
    it?.branch === branch.name || (it?.head === head && isGone(it.branch));
  const archived = (await archivedBranches(repo, branch.name, head)).filter(matches);
  return [
    ...tips.filter((_, at) => matches(trailers[at])).map(({ review }) => review),
    ...archived.map(({ id }) => id),
  ];
}
