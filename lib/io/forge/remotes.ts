// Where a clone's remotes really are, after `insteadOf` and the aliases of SSH.
import { compareText } from "../../core/collections.ts";
import { parseRemoteUrl, type RepositoryAddress } from "../../formats/forge/address.ts";
import type { Config } from "../git/config.ts";
import { askProgram } from "./ask-program.ts";
import type { Forges, Location } from "./providers.ts";

/** The likeliest first: a fork's pull requests are in the repository that it was forked from. */
const USUAL_REMOTES = ["upstream", "github", "origin"];

export interface ForgeRemote extends Location {
  remote: string;
  /** Whether `insteadOf` sends git to a path, and not to the address that is written. */
  isPath: boolean;
}

interface Clone {
  config: Config;
  env: NodeJS.ProcessEnv;
}

/** The remotes that name a repository on a host, the likeliest home of pull requests first. */
export async function forgeRemotes(clone: Clone, forges: Forges): Promise<ForgeRemote[]> {
  const { config } = clone;
  const rank = ({ remote, host }: ForgeRemote) =>
    [
      ["gh", "glab"].some((it) =>
        config.get(`remote.${remote}.${it}-resolved`)?.startsWith("base"),
      ),
      ...forges.preferences(host),
      ...USUAL_REMOTES.map((usual) => remote === usual),
    ]
      .map((holds) => (holds ? "0" : "1"))
      .join("");
  const remotes = await Promise.all(
    config.remotes.map(async (remote) => {
      const url = config.all(`remote.${remote}.url`)[0] ?? "";
      const address = await addressOf(url, clone, forges);
      const isPath = parseRemoteUrl(rewritten(url, config)) === null;
      return address ? [{ ...address, remote, isPath }] : [];
    }),
  );
  return remotes.flat().sort((a, b) => compareText(rank(a), rank(b)));
}

/** The address as git rewrites it, unless that leads away from a forge, to a mirror or a path. */
async function addressOf(url: string, clone: Clone, forges: Forges) {
  const [real, written] = [rewritten(url, clone.config), url].map(parseRemoteUrl);
  const resolved = real && (await withoutAlias(real, clone, forges));
  const isMirror = resolved && !forges.knows(resolved.host) && forges.knows(written?.host ?? null);
  return resolved && !isMirror ? resolved : written;
}

/** Applies the longest `url.BASE.insteadOf` that matches, as git does. */
function rewritten(url: string, { settings }: Config): string {
  const [rule] = settings
    .filter(({ key, value }) => /^url\..+\.insteadof$/.test(key) && url.startsWith(value))
    .sort((a, b) => b.value.length - a.value.length);
  return rule
    ? rule.key.slice("url.".length, -".insteadof".length) + url.slice(rule.value.length)
    : url;
}

/** A domain that SSH only reaches by another name or a number still has its web pages under its own. */
async function withoutAlias(address: RepositoryAddress, clone: Clone, forges: Forges) {
  const { host, origin } = address;
  if (host === null || origin !== undefined || forges.knows(host)) return address;
  const real = await sshHostname(host, clone);
  const isDomain = /\.[a-z]+$/.test(host);
  return real && (forges.knows(real) || !isDomain) ? { ...address, host: real } : address;
}

/** Asks the SSH that git would run. `-G` only prints its settings, and connects to nothing. */
async function sshHostname(host: string, { config, env }: Clone): Promise<string | undefined> {
  const command =
    env.GIT_SSH_COMMAND || config.get("core.sshcommand") || (env.GIT_SSH && '"$GIT_SSH"');
  const settings = await (command
    ? askProgram("sh", ["-c", `${command} "$@"`, "ssh", "-G", host], env)
    : askProgram("ssh", ["-G", host], env));
  return /^hostname ([\w.-]+)\r?$/m.exec(settings ?? "")?.[1]?.toLowerCase();
}
