// Gitea, and Forgejo, which has the same API as far as we use it.
import * as z from "zod/mini";
import { once } from "../../../core/memoize.ts";
import type { Client } from "../client.ts";
import { type Forge, forgeFailure, orNull } from "../forge.ts";
import { baseOf, type Provider, rootOf, urlOf } from "../provider.ts";
import { notShown } from "../wire.ts";
import { discussionOn } from "./discussion.ts";
import { pullRequestOf, User, WirePullRequest } from "./wire.ts";

const TOKENS = ["GITEA_TOKEN", "GITEA_SERVER_TOKEN", "FORGEJO_TOKEN"];

/** The server that runs a workflow, which names its API under GitHub's variable. */
function workflowRoot({ GITHUB_API_URL }: NodeJS.ProcessEnv): string | undefined {
  return /^(.+)\/api\/v1\/?$/.exec(GITHUB_API_URL ?? "")?.[1];
}

function namedRoots(env: NodeJS.ProcessEnv): [string, string | undefined][] {
  const names = ["GITEA_SERVER_URL", "GITEA_INSTANCE_URL", "GITEA_URL"];
  return [
    ...names.map((name): [string, string | undefined] => [name, env[name]]),
    ["GITHUB_API_URL", workflowRoot(env)],
  ];
}

export const gitea: Provider = {
  name: "gitea",
  route: "pulls",
  hasGroups: false,
  usualHosts: /^(gitea|forgejo)\b/,
  login: {
    variables: TOKENS,
    program: "tea",
    question: ({ host, root }) => ({
      args: ["login", "helper", "get"],
      input: `protocol=${new URL(root).protocol.slice(0, -1)}\nhost=${host}\n\n`,
    }),
    pattern: /^password=(.*)$/m,
    hint: ({ root, tokenVariables }) =>
      `set GITEA_TOKEN${tokenVariables.length > 0 ? "" : ` and name its server with \`git config review.forgeUrl ${root}\``}, or run \`tea login add\``,
  },
  dialect: {
    title: "Gitea",
    accept: "application/json",
    firstPage: { limit: "50", page: "1" },
    paceMs: 0,
    rights: 'the scopes "write:repository" and "write:issue"',
  },
  publicHost: (host) => (["gitea.com", "codeberg.org"].includes(host) ? host : null),
  namedHost: (env) =>
    namedRoots(env)
      .map(([, it]) => urlOf(it)?.host)
      .find(Boolean) ?? null,

  // No server is the usual one, so a token goes to none that is not named.
  endpoint(site, env) {
    const { root: url, isNamed } = rootOf(site, namedRoots(env));
    const root = baseOf(url);
    const tokenVariables = [
      ...(isNamed ? TOKENS : []),
      ...(root === workflowRoot(env) ? ["GITHUB_TOKEN"] : []),
    ];
    return { host: url.host, root, api: `${root}/api/v1`, tokenVariables };
  },
  open,
};

async function open(client: Client): Promise<Forge> {
  const { host, root } = client.endpoint;
  // The token of a workflow belongs to no user, and others may lack the scope "read:user".
  const viewer = once(() => client.call(User, "GET /user").then(({ login }) => login, orNull));
  return {
    name: gitea.name,
    host,
    abilities: {
      bodyLimit: 262_144,
      // It runs git several times for each comment.
      batchSize: 20,
      ranges: false,
      linesOutsideHunks: false,
      fileComments: false,
      replies: "nowhere",
      suggestionLines: 0,
      resolving: await mayResolve(client),
      requestChanges: true,
    },
    viewer,

    async pullRequest(repository, number) {
      const found = await client
        .call(WirePullRequest, `GET /repos/${repository}/pulls/${number}`)
        .catch(notShown(host, `pull request ${number} in ${repository}`));
      return pullRequestOf(found, root, repository);
    },

    async pullRequestsFrom(repository, branch, sources) {
      const ownerOf = (name = "") => name.replace(/\/.*/, "").toLowerCase();
      const owners = sources?.map(ownerOf);
      const all = await client.list(WirePullRequest, `/repos/${repository}/pulls`, {
        state: "open",
      });
      return all
        .filter(
          ({ head }) =>
            head.ref === branch && owners?.includes(ownerOf(head.repo?.full_name)) !== false,
        )
        .flatMap(({ number, head }) => (head.sha ? { number, head: head.sha } : []));
    },

    selectorOf: (repository, number) => `${root}/${repository}/pulls/${number}`,
    discussion: (pullRequest) => discussionOn(client, pullRequest, viewer),
    settle: (look = 0) => client.pause(3 * 2 ** look),
  };
}

/** Whether the server may have the call for resolving, which came with Gitea 1.26. In doubt it is tried. */
async function mayResolve(client: Client): Promise<boolean> {
  const about = await client
    .call(z.object({ version: z.string() }), "GET /version")
    .catch((error: unknown) => {
      if (forgeFailure(error).status === undefined) throw error;
      return null;
    });
  // Forgejo names the version of Gitea that it stands for, as in `15.0.0+gitea-1.22.0`.
  const minor = /(?:^|gitea-)1\.(\d+)\./.exec(about?.version ?? "")?.[1];
  return minor === undefined || Number(minor) >= 26;
}
