// Pairs a review with a branch's code, if they are the same work.
import type { Source } from "../../core/changeset/changeset.ts";
import { pathHash } from "../../core/digest.ts";
import { eventsOf, fold } from "../../core/review/fold.ts";
import type { Note, Review } from "../../core/review/review.ts";
import { eventsIn, splitWorks } from "../../core/review/works.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import type { Repository } from "../../io/git/repository.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { recordedWorkLanded } from "../catalog/landed.ts";
import type { Loaded } from "../catalog/load.ts";
import { summarise } from "../catalog/summaries.ts";
import {
  boundReview,
  type Branch,
  createdFrom,
  defaultBranch,
  localBranch,
  remoteBranches,
  tipOf,
} from "../code/branches.ts";
import { capture } from "../code/capture.ts";
import { branchOf } from "./choose.ts";
import type { OpenReview } from "./open-review.ts";
import { isSameRepository } from "./same-history.ts";
import { hasMovedOn, isSameWork } from "./same-work.ts";
import { namesakesWarning, unpartedWorks, type Work } from "./namesakes.ts";
import type { Workspace } from "./workspace.ts";

/** A review on a branch's code. The warnings are held back, as another review may yet be chosen. */
export interface Match {
  open: OpenReview;
  warnings: Sentence[];
}

/** A stored review together with the code that `source` names. */
export async function withCode(
  workspace: Workspace,
  { stored, review, own }: Loaded & Pick<OpenReview, "own">,
  source: Source,
  branch: Branch | null,
  patch?: string,
): Promise<OpenReview> {
  const code = await capture(workspace, { source, review, branch, patch });
  return { repo: workspace.repo, id: stored.id, stored, review, own, source, branch, code };
}

export function accept(workspace: Workspace, { open, warnings }: Match): OpenReview {
  for (const warning of warnings) workspace.warn(warning);
  return open;
}

/**
 * The review on the branch's code, or null if it is about other work. A branch that is bound to the
 * review needs no evidence, and leaves it only when its work has landed.
 * @param starts whether a write is about to add to it
 */
export async function matchReview(
  workspace: Workspace,
  stored: StoredReview,
  whole: Review,
  branch: Branch,
  starts = false,
): Promise<Match | null> {
  const { repo } = workspace;
  const isBound = boundReview(repo, branch) === stored.id;
  if (branch.name === defaultBranch(repo)?.name)
    return onBranch(workspace, stored, { entries: stored.entries, review: whole }, branch);
  const works = await unpartedWorks(repo, stored, whole);
  const matches = await Promise.all(works.map((work) => onBranch(workspace, stored, work, branch)));
  const [only] = matches;
  if (isBound && only && !only.open.own) {
    const isAtRest = !starts && only.open.code.changedPaths.length === 0;
    return isAtRest || !(await hasMovedOn(only.open, whole)) ? only : null;
  }
  const fits = await Promise.all(matches.map((it) => isItsWork(workspace, it.open, branch)));
  const fitting = works.filter((_, at) => fits[at]);
  const own = fitting.length === 0 && isBound ? await writtenHere(repo, works) : fitting;
  const [first] = own;
  if (!first) return null;
  const match =
    (own.length === 1 && matches[works.indexOf(first)]) ||
    (await onBranch(workspace, stored, joined(stored, own, whole), branch));
  if (own.length < works.length) match.warnings.push(namesakesWarning(stored.id, branch));
  return match;
}

/**
 * A review that was chosen by its id, on the branch here or on a remote that has its work, else on its last
 * version. Notes about a namesake's work are there too, but have no place.
 */
export async function onItsBranch(
  workspace: Workspace,
  stored: StoredReview,
  whole: Review,
  source: Source & { kind: "branch" },
): Promise<OpenReview> {
  const { repo } = workspace;
  const usual = await branchOf(repo, whole);
  const branches = [usual ?? [], remoteBranches(repo, source.branch)].flat();
  const tips = branches.map((branch) => tipOf(repo, branch));
  const distinct = branches.filter((_, at) => tips.indexOf(tips[at] ?? null) === at);
  // A branch that has gone on to the next review has left this one, wherever it is pushed.
  const isLeft = (branch: Branch) =>
    !usual && branch.remote !== undefined && whole.state === "closed";
  const candidates = distinct.filter((branch) => !isLeft(branch));
  for (const branch of candidates) {
    const match = await matchReview(workspace, stored, whole, branch);
    if (match) return withOthersNotes(accept(workspace, match), whole);
  }
  const isPassedOver = usual && tipOf(repo, usual) !== null && whole.state === "open";
  if (isPassedOver && !(await recordedWorkLanded(repo, summarise(whole))))
    workspace.warn(
      phrase`the branch ${source.branch} has other work by now, so lines are those of the review's last version; if it is the same work, run ${action("start", source.branch, option("review", whole.id))}`,
    );
  const last = eventsOf(whole.events, "version").at(-1)?.id;
  const works = splitWorks(whole.id, stored.entries);
  const own = works.length > 1 ? works.find((it) => it.some(({ id }) => id === last)) : undefined;
  const review = (own && fold(whole.id, own)) ?? whole;
  const loaded = { stored, review: { ...review, revision: whole.revision }, own };
  return withOthersNotes(await withCode(workspace, loaded, review.source, null), whole);
}

/** Whether a branch is bound to a review that was named for the branch that it was cut from. */
export async function isMisnamed(repo: Repository, review: Review, branch: Branch) {
  const { source } = review;
  if (source.kind !== "branch" || source.branch === branch.name || branch.local === null)
    return false;
  if (boundReview(repo, branch) !== review.id) return false;
  return source.branch === (await createdFrom(repo, branch.local));
}

async function onBranch(
  workspace: Workspace,
  stored: StoredReview,
  { entries, review }: Work,
  given: Branch,
): Promise<Match> {
  const { repo } = workspace;
  const known = review.source.kind === "branch" ? review.source : undefined;
  const named =
    given.local === null || known?.base === undefined
      ? given
      : await localBranch(repo, given.local, known.base);
  const warnings: Sentence[] = [];
  const misnamed = await isMisnamed(repo, review, named);
  if (misnamed && review.state === "open")
    warnings.push(
      phrase`review ${review.id} is named for ${known?.branch ?? ""}, which ${named.name} was cut from, and other branches may write to it too; ${action("start", named.local ?? named.name, option("apart"))} gives this one its own`,
    );
  // Such a review keeps its name, or each branch that shares it would rename it.
  const keepsName = misnamed || known?.branch === named.cutFrom;
  const source = {
    ...known,
    kind: "branch",
    branch: (keepsName && known?.branch) || named.name,
  } as const;
  const own = entries.length < stored.entries.length ? entries : undefined;
  const quiet = { ...workspace, warn: (warning: Sentence) => void warnings.push(warning) };
  return { open: await withCode(quiet, { stored, review, own }, source, named), warnings };
}

async function isItsWork(workspace: Workspace, open: OpenReview, { cutFrom }: Branch) {
  const { repo, review, source, branch, code } = open;
  if (!review || source.kind !== "branch") return false;
  // The commits of the branch that it was cut from are no evidence, as any namesake may have them.
  const narrowed =
    cutFrom !== undefined && source.base === undefined && source.branch !== cutFrom
      ? await withCode({ ...workspace, warn() {} }, open, { ...source, base: cutFrom }, branch)
      : open;
  const isRecorded = review.versions.some(({ fingerprint }) => fingerprint === code.fingerprint);
  if (isRecorded || (await isSameWork(narrowed, review))) return true;
  // The same file in another history is refused later, with the way to adopt the review.
  const paths = new Set(code.changedPaths.map(pathHash));
  const hashes = eventsOf(review.events, "version").flatMap(({ pathHashes }) => pathHashes);
  return hashes.some((hash) => paths.has(hash)) && !(await isSameRepository(repo, review, code));
}

/** The first work of which this clone has held a version, and so has written to. */
async function writtenHere(repo: Repository, works: readonly Work[]): Promise<Work[]> {
  for (const work of works) {
    const held = new HeldVersions(repo, work.review.id);
    for (const { fingerprint } of eventsOf(eventsIn(work.entries), "version"))
      if (await held.has(fingerprint)) return [work];
  }
  return [];
}

function joined({ id }: StoredReview, works: readonly Work[], whole: Review): Work {
  const entries = works.flatMap((work) => work.entries);
  return { entries, review: { ...(fold(id, entries) ?? whole), revision: whole.revision } };
}

function withOthersNotes(open: OpenReview, whole: Review): OpenReview {
  if (!open.own || !open.review) return open;
  const own = new Set(open.review.notes.map(({ id }) => id));
  const unplaced = (note: Note): Note => {
    const { followed } = note;
    if (own.has(note.id) || !followed) return note;
    return { ...note, followed: { ...followed, anchor: { ...followed.anchor, detached: true } } };
  };
  return { ...open, review: { ...open.review, notes: whole.notes.map(unplaced) } };
}
