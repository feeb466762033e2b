import { unique } from "../../core/collections.ts";
import { branchName, branchTip, localBranches } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";

const USUAL_DEFAULTS = ["main", "master", "trunk"];

/** A branch as this clone has it. */
export interface Branch {
  /** Its name on its remote, which is the same in every clone. */
  name: string;
  /** Its local name, or null if it is only a remote's. */
  local: string | null;
}

export const bindingKey = (local: string) => `branch.${local}.review`;

/** Remotes in the order to look at them: `origin` first. */
function remotes(repo: Repository): string[] {
  return unique(["origin", ...repo.config.remotes]);
}

/** The tips that remotes have for a branch. */
export function remoteTips(repo: Repository, name: string): string[] {
  return remotes(repo).flatMap(
    (remote) => repo.refs.oids.get(`refs/remotes/${remote}/${name}`) ?? [],
  );
}

/** `origin/main` without its remote, or null if `text` names no remote-tracking branch. */
export function withoutRemote(repo: Repository, text: string): string | null {
  const remote = remotes(repo).find(
    (it) => text.startsWith(`${it}/`) && repo.refs.oids.has(`refs/remotes/${text}`),
  );
  return remote === undefined ? null : text.slice(remote.length + 1);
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

/** A local branch goes by its upstream's name, unless it only tracks the branch that it is based on. */
export function localBranch(repo: Repository, local: string, base?: string): Branch {
  const [remote, merge] = ["remote", "merge"].map((field) =>
    repo.config.get(`branch.${local}.${field}`),
  );
  if (!remote || remote === "." || !merge?.startsWith("refs/heads/")) return { name: local, local };
  const bases = [base, repo.config.get("review.base"), defaultBranch(repo)?.name];
  const upstream = branchName(merge);
  const tracksBase = bases.some((it) => it === upstream || it === `${remote}/${upstream}`);
  return { name: tracksBase ? local : upstream, local };
}

/** The branch that a user means by `text`, or null if there is none. */
export function findBranch(repo: Repository, text: string, base?: string): Branch | null {
  const local = branchName(text);
  if (branchTip(repo, local)) return localBranch(repo, local, base);
  const name = withoutRemote(repo, text.replace(/^refs\/remotes\//, ""));
  if (name !== null) return { name, local: null };
  const branch = branchNamed(repo, local);
  return branch.local !== null || remoteTips(repo, local).length > 0 ? branch : null;
}

/** The branch that is called `name` on its remote, whether or not this clone has it. */
export function branchNamed(repo: Repository, name: string): Branch {
  const locals = localBranches(repo).filter((local) => localBranch(repo, local).name === name);
  return {
    name,
    local:
      locals.find((local) => local === repo.refs.current) ??
      locals.find((local) => local === name) ??
      locals[0] ??
      null,
  };
}

/** Where a branch is: here, else on a remote. */
export function tipOf(repo: Repository, { name, local }: Branch): string | null {
  return (local === null ? null : branchTip(repo, local)) ?? remoteTips(repo, name)[0] ?? null;
}

/** The local branches that are bound to a review, the checked-out one first. */
export function boundBranches(repo: Repository, id: string): string[] {
  const bound = [...repo.config.bySubsection("branch", "review")]
    .filter(([, value]) => value === id)
    .map(([local]) => local);
  return bound.sort((a, b) => Number(b === repo.refs.current) - Number(a === repo.refs.current));
}
