import { compareText, unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { PullRequest } from "../../core/forge/model.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import {
  parseRemoteUrl,
  parseRepository,
  type RepositoryAddress,
  type Selector,
} from "../../formats/forge/address.ts";
import type { Forge } from "../../io/forge/forge.ts";
import { openGitHub } from "../../io/forge/github/github.ts";
import { hasCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { RepositoryOptions } from "../options.ts";

/**
 * The remotes to look for pull requests in, the likeliest first: a fork's are in the repository that it
 * was forked from.
 */
const USUAL_REMOTES = ["upstream", "github", "origin"];

export interface ForgeOptions extends RepositoryOptions {
  /** A pull request's number, URL or branch. */
  pr?: string | number | undefined;
  /** `OWNER/NAME` or `HOST/OWNER/NAME`. Defaults to `GH_REPO`, then to a remote's. */
  repo?: string | undefined;
}

export interface Connection {
  forge: Forge;
  pullRequest: PullRequest;
}

export interface ForgeRemote extends RepositoryAddress {
  name: string;
}

/** The remotes that name a repository on a host, the likeliest home of pull requests first. */
export function forgeRemotes(repo: Repository | null): ForgeRemote[] {
  if (!repo) return [];
  const { config, env } = repo;
  const rank = ({ name, host }: ForgeRemote) =>
    [
      config.get(`remote.${name}.gh-resolved`) === "base",
      host === (env.GH_HOST || "github.com"),
      ...USUAL_REMOTES.map((usual) => name === usual),
    ]
      .map((holds) => (holds ? "0" : "1"))
      .join("");
  return config.remotes
    .flatMap((name) => {
      const address = parseRemoteUrl(config.all(`remote.${name}.url`)[0] ?? "");
      return address ? { ...address, name } : [];
    })
    .sort((a, b) => compareText(rank(a), rank(b)));
}

export function sameRepository(a: string | null, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}

/** @param repo null outside a repository, where the options must say everything */
export async function connect(
  repo: Repository | null,
  selector: Selector,
  options: ForgeOptions,
): Promise<Connection> {
  const env = options.env ?? process.env;
  const remotes = forgeRemotes(repo);
  const given = options.repo ?? (env.GH_REPO || undefined);
  const named =
    ("address" in selector && selector.address) ||
    (given === undefined ? null : parseRepository(given));
  const home = named ?? remotes[0];
  if (!home) {
    throw new ReviewError("forge_lookup_failed", "no remote names a repository on GitHub", {
      hint: phrase`pass ${option("repo", "OWNER/NAME")}, or the pull request's URL as ${option("pr")}`,
    });
  }
  const host =
    home.host ?? remotes.find((it) => sameRepository(it.repository, home.repository))?.host ?? null;
  const forge = await openGitHub(host, env, (message) => options.onWarning?.(message));
  if ("number" in selector)
    return { forge, pullRequest: await forge.pullRequest(home.repository, selector.number) };
  const nearby = [home, ...remotes.filter((it) => it.host === (host ?? it.host))];
  const repositories = unique(nearby.map((it) => it.repository));
  const search = {
    branch: selector.branch,
    repositories: named ? [home.repository] : repositories,
    owners: unique(repositories.map((it) => it.replace(/\/.*/, ""))),
  };
  return { forge, pullRequest: await findByBranch(repo, forge, search) };
}

async function findByBranch(
  repo: Repository | null,
  forge: Forge,
  { branch, repositories, owners }: { branch: string; repositories: string[]; owners: string[] },
): Promise<PullRequest> {
  const found = new Map<number, PullRequest>();
  for (const repository of repositories) {
    for (const owner of owners)
      for (const it of await forge.pullRequestsFrom(repository, branch, owner))
        found.set(it.number, it);
    // A stranger's branch may have the same name, but then its head is not here.
    if (found.size === 0 && repo)
      for (const it of await forge.pullRequestsFrom(repository, branch))
        if (await hasCommit(repo, it.head.commit)) found.set(it.number, it);
    if (found.size > 0) break;
  }
  const [only] = found.values();
  if (only && found.size === 1) return forge.pullRequest(only.repository, only.number);
  const message = only
    ? `branch ${branch} has several open pull requests: ${[...found.keys()].join(", ")}`
    : `branch ${branch} has no open pull request in ${repositories.join(" or ")}`;
  throw new ReviewError("forge_lookup_failed", message, {
    hint: only
      ? phrase`name one with ${option("pr")}`
      : phrase`open one, or name it with ${option("pr", "NUMBER|URL")}`,
  });
}
