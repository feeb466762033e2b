// Which forge a repository is on. This is the only place that lists them.
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { hostnameOf, isLoopback, type RepositoryAddress } from "../../formats/forge/address.ts";
import type { Config } from "../git/config.ts";
import type { GitContext } from "../git/process.ts";
import { Client } from "./client.ts";
import type { Forge } from "./forge.ts";
import { gitea } from "./gitea/provider.ts";
import { github } from "./github/provider.ts";
import { gitlab } from "./gitlab/provider.ts";
import { dispatcherFor } from "./network.ts";
import { type Provider, safeUrl, type Site } from "./provider.ts";
import { type Endpoint, findToken } from "./token.ts";

/** The first is taken where nothing speaks for another. */
const PROVIDERS = [github, gitlab, gitea] as const;

/** An address, and the remote that it came from. Without a remote, the user typed it. */
export interface Location extends RepositoryAddress {
  remote?: string;
}

export interface OpenedForge {
  forge: Forge;
  /** The name on this forge of a repository at one of its addresses. Null if it can have no such name. */
  repositoryAt: (address: RepositoryAddress) => string | null;
}

/** The forges as git's settings and the environment describe them. It asks no server what it is. */
export class Forges {
  readonly #context: GitContext;
  readonly #chosen: Provider | undefined;
  readonly #root: URL | null;
  /** Whether the settings are this repository's own, and so hold for its remotes on any host. */
  readonly #isOwn: boolean;

  constructor(context: GitContext, config: Config) {
    const [kind, root] = [config.setting("review.forge"), config.setting("review.forgeurl")];
    this.#context = context;
    this.#chosen = kind?.value ? providerNamed(kind.value) : undefined;
    this.#root = root?.value ? safeUrl(root.value, "review.forgeUrl") : null;
    this.#isOwn = ["local", "worktree", "command"].includes((root ?? kind)?.scope ?? "");
  }

  /** Whether a host is known to be a forge's, without asking any program. */
  knows(host: string | null): boolean {
    return this.#isConfigured(host) || (host !== null && this.#recognise(host) !== undefined);
  }

  /** Reasons to look for pull requests on a host, the strongest first. */
  preferences(host: string | null): boolean[] {
    const provider = this.#recognise(host);
    return [
      this.#isConfigured(host),
      provider === (this.#chosen ?? github),
      provider !== undefined,
    ];
  }

  /** The repository that the environment names for the forge of `usual`. */
  repositoryFromEnvironment(usual: Location | undefined): string | undefined {
    const [{ repositoryVariable }] = this.#candidates(usual ?? { host: null, repository: "" });
    return (repositoryVariable && this.#context.env[repositoryVariable]) || undefined;
  }

  /**
   * Completes a typed address from the likeliest remote's. Where groups nest, what looked like a host may
   * be the top group.
   */
  complete(typed: RepositoryAddress, usual: Location | undefined): Location {
    const [provider] = this.#candidates(usual ?? { host: null, repository: "" });
    const { host, origin } = typed;
    const isGroup =
      provider.hasGroups &&
      host !== null &&
      origin === undefined &&
      !this.knows(host) &&
      host !== usual?.host &&
      (!/[.:]/.test(host) || usual?.repository.toLowerCase().startsWith(`${host}/`));
    if (host !== null && !isGroup) return typed;
    const repository = isGroup ? `${host}/${typed.repository}` : typed.repository;
    if (provider === github || !usual) return { host: null, repository };
    return { ...usual, repository: [...this.#pathAbove(usual, provider), repository].join("/") };
  }

  /** Opens the first kind of forge that the location may be on, and for which there is a token. */
  async open(location: Location, warn: (message: string) => void): Promise<OpenedForge> {
    const { env } = this.#context;
    const candidates = this.#candidates(location);
    const endpointOf = (provider: Provider) =>
      provider.endpoint(this.#site(location, provider), env);
    for (const provider of candidates) {
      const endpoint = endpointOf(provider);
      const token = await findToken(provider.login, endpoint, env);
      if (!token) continue;
      const dispatcher = await dispatcherFor(this.#context, endpoint, location);
      const client = new Client({ endpoint, token, dialect: provider.dialect, dispatcher, warn });
      return {
        forge: await provider.open(client),
        repositoryAt: (address) => repositoryAt(address, provider, endpoint),
      };
    }
    const [likeliest, another] = candidates;
    const endpoint = endpointOf(likeliest);
    const otherwise = another
      ? `; if it is not ${likeliest.name}, set review.forge to ${KINDS}`
      : "";
    throw new ReviewError("forge_lookup_failed", `there is no token for ${endpoint.host}`, {
      hint: likeliest.login.hint(endpoint) + otherwise,
    });
  }

  /** The kinds of forge that a location may be on, the likeliest first. */
  #candidates(location: Location): [Provider, ...Provider[]] {
    const { host, route, repository } = location;
    const recognised = this.#recognise(host);
    const isSettled = this.#isSettled(location);
    const known =
      PROVIDERS.find((it) => it.route === route) ??
      (isSettled
        ? (this.#chosen ?? recognised)
        : (recognised ?? (this.#root ? undefined : this.#chosen)));
    if (known) return [known];
    if (isSettled && this.#root) {
      throw new ReviewError(
        "forge_lookup_failed",
        "review.forgeUrl is set, but review.forge is not",
        {
          hint: `run \`git config review.forge KIND\`, with ${KINDS}`,
        },
      );
    }
    if (host === null) return [github];
    // An address of the API in the environment holds for any host that is not known to be another forge's.
    const likeliest = github.namedHost(this.#context.env)
      ? github
      : (PROVIDERS.find(({ usualHosts }) => usualHosts.test(host)) ??
        (repository.split("/").length > 2 ? gitlab : github));
    return unique<Provider>([likeliest, ...PROVIDERS]) as [Provider, ...Provider[]];
  }

  #recognise(host: string | null): Provider | undefined {
    const named = (provider: Provider) => provider.namedHost(this.#context.env);
    if (host === null) return PROVIDERS.find(named);
    return (
      PROVIDERS.find((it) => it.publicHost(host)) ??
      PROVIDERS.find((it) => named(it) === host) ??
      PROVIDERS.find((it) => hostnameOf(named(it) ?? "") === host)
    );
  }

  #isConfigured(host: string | null): boolean {
    return host !== null && (host === this.#root?.host || host === this.#root?.hostname);
  }

  /** Whether `review.forge` and `review.forgeUrl` are about this location. */
  #isSettled({ host, remote }: Location): boolean {
    return host === null || this.#isConfigured(host) || (this.#isOwn && remote !== undefined);
  }

  #site(location: Location, provider: Provider): Site {
    const { host, origin } = location;
    const publicHost = host && provider.publicHost(host);
    const url = origin === undefined || publicHost ? null : new URL(origin);
    const base = url && (isLoopback(url) ? url.origin : `https://${url.host}`);
    return {
      host: publicHost ?? host,
      guessedRoot: base && [base, ...this.#pathAbove(location, provider)].join("/"),
      configuredRoot: this.#isSettled(location) ? this.#root : null,
    };
  }

  /** The server's own path in a web address. Where groups nest, only a setting can tell it. */
  #pathAbove({ origin, repository }: Location, { hasGroups }: Provider): string[] {
    return origin === undefined || hasGroups ? [] : repository.split("/").slice(0, -2);
  }
}

const KINDS = PROVIDERS.map(({ name }) => name)
  .join(", ")
  .replace(/, (?=\w+$)/, " or ");

function providerNamed(text: string): Provider {
  const name = text.toLowerCase().replace("forgejo", gitea.name);
  const provider = PROVIDERS.find((it) => it.name === name);
  if (provider) return provider;
  throw new ReviewError(
    "forge_lookup_failed",
    `review.forge is '${text}', which is no known forge`,
    {
      hint: `set it to ${KINDS}`,
    },
  );
}

/** A web address has the server's own path before the repository's, and one for SSH does not. */
function repositoryAt(
  address: RepositoryAddress,
  { hasGroups }: Provider,
  { root }: Endpoint,
): string | null {
  const { origin, repository } = address;
  const above = `${new URL(root).pathname.slice(1)}/`;
  const hasPath = origin !== undefined && repository.startsWith(above);
  const path = hasPath ? repository.slice(above.length) : repository;
  return hasGroups || path.split("/").length === 2 ? path : null;
}
