import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { digest } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Config } from "./config.ts";
import type { Repository } from "./repository.ts";

export interface Remote {
  /** What git is given: a name, or an address. */
  remote: string;
  /** Its folder below `refs/remote-reviews`, and what it is called in messages. An address may hold a token. */
  name: string;
}

export const configuredRemote = (name: string): Remote => ({ remote: name, name });

/** Whether a folder below `refs/remote-reviews` is that of a remote that was given by its address. */
export const isAddressFolder = (name: string) => /^url-[0-9a-f]{8}$/.test(name);

/** The remote of a branch's upstream, else `origin`, else the only one. */
export function upstreamRemote(config: Config, branch: string | null): string | undefined {
  const { remotes } = config;
  const only = remotes.length === 1 ? remotes[0] : undefined;
  return firstRemote(config, [config.get(`branch.${branch ?? ""}.remote`), "origin", only]);
}

/** Where `git push` sends a branch. */
export function pushRemote(config: Config, branch: string | null): string | undefined {
  const chosen = [
    config.get(`branch.${branch ?? ""}.pushremote`),
    config.get("remote.pushdefault"),
  ];
  return firstRemote(config, chosen) ?? upstreamRemote(config, branch);
}

function firstRemote({ remotes }: Config, names: (string | undefined)[]): string | undefined {
  return names.find((name) => name !== undefined && remotes.includes(name));
}

/** The addresses that a remote pushes to and does not fetch from. */
export function pushAddresses(config: Config, { remote }: Remote): string[] {
  const [fetched, ...more] = config.all(`remote.${remote}.url`);
  const pushed = config.all(`remote.${remote}.pushurl`);
  return (pushed.length > 0 ? pushed : more).filter((address) => address !== fetched);
}

/** The remote that was named, else where the current branch is pushed. */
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
  const remote =
    named === undefined
      ? pushRemote(repo.config, repo.refs.current)
      : firstRemote(repo.config, [named]);
  if (remote !== undefined) return configuredRemote(remote);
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
