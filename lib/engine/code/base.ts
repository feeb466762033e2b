import { ReviewError } from "../../core/error.ts";
import type { Event } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Version } from "../../core/review/review.ts";
import { hasCommits } from "../../core/review/works.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { localBranches } from "../../io/git/head.ts";
import {
  firstParent,
  hasCommit,
  isAncestor,
  mergeBase,
  resolveCommit,
} from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { hasLanded } from "../catalog/landed.ts";
import { latestReviewOf } from "../catalog/load.ts";
import { baseOfRewritten, recordedWork } from "../catalog/rewritten.ts";
import {
  allTips,
  type Branch,
  branchOfBase,
  defaultBranch,
  remoteTips,
  withoutRemote,
} from "./branches.ts";
import type { Base } from "./code.ts";
import { forkPoint } from "./fork-point.ts";

export interface BaseQuestion {
  branch: Branch;
  head: string | null;
  /** What the review was started with, as `--base`. */
  chosen: string | undefined;
  versions: readonly Version[];
  /** The review's events, which also have the heads that made no new version. */
  events?: readonly Event[] | undefined;
  hasTrackedEdits(): Promise<boolean>;
}

/** The commit that a branch's change runs from. */
export async function findBase(repo: Repository, question: BaseQuestion): Promise<Base> {
  const { branch, head, versions } = question;
  if (head === null) return null;
  const named = question.chosen ?? repo.config.get("review.base");
  const target = named === undefined ? defaultTarget(repo) : await namedTarget(repo, named);
  if (target?.name === branch.name) return baseOnDefaultBranch(repo, head, question);
  const [usual, inherited] = await Promise.all([
    target ? commonBase(repo, head, target.tips, target.name) : undefined,
    inheritedBase(repo, head, question, target),
  ]);
  const fork =
    inherited === undefined && target && typeof usual === "string"
      ? await forkPoint(repo, { head, usual, last: versions.at(-1) }, target)
      : undefined;
  const base = inherited ?? fork ?? usual;
  if (base === head) return baseOnceMerged(repo, head, question);
  if (base !== undefined) return base;
  const last = versions.at(-1);
  const recorded = last && (await recordedBase(repo, head, last));
  if (recorded !== undefined && !(recorded instanceof ReviewError)) return recorded;
  if (repo.shallow) return shallowError(repo, named);
  if (named === undefined && localBranches(repo).length <= 1)
    return baseOnDefaultBranch(repo, head, question);
  const reason =
    named === undefined
      ? "there is no main, master or trunk"
      : `'${named}' is no branch or commit here`;
  return new ReviewError(
    "base_not_found",
    `cannot tell what ${branch.name} is based on: ${reason}`,
    {
      hint: phrase`name it with ${action("start", option("base", "BRANCH"))}, or for all reviews with \`git config review.base BRANCH\``,
    },
  );
}

/** Once a branch is merged, the base holds all of it. Its review still is about the same change. */
async function baseOnceMerged(repo: Repository, head: string, question: BaseQuestion) {
  const { versions, events = [] } = question;
  const recorded = eventsOf(events, "version").filter(hasCommits);
  const isAtHead = (version: Pick<Version, "head">) => version.head === head;
  const reviewed = versions.findLast(isAtHead) ?? recorded.findLast(isAtHead);
  if (reviewed) return recordedBase(repo, head, reviewed);
  const last = recorded.at(-1)?.head;
  const base = last && (await baseOfRewritten(repo, head, recordedWork(events, last)));
  // Edits on top of what has landed are new work.
  return base && !(await question.hasTrackedEdits()) ? base : head;
}

/**
 * The base of a branch whose parent branch has landed or is gone. The parent's own base then takes its
 * place, or a rebase onto that would make the parent's change a part of this one.
 * @param parent null if it is gone
 */
async function inheritedBase(
  repo: Repository,
  head: string,
  { chosen, versions }: BaseQuestion,
  parent: Target | null,
): Promise<string | undefined> {
  const [first, last] = [versions[0], versions.at(-1)];
  if (chosen === undefined || isCommitId(chosen) || !first || !last || repo.shallow)
    return undefined;
  const name = parent?.name ?? chosen.replace(/^(refs\/)?(heads|remotes)\//, "");
  const next = await targetBelow(repo, name);
  if (!next || next.name === name) return undefined;
  const recorded = last.base !== null && (await hasCommit(repo, last.base)) ? [last.base] : [];
  const [base, usual] = await Promise.all([
    mergeBase(repo, head, ...(parent?.tips ?? recorded), ...next.tips),
    parent && mergeBase(repo, head, ...parent.tips),
  ]);
  if (base === null || base === usual) return undefined;
  if (!parent) return base;
  // A branch that had these commits from the start was not rebased onto them: it brings them along.
  const hadThem =
    first.head !== null &&
    (await hasCommit(repo, first.head)) &&
    (await isAncestor(repo, base, first.head)) &&
    first.base !== base &&
    first.base === usual;
  for (const target of hadThem ? [] : [next.name, ...(next.landedIn ?? [])])
    if (await hasLanded(repo, name, target)) return base;
  return undefined;
}

/**
 * What a branch is based on: what its review says, passing over branches that are gone, else the usual base.
 * One that has landed itself comes with the tips of those that took it in.
 */
async function targetBelow(
  repo: Repository,
  branch: string,
  above: readonly string[] = [],
): Promise<(Target & { landedIn?: string[] }) | null> {
  const source = above.includes(branch) ? undefined : (await latestReviewOf(repo, branch))?.source;
  if (source?.kind !== "branch" || source.base === undefined) {
    const usual = repo.config.get("review.base");
    return usual === undefined ? defaultTarget(repo) : namedTarget(repo, usual);
  }
  const target = await namedTarget(repo, source.base);
  const next = await targetBelow(repo, target?.name ?? source.base, [...above, branch]);
  if (!target || !next || next.name === target.name) return target ?? next;
  const landedIn = [next.name, ...(next.landedIn ?? [])];
  for (const name of landedIn)
    if (await hasLanded(repo, target.name, name))
      return { name: target.name, tips: [...target.tips, ...next.tips], landedIn };
  return target;
}

const isCommitId = (text: string) => /^[0-9a-f]{40,}$/.test(text);

/** The merge base. Histories that share nothing are compared against nothing, unless they are cut short. */
export async function commonBase(
  repo: Repository,
  head: string,
  tips: string[],
  name?: string,
): Promise<Base> {
  return (await mergeBase(repo, head, ...tips)) ?? (repo.shallow ? shallowError(repo, name) : null);
}

export async function parentBase(repo: Repository, commit: string): Promise<Base> {
  const parent = await firstParent(repo, commit);
  return parent === null || (await hasCommit(repo, parent)) ? parent : shallowError(repo);
}

interface Target {
  name: string;
  tips: string[];
}

function defaultTarget(repo: Repository): Target | null {
  const found = defaultBranch(repo);
  if (!found) return null;
  return {
    name: found.name,
    tips: found.declared ? remoteTips(repo, found.name) : allTips(repo, found.name),
  };
}

/** The tips that a base's name stands for. A branch has one here and one on each remote. */
export async function namedTarget(repo: Repository, text: string): Promise<Target | null> {
  const tips = allTips(repo, text);
  if (tips.length > 0) return { name: text, tips };
  const commit = repo.refs.oids.get(`refs/remotes/${text}`) ?? (await resolveCommit(repo, text));
  return commit === null ? null : { name: withoutRemote(repo, text) ?? text, tips: [commit] };
}

/**
 * The base for a review of the default branch itself: its upstream while there are unpushed commits, then
 * the base that the review last had. With neither, the uncommitted edits or the last commit are reviewed.
 */
async function baseOnDefaultBranch(
  repo: Repository,
  head: string,
  question: BaseQuestion,
): Promise<Base> {
  const pushed = remoteTips(repo, question.branch.name);
  const base = pushed.length > 0 ? await commonBase(repo, head, pushed) : head;
  if (base !== head) return base;
  const last = question.versions.at(-1);
  const recorded = last && (await recordedBase(repo, head, last));
  if (recorded !== undefined && (repo.shallow || !(recorded instanceof ReviewError)))
    return recorded;
  if (pushed.length > 0) return head;
  const parent = await parentBase(repo, head);
  return parent !== null && (await question.hasTrackedEdits()) ? head : parent;
}

async function recordedBase(
  repo: Repository,
  head: string,
  { base }: Pick<Version, "base">,
): Promise<Base> {
  if (base === null) return null;
  if (await hasCommit(repo, base)) return commonBase(repo, head, [base]);
  return repo.shallow
    ? shallowError(repo)
    : new ReviewError("base_not_found", `this clone lacks the review's base, commit ${base}`, {
        hint: "run `git fetch`",
      });
}

/** The fetch that brings a base with its history, also to a clone of a single branch. Without one, every branch. */
export function fetchCommandFor(repo: Repository, base?: string): string {
  const { remotes } = repo.config;
  const named = remotes.find((it) => base?.startsWith(`${it}/`));
  const remote = named ?? remotes[0] ?? "origin";
  const name = (named ? base?.slice(named.length + 1) : branchOfBase(repo, base)) ?? "HEAD";
  const isRevision =
    /^[0-9a-f]{7,}$|^(\w+_)?HEAD$|[~^@]/.test(name) || repo.refs.oids.has(`refs/tags/${name}`);
  const branches = isRevision ? "*" : name;
  const refspec = `+refs/heads/${branches}:refs/remotes/${remote}/${branches}`;
  return `git fetch ${repo.shallow ? "--unshallow " : ""}${remote} '${refspec}'`;
}

export function shallowError(repo: Repository, base?: string): ReviewError {
  return new ReviewError(
    "base_not_found",
    "this clone is shallow, and lacks the commit that the change starts from",
    {
      hint: `run \`${fetchCommandFor(repo, base)}\``,
    },
  );
}
