import type { Source } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { generations, type ReviewName } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { hasCommits } from "../../core/review/works.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { type Repository, whileUnchanged, withRepository } from "../../io/git/repository.ts";
import { emptyStoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { recordedWorkLanded } from "../catalog/landed.ts";
import { latestReviewOf, loadReview, noReviewsHint, skippedWarning } from "../catalog/load.ts";
import { summarise } from "../catalog/summaries.ts";
import {
  boundReview,
  type Branch,
  defaultBranch,
  localBranch,
  typedName,
} from "../code/branches.ts";
import { baseOfNewReview, heldBranch } from "../code/long-lived.ts";
import type { ReadOptions } from "../options.ts";
import { chooseTarget, reviewsRenamedTo } from "./choose.ts";
import { accept, type Match, matchReview, onItsBranch, withCode } from "./match.ts";
import type { OpenReview } from "./open-review.ts";
import { checkSameRepository } from "./same-history.ts";
import { readWorkspace, type Workspace } from "./workspace.ts";

/** How many of a branch's latest reviews are tried as the one that it belongs to. */
export const GENERATIONS_TRIED = 8;

export interface Intent {
  /** Passes over a branch's closed review, to the one that a write would start. */
  starts?: boolean;
  /** Does so even for a branch that is named, has landed and has no new work. */
  restarts?: boolean;
  /** Skips the check that the review belongs to this history. */
  adopt?: boolean | undefined;
}

/** Opens the review that `options` choose, for as long as `use` runs. Nothing is written. */
export function readReview<Result>(
  options: ReadOptions,
  use: (open: OpenReview) => Promise<Result>,
): Promise<Result> {
  return withRepository(options, async (repo) =>
    use(await openReview(await readWorkspace(repo, options))),
  );
}

/** Finds the review that the options choose, and reads its code. A live review keeps the result while nothing changes. */
export async function openReview(workspace: Workspace, intent: Intent = {}): Promise<OpenReview> {
  const { repo, options } = workspace;
  const { review, view, unsaved } = options;
  const question = JSON.stringify([review, view, intent.starts, intent.restarts, intent.adopt]);
  const { open, warnings } = await whileUnchanged(repo, `open ${question}`, unsaved, async () => {
    const warnings: Sentence[] = [];
    const warn = (warning: Sentence) => void warnings.push(warning);
    return { open: await findAndOpen({ ...workspace, warn }, intent), warnings };
  });
  for (const warning of warnings) workspace.warn(warning);
  return open;
}

async function findAndOpen(workspace: Workspace, intent: Intent): Promise<OpenReview> {
  // The work tree is the slowest thing to read, so it starts while the review is being found.
  if (workspace.options.review === undefined && workspace.head.kind === "branch")
    workspace.checkout().catch(() => {});
  const target = await chooseTarget(workspace);
  const open =
    "id" in target
      ? await openById(workspace, target.id)
      : await openBranch(workspace, target, intent).then((it) =>
          intent.restarts ? it : unlessLate(workspace, target, it),
        );
  await warnOfHeldBranch(workspace, open);
  return checkOpened(workspace, open, intent);
}

/** A write that names a landed branch with no new work is a late word in its finished review, and starts no empty one. */
async function unlessLate(workspace: Workspace, branch: Branch, next: OpenReview) {
  const { repo, options } = workspace;
  if (!next.follows || options.review === undefined || branch.name === defaultBranch(repo)?.name)
    return next;
  const closed = await openBranch({ ...workspace, warn() {} }, branch, {});
  const isLate =
    closed.review?.id === next.follows &&
    (await recordedWorkLanded(repo, summarise(closed.review)));
  return isLate ? openBranch(workspace, branch, {}) : next;
}

/** Warns if a change that runs from the default branch takes in commits of a branch such as `develop`. */
async function warnOfHeldBranch(workspace: Workspace, open: OpenReview): Promise<void> {
  const { repo, review, source, branch } = open;
  if (!branch || source.kind !== "branch" || source.base !== undefined) return;
  if (review?.state === "closed" || source.branch !== branch.name) return;
  const [held, usual] = [await heldBranch(repo, branch), defaultBranch(repo)];
  if (!held || !usual) return;
  const from = (base: string) => action("start", typedName(branch), option("base", base));
  workspace.warn(
    phrase`the change runs from ${usual.name}, and so includes commits of ${held.name}; ${from(held.name)} leaves them out, and ${from(usual.name)} keeps them`,
  );
}

/** Warns of what could not be read, and refuses a review of another repository's history. */
export async function checkOpened(
  workspace: Workspace,
  open: OpenReview,
  { adopt }: Intent = {},
): Promise<OpenReview> {
  const warning = skippedWarning(open.stored);
  if (warning) workspace.warn(warning);
  if (open.review && !adopt) await checkSameRepository(workspace.repo, open.review, open.code);
  return open;
}

/** The review, for actions that make no sense before there is one. */
export function requireReview({ repo, review, branch }: OpenReview): Review {
  if (review) return review;
  throw new ReviewError(
    "review_not_found",
    `${branch?.local ?? branch?.name ?? "this code"} has no review yet`,
    {
      hint:
        noReviewsHint(repo) ??
        phrase`${action("add")} starts one, and ${action("list")} shows the others`,
    },
  );
}

async function openById(workspace: Workspace, id: string): Promise<OpenReview> {
  const loaded = await loadReview(workspace.repo, id);
  const { review, stored } = loaded;
  if (!review) {
    throw new ReviewError(
      "review_not_found",
      `review ${id} cannot be read: ${stored.problems[0]?.message ?? "no event starts it"}`,
      { hint: phrase`see ${action("doctor")}` },
    );
  }
  return review.source.kind === "branch"
    ? onItsBranch(workspace, stored, review, review.source)
    : withCode(workspace, loaded, review.source, null);
}

/** The branch's open review, else its closed one, else the one that a write would start. */
export async function openBranch(
  workspace: Workspace,
  given: Branch,
  { starts }: Intent,
): Promise<OpenReview> {
  const { repo } = workspace;
  const branch = await unlessEdited(workspace, given);
  let closed: Match | undefined;
  let passedOver: string | undefined;
  let finished: Review | undefined;
  for await (const id of candidatesFor(repo, branch)) {
    const { stored, review } = await loadReview(repo, id);
    if (review?.source.kind !== "branch") continue;
    if (review.state === "closed" && starts) finished ??= review;
    if (review.state === "closed" && (starts || closed)) continue;
    const match = await matchReview(workspace, stored, review, branch, starts);
    if (match?.open.review?.state === "open") return accept(workspace, match);
    if (match && !starts) closed ??= match;
    if (match || review.state !== "open" || passedOver !== undefined) continue;
    if (!(await recordedWorkLanded(repo, summarise(review)))) passedOver = id;
    else if (starts) finished ??= review;
  }
  if (closed) return accept(workspace, closed);
  if (passedOver !== undefined)
    workspace.warn(
      phrase`review ${passedOver} has this branch's name, but is about other work; if it is this branch's after all, run ${action("start", typedName(branch), option("review", passedOver))}`,
    );
  const base = await baseOfNewReview(repo, branch);
  const source = { kind: "branch", branch: branch.name, ...(base && { base }) } as const;
  const next = await openNew(workspace, branchReviewName(branch), source, branch);
  return finished && hasNothingNew(next, finished) ? { ...next, follows: finished.id } : next;
}

/** Whether an earlier review had commits, and the code is its last one or no change at all. */
function hasNothingNew({ code }: OpenReview, earlier: Review): boolean {
  const last = eventsOf(earlier.events, "version").findLast(hasCommits);
  if (!last || code.missing || code.uncommitted) return false;
  return code.head === last.head || code.changedPaths.length === 0;
}

/** The reviews that may be a branch's, the likeliest first. Most branches need only the first. */
async function* candidatesFor(repo: Repository, branch: Branch): AsyncGenerator<string> {
  const { tips } = catalogOf(repo.refs);
  const bound = boundReview(repo, branch);
  if (bound !== undefined && tips.has(bound)) yield bound;
  const { ids } = generations(branchReviewName(branch), tips);
  yield* ids.slice(0, GENERATIONS_TRIED).filter((id) => id !== bound);
  const renamed = unique(await reviewsRenamedTo(repo, branch));
  yield* renamed.filter((id) => id !== bound && !ids.includes(id));
}

/** Uncommitted edits are a mirror's own work, unless the branch that it follows is under review. */
async function unlessEdited(workspace: Workspace, branch: Branch): Promise<Branch> {
  const { repo } = workspace;
  const { name, local, isMirror } = branch;
  if (!isMirror || local === null || local !== repo.refs.current) return branch;
  if ((await latestReviewOf(repo, name))?.state === "open") return branch;
  return (await workspace.checkout()).hasTrackedEdits ? localBranch(repo, local, name) : branch;
}

export function branchReviewName({ name }: Branch): ReviewName {
  return { label: name, name };
}

/** The next review of this name, which the first write will start. */
export function openNew(
  workspace: Workspace,
  reviewName: ReviewName,
  source: Source,
  branch: Branch | null,
  patch?: string,
): Promise<OpenReview> {
  const { next } = generations(reviewName, catalogOf(workspace.repo.refs).tips);
  return withCode(
    workspace,
    { stored: emptyStoredReview(next), review: null },
    source,
    branch,
    patch,
  );
}
