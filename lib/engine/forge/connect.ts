import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { PullRequest } from "../../core/forge/model.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { hostnameOf, parseRepository, type Selector } from "../../formats/forge/address.ts";
import type { Forge } from "../../io/forge/forge.ts";
import { Forges, type Location } from "../../io/forge/providers.ts";
import { type ForgeRemote, forgeRemotes } from "../../io/forge/remotes.ts";
import { Config } from "../../io/git/config.ts";
import { hasCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type RepositoryOptions, warn } from "../options.ts";

export interface ForgeOptions extends RepositoryOptions {
  /** A pull request's number, URL or branch. */
  pr?: string | number | undefined;
  /** `OWNER/NAME` or `HOST/OWNER/NAME`. Defaults to `GH_REPO` or `GITLAB_REPO`, then to a remote's. */
  repo?: string | undefined;
}

export interface Connection {
  forge: Forge;
  pullRequest: PullRequest;
  /** The remote of the pull request's repository, else the usual one. */
  remote: string | null;
  /** Whether that remote is known to be on another host than the forge. */
  isRemoteElsewhere: boolean;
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
  const context = repo ?? { cwd: options.cwd ?? process.cwd(), env: options.env ?? process.env };
  const config = repo?.config ?? (await Config.read(context));
  const forges = new Forges(context, config);
  const remotes = await forgeRemotes({ config, env: context.env }, forges);
  const named = namedLocation(forges, remotes, selector, options);
  const home = named ?? remotes[0];
  if (!home) {
    throw new ReviewError("forge_lookup_failed", "no remote names a repository on a forge", {
      hint: phrase`pass ${option("repo", "OWNER/NAME")}, or the pull request's URL as ${option("pr")}`,
    });
  }
  const { forge, repositoryAt } = await forges.open(home, (message) => warn(options, message));
  const repository = repositoryAt(home);
  if (repository === null) {
    throw new ReviewError(
      "forge_lookup_failed",
      `'${home.repository}' names no repository on ${forge.host}`,
      {
        hint: phrase`pass ${option("repo", "OWNER/NAME")}, or set review.forge if it is another kind of forge`,
      },
    );
  }

  const hosts = [home.host ?? forge.host, forge.host].map(hostnameOf);
  const isOnForge = ({ host }: ForgeRemote) => hosts.includes(hostnameOf(host ?? ""));
  const nearby = remotes.filter((it) => home.host === null || isOnForge(it));
  const sources = unique([repository, ...nearby.flatMap((it) => repositoryAt(it) ?? [])]);
  const pullRequest =
    "number" in selector
      ? await forge.pullRequest(repository, selector.number)
      : await findByBranch(repo, forge, {
          branch: selector.branch,
          repositories: named ? [repository] : sources,
          sources,
        });

  const names = [pullRequest.repository, pullRequest.askedAs];
  const own = [...nearby, ...remotes].find((it) =>
    names.some((name) => sameRepository(repositoryAt(it), name)),
  );
  const remote =
    own?.remote ??
    config.remotes.find((name, _, all) => name === "origin" || all.length === 1) ??
    null;
  const address = remotes.find((it) => it.remote === remote);
  const isRemoteElsewhere =
    address !== undefined &&
    !address.isPath &&
    hostnameOf(address.host ?? "") !== hostnameOf(forge.host);
  return { forge, pullRequest, remote, isRemoteElsewhere };
}

/** The repository that the user named. It takes what it leaves unsaid from a remote of the same name. */
function namedLocation(
  forges: Forges,
  remotes: readonly ForgeRemote[],
  selector: Selector,
  options: ForgeOptions,
): Location | null {
  const given = options.repo ?? forges.repositoryFromEnvironment(remotes[0]);
  const typed =
    ("address" in selector && selector.address) ||
    (given === undefined ? null : parseRepository(given));
  if (!typed) return null;
  const isSame = ({ host, repository }: ForgeRemote) =>
    sameRepository(repository, typed.repository) && (typed.host ?? host) === host;
  const same = remotes.find(isSame);
  return same ? { ...same, ...typed, host: same.host } : forges.complete(typed, remotes[0]);
}

/** @param search `repositories` to look in, and `sources` whose branch is sure to be ours */
async function findByBranch(
  repo: Repository | null,
  forge: Forge,
  search: { branch: string; repositories: string[]; sources: string[] },
): Promise<PullRequest> {
  const { branch, repositories, sources } = search;
  for (const repository of repositories) {
    const found = await forge.pullRequestsFrom(repository, branch, sources);
    // A stranger's branch may have the same name, but then its head is not here.
    if (found.length === 0 && repo)
      for (const it of await forge.pullRequestsFrom(repository, branch))
        if (await hasCommit(repo, it.head)) found.push(it);
    const numbers = unique(found.map(({ number }) => number));
    if (numbers.length > 1) {
      const message = `branch ${branch} has several open pull requests: ${numbers.join(", ")}`;
      throw new ReviewError("forge_lookup_failed", message, {
        hint: phrase`name one with ${option("pr")}`,
      });
    }
    if (numbers[0] !== undefined) return forge.pullRequest(repository, numbers[0]);
  }
  const message = `branch ${branch} has no open pull request in ${repositories.join(" or ")}`;
  throw new ReviewError("forge_lookup_failed", message, {
    hint: phrase`open one, or name it with ${option("pr", "NUMBER|URL")}`,
  });
}
