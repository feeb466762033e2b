import type { Source } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { generations, type ReviewName } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { action, phrase, type Sentence } from "../../core/text/phrase.ts";
import { type Repository, whileUnchanged, withRepository } from "../../io/git/repository.ts";
import { emptyStoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { type Loaded, loadReview, noReviewsHint, skippedWarning } from "../catalog/load.ts";
import {
  bindingKey,
  boundBranches,
  type Branch,
  branchNamed,
  defaultBranch,
  localBranch,
} from "../code/branches.ts";
import { capture } from "../code/capture.ts";
import type { ReadOptions } from "../options.ts";
import { chooseTarget, reviewsRenamedTo } from "./choose.ts";
import type { OpenReview } from "./open-review.ts";
import { checkSameRepository, isSameWork } from "./same-history.ts";
import { readWorkspace, type Workspace } from "./workspace.ts";

/** How many of a branch's latest reviews are tried as the one that it belongs to. */
export const GENERATIONS_TRIED = 8;

export interface Intent {
  /** Passes over a branch's closed review, to the one that a write would start. */
  starts?: boolean;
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
  const question = JSON.stringify([review, view, intent.starts, intent.adopt]);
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
      : await openBranch(workspace, target, intent);
  return checkOpened(workspace, open, intent);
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
  if (review) return withCode(workspace, loaded, review.source, branchOf(workspace.repo, review));
  throw new ReviewError(
    "review_not_found",
    `review ${id} cannot be read: ${stored.problems[0]?.message ?? "no event starts it"}`,
    {
      hint: phrase`see ${action("doctor")}`,
    },
  );
}

/** The branch that still belongs to a review. One that has gone on to another review does not. */
export function branchOf(repo: Repository, { id, source }: Review): Branch | null {
  if (source.kind !== "branch") return null;
  const [bound] = boundBranches(repo, id);
  if (bound !== undefined) return localBranch(repo, bound, source.base);
  const branch = branchNamed(repo, source.branch);
  const other = branch.local === null ? undefined : repo.config.get(bindingKey(branch.local));
  return other !== undefined && catalogOf(repo.refs).tips.has(other) ? null : branch;
}

export async function openBranch(
  workspace: Workspace,
  branch: Branch,
  { starts }: Intent,
): Promise<OpenReview> {
  const { repo } = workspace;
  const { tips } = catalogOf(repo.refs);
  const bound = branch.local === null ? undefined : repo.config.get(bindingKey(branch.local));
  let closed: OpenReview | undefined;
  const consider = async (id: string) => {
    const loaded = await loadReview(repo, id);
    const { review } = loaded;
    if (review?.source.kind !== "branch" || (review.state === "closed" && (starts || closed)))
      return undefined;
    const own =
      branch.local === null ? branch : localBranch(repo, branch.local, review.source.base);
    const open = await withCode(workspace, loaded, { ...review.source, branch: own.name }, own);
    const isDefault = branch.name === defaultBranch(repo)?.name;
    if (id !== bound && !isDefault && !(await isSameWork(open, review))) return undefined;
    if (review.state === "open") return open;
    closed = open;
    return undefined;
  };
  const firstOpen = async (ids: string[]) => {
    for (const id of ids) {
      const open = await consider(id);
      if (open) return open;
    }
    return undefined;
  };
  const own = bound !== undefined && tips.has(bound) ? [bound] : [];
  const others = async () => {
    const { ids } = generations(branchReviewName(branch), tips);
    const renamed = (await reviewsRenamedTo(repo, branch)).filter((id) => !ids.includes(id));
    return unique([...ids.slice(0, GENERATIONS_TRIED), ...renamed]).filter((id) => id !== bound);
  };
  return (
    (await firstOpen(own)) ??
    (await firstOpen(await others())) ??
    closed ??
    openNew(workspace, branchReviewName(branch), { kind: "branch", branch: branch.name }, branch)
  );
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

/** A stored review together with the code that `source` names. */
export async function withCode(
  workspace: Workspace,
  { stored, review }: Loaded,
  source: Source,
  branch: Branch | null,
  patch?: string,
): Promise<OpenReview> {
  const code = await capture(workspace, { source, review, branch, patch });
  return { repo: workspace.repo, id: stored.id, stored, review, source, branch, code };
}
