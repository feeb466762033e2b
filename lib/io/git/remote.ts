import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { digest } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Repository } from "./repository.ts";

export interface Remote {
  /** What git is given: a name, or an address. */
  remote: string;
  /** Its folder below `refs/remote-reviews`, and what it is called in messages. An address may hold a token. */
  name: string;
}

/** The remote that was named, else the current branch's, else `origin`, else the only one. */
export function chooseRemote(repo: Repository, named: string | undefined): Remote {
  const { remotes } = repo.config;
  if (
    named !== undefined &&
    !remotes.includes(named) &&
    (named.includes(":") || existsSync(resolve(repo.cwd, repo.prefix, named)))
  ) {
    const remote = named.includes(":") ? named : resolve(repo.cwd, repo.prefix, named);
    return { remote, name: `url-${digest(remote).slice(0, 8)}` };
  }
  const usual = [
    repo.config.get(`branch.${repo.refs.current}.remote`),
    "origin",
    remotes.length === 1 ? remotes[0] : undefined,
  ];
  const remote = (named === undefined ? usual : [named]).find(
    (it) => it !== undefined && remotes.includes(it),
  );
  if (remote !== undefined) return { remote, name: remote };
  const reason =
    named !== undefined
      ? `there is no remote '${named}'`
      : remotes.length > 0
        ? "cannot tell which remote to use"
        : "this repository has no remote";
  throw new ReviewError("sync_failed", reason, {
    hint:
      remotes.length > 0
        ? `name one of: ${remotes.join(", ")}`
        : "add one with `git remote add origin URL`",
  });
}
