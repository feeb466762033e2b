import { unique } from "../../core/collections.ts";
import { branchName, branchTip, localBranches } from "../../io/git/head.ts";
import { isAncestor } from "../../io/git/history.ts";
import { pastTips, readReflog, type ReflogEntry } from "../../io/git/reflog.ts";
import { pushRemote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";

const USUAL_DEFAULTS = ["main", "master", "trunk"];
/** Branches that work is cut from, so that one which tracks them is never theirs under another name. */
const LONG_LIVED = ["develop", "development", "dev"];

/** A branch as this clone has it. */
export interface Branch {
  /** Its name on its remote, which is the same in every clone. */
  name: string;
  /** Its local name, or null if it is only a remote's. */
  local: string | null;
  /** The remote that has it under `name`, if that is known. Another remote's namesake may be other work. */
  remote?: string | undefined;
  /** Its upstream, if that is another branch than the usual base. */
  cutFrom?: string | undefined;
  /** Set while it only follows a remote branch under another name. Its first commit ends that. */
  isMirror?: true | undefined;
}

export const bindingKey = (local: string) => `branch.${local}.review`;

/** Remotes in the order to look at them: `origin` first. */
function remotes(repo: Repository): string[] {
  return unique(["origin", ...repo.config.remotes]);
}

/** The tips that remotes have for a branch. */
export function remoteTips(repo: Repository, name: string): string[] {
  return remoteRefs(repo, { name }).flatMap((ref) => repo.refs.oids.get(ref) ?? []);
}

/** A branch's tips here and on each remote. */
export function allTips(repo: Repository, name: string): string[] {
  return [branchTip(repo, name) ?? [], remoteTips(repo, name)].flat();
}

/** A branch's remote-tracking refs that exist: that of its own remote if it has one, else every remote's. */
export function remoteRefs(
  repo: Repository,
  { name, remote }: Pick<Branch, "name" | "remote">,
): string[] {
  return (remote === undefined ? remotes(repo) : [remote])
    .map((it) => `refs/remotes/${it}/${name}`)
    .filter((ref) => repo.refs.oids.has(ref));
}

/** The remote branches of this name, `origin`'s first. */
export function remoteBranches(repo: Repository, name: string): Branch[] {
  return remotes(repo)
    .map((remote) => ({ name, local: null, remote }))
    .filter((branch) => remoteRefs(repo, branch).length > 0);
}

/** `origin/main` without its remote, or null if `text` names no remote-tracking branch. */
export function withoutRemote(repo: Repository, text: string): string | null {
  const remote = remotes(repo).find(
    (it) => text.startsWith(`${it}/`) && repo.refs.oids.has(`refs/remotes/${text}`),
  );
  return remote === undefined ? null : text.slice(remote.length + 1);
}

/** The branch that a base names, as `main`, `origin/main` or `refs/heads/main`. */
export function branchOfBase(repo: Repository, base: string | undefined): string | undefined {
  return base && (withoutRemote(repo, base) ?? branchName(base));
}

/** The default branch, and whether a remote said so or it only has a usual name. */
export function defaultBranch(repo: Repository): { name: string; declared: boolean } | null {
  for (const remote of remotes(repo)) {
    const target = repo.refs.targets.get(`refs/remotes/${remote}/HEAD`);
    if (target) return { name: target.slice(`refs/remotes/${remote}/`.length), declared: true };
  }
  const name = USUAL_DEFAULTS.find((it) => branchTip(repo, it) ?? remoteTips(repo, it)[0]);
  return name === undefined ? null : { name, declared: false };
}

/**
 * A local branch, named for where it is pushed, else by its own name. An upstream of another name is where
 * it was cut from, unless the branch was pushed there or has no work of its own.
 * @param base what its review is known to be based on
 */
export async function localBranch(repo: Repository, local: string, base?: string): Promise<Branch> {
  const own = { name: pushedName(repo, local), local };
  const upstream = upstreamOf(repo, local);
  if (!upstream) return own;
  const { remote, name } = upstream;
  if (name === own.name) return remote === "." ? own : { ...own, remote };
  const isNamed = (it: string | undefined) => it === name || it === `${remote}/${name}`;
  if (usualBases(repo).some(isNamed)) return own;
  const bases = [base, ...longLivedNames(repo)];
  const isOwn = remote === "." || bases.some(isNamed) || remoteTips(repo, own.name).length > 0;
  const relation = isOwn ? "cut" : await relationTo(repo, local, upstream);
  if (relation === "cut") return { ...own, cutFrom: name };
  return { name, local, remote, ...(relation === "mirror" && { isMirror: true }) };
}

/** The branch that a user means by `text`, or null if there is none. */
export async function findBranch(
  repo: Repository,
  text: string,
  base?: string,
): Promise<Branch | null> {
  const local = branchName(text);
  if (branchTip(repo, local)) return localBranch(repo, local, base);
  const tracking = text.replace(/^refs\/remotes\//, "");
  const name = withoutRemote(repo, tracking);
  if (name !== null) return { name, local: null, remote: tracking.slice(0, -name.length - 1) };
  const branch = await branchNamed(repo, local);
  return branch.local !== null || remoteTips(repo, local).length > 0 ? branch : null;
}

/** The branch that is called `name` on its remote, whether or not this clone has it. */
export async function branchNamed(repo: Repository, name: string): Promise<Branch> {
  const possible = localBranches(repo).filter((local) =>
    [pushedName(repo, local), upstreamOf(repo, local)?.name].includes(name),
  );
  const rank = (local: string) => (local === repo.refs.current ? 0 : local === name ? 1 : 2);
  for (const local of possible.sort((a, b) => rank(a) - rank(b))) {
    const branch = await localBranch(repo, local);
    if (branch.name === name) return branch;
  }
  return { name, local: null };
}

/** Where a branch is: here, else on a remote. */
export function tipOf(repo: Repository, branch: Branch): string | null {
  const here = branch.local === null ? null : branchTip(repo, branch.local);
  return here ?? repo.refs.oids.get(remoteRefs(repo, branch)[0] ?? "") ?? null;
}

/** The remote branch that a local one was created from. Null if it was another, or was renamed since. */
export async function createdFrom(repo: Repository, local: string): Promise<string | null> {
  return creationIn(repo, await readReflog(repo, `refs/heads/${local}`));
}

function creationIn(repo: Repository, moves: readonly ReflogEntry[]): string | null {
  const [, start] = moves.map(({ message }) => CREATION.exec(message)).find(Boolean) ?? [];
  const name = start === undefined ? null : withoutRemote(repo, start);
  return name === null || wasCalled(moves, name) ? null : name;
}

const CREATION = /^branch: (?:Created from|Reset to) (?:(?:refs\/)?remotes\/)?(.+)$/;

function wasCalled(moves: readonly ReflogEntry[], name: string): boolean {
  return moves.some(({ message }) => message.startsWith(`Branch: renamed refs/heads/${name} to `));
}

/** Whether a move was to a commit that was made on the branch, rather than taken from another. */
export function isOwnCommit({ commit, message }: ReflogEntry): boolean {
  return !/^(branch|reset|clone|fetch)|: fast-forward/i.test(message) && !message.includes(commit);
}

/** Whether a local branch is its upstream of another name, only follows it, or was cut from it. */
async function relationTo(
  repo: Repository,
  local: string,
  { remote, name }: Upstream,
): Promise<"same" | "mirror" | "cut"> {
  const ref = `refs/remotes/${remote}/${name}`;
  const [mine, theirs] = [branchTip(repo, local), repo.refs.oids.get(ref)];
  const [moves, theirMoves] = await Promise.all([
    readReflog(repo, `refs/heads/${local}`),
    readReflog(repo, ref),
  ]);
  const made = new Set(moves.filter(isOwnCommit).map(({ commit }) => commit));
  const wasPushed = theirMoves.some((it) => it.message === "update by push" && made.has(it.commit));
  if (wasPushed || wasCalled(moves, name) || mine === null) return "same";
  if (theirs === undefined) {
    const wasCut = CREATION.exec(moves.at(-1)?.message ?? "")?.[1] === `${remote}/${name}`;
    return wasCut && made.size > 0 ? "cut" : "same";
  }
  const follows =
    (await isAncestor(repo, mine, theirs)) || (await pastTips(repo, ref)).includes(mine);
  return follows ? "mirror" : "cut";
}

/** The names that a branch such as `develop` may have, whether or not there is one. */
export function longLivedNames({ config }: Repository): string[] {
  return unique([config.get("gitflow.branch.develop") ?? [], LONG_LIVED].flat());
}

/** What a review is based on if it names nothing: `review.base`, and the default branch. */
export function usualBases(repo: Repository): string[] {
  const chosen = repo.config.get("review.base");
  const names = [chosen, chosen && withoutRemote(repo, chosen), defaultBranch(repo)?.name];
  return names.flatMap((name) => name ?? []);
}

interface Upstream {
  /** A dot for a local branch. */
  remote: string;
  name: string;
}

function upstreamOf({ config }: Repository, local: string): Upstream | null {
  const [remote, merge] = ["remote", "merge"].map((it) => config.get(`branch.${local}.${it}`));
  return remote && merge?.startsWith("refs/heads/") ? { remote, name: branchName(merge) } : null;
}

/** The name that a push refspec gives a local branch, else its own. */
function pushedName({ config }: Repository, local: string): string {
  const remote = pushRemote(config, local);
  if (remote === undefined) return local;
  for (const refspec of config.all(`remote.${remote}.push`)) {
    const [from = "", to = ""] = refspec.replace(/^\+/, "").split(":").map(branchName);
    const [before = "", after] = from.split("*");
    if (to === "" || to.startsWith("refs/")) continue;
    if (from === local) return to;
    if (after !== undefined && local.startsWith(before) && local.endsWith(after))
      return to.replace("*", () => local.slice(before.length, local.length - after.length));
  }
  return local;
}

/** What to type for a branch, so that no namesake is taken for it. */
export function typedName({ name, local, remote }: Branch): string {
  return local ?? (remote === undefined ? name : `${remote}/${name}`);
}

/** The id of the review that a branch is bound to. */
export function boundReview({ config }: Repository, { local }: Branch): string | undefined {
  return local === null ? undefined : config.get(bindingKey(local));
}

/** The local branches that are bound to a review, the checked-out one first. */
export function boundBranches(repo: Repository, id: string): string[] {
  const bound = [...repo.config.bySubsection("branch", "review")]
    .filter(([, value]) => value === id)
    .map(([local]) => local);
  return bound.sort((a, b) => Number(b === repo.refs.current) - Number(a === repo.refs.current));
}
