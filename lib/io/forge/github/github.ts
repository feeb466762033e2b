import { once } from "../../../core/memoize.ts";
import { type Forge, ForgeError, forgeFailure, isForgeFailure } from "../forge.ts";
import { Client } from "./client.ts";
import { discussionOn } from "./discussion.ts";
import { endpointFor } from "./endpoint.ts";
import { findToken } from "./token.ts";
import { pullRequestOf, User, WirePullRequest } from "./wire.ts";

/** @param named the host that a remote or the user gave, if any */
export async function openGitHub(
  named: string | null,
  env: NodeJS.ProcessEnv,
  warn: (message: string) => void,
): Promise<Forge> {
  const endpoint = endpointFor(named, env);
  const { host } = endpoint;
  const client = new Client(endpoint, await findToken(endpoint, env), warn);
  return {
    name: "github",
    host,
    bodyLimit: 65_536,

    // The token of a workflow or an app belongs to no user.
    viewer: once(async () => {
      const user = await client.call(User, "GET /user").catch(forgeFailure);
      return user instanceof ForgeError ? null : user.login;
    }),

    async pullRequest(repository, number) {
      const route = `GET /repos/${repository}/pulls/${number}`;
      const found = await client.call(WirePullRequest, route).catch((error: unknown) => {
        if (!isForgeFailure(error, "missing")) throw error;
        const message = `${host} shows no pull request ${number} in ${repository}`;
        throw new ForgeError("missing", false, message, error.hint);
      });
      return pullRequestOf(found, { host, repository, number });
    },

    async pullRequestsFrom(repository, branch, owner) {
      const query = { state: "open", ...(owner !== undefined && { head: `${owner}:${branch}` }) };
      const open = await client.list(WirePullRequest, `/repos/${repository}/pulls`, query);
      return open.flatMap(({ number, ...found }) =>
        number !== undefined && found.head.ref === branch
          ? pullRequestOf(found, { host, repository, number })
          : [],
      );
    },

    discussion: (pullRequest) => discussionOn(client, host, pullRequest),
    settle: () => client.pause(3),
  };
}
