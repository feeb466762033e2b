import { unique } from "../../../core/collections.ts";
import type { Abilities } from "../../../core/forge/model.ts";
import { once } from "../../../core/memoize.ts";
import type { Client } from "../client.ts";
import { type Forge, orNull } from "../forge.ts";
import type { Provider } from "../provider.ts";
import { notShown } from "../wire.ts";
import { discussionOn } from "./discussion.ts";
import { endpointFor, namedHost, publicHost, TOKEN_VARIABLES } from "./endpoint.ts";
import { pullRequestOf, User, WirePullRequest } from "./wire.ts";

const ABILITIES: Abilities = {
  bodyLimit: 65_536,
  // A review of about 30 comments or more may fail, and sometimes after it was saved.
  batchSize: 20,
  ranges: true,
  linesOutsideHunks: false,
  fileComments: true,
  replies: "on-code",
  suggestionLines: Infinity,
  resolving: true,
  requestChanges: true,
};

export const github: Provider = {
  name: "github",
  route: "pull",
  hasGroups: false,
  usualHosts: /^(github|ghe)\b/,
  repositoryVariable: "GH_REPO",
  login: {
    variables: TOKEN_VARIABLES,
    program: "gh",
    question: ({ host }) => ({ args: ["auth", "token", "--hostname", host] }),
    hint({ host, tokenVariables }) {
      const settings = tokenVariables.includes("GH_TOKEN")
        ? "GH_TOKEN or GITHUB_TOKEN"
        : `GH_HOST=${host} and GH_ENTERPRISE_TOKEN (GH_TOKEN is for github.com alone)`;
      return `set ${settings}, or run \`gh auth login --hostname ${host}\``;
    },
  },
  dialect: {
    title: "GitHub",
    accept: "application/vnd.github+json",
    firstPage: { per_page: "100" },
    paceMs: 1000,
    rights: 'the permission "pull-requests: write", which a workflow run from a fork never has',
  },
  publicHost,
  namedHost,
  endpoint: endpointFor,
  open,
};

function open(client: Client): Forge {
  const { host } = client.endpoint;
  return {
    name: github.name,
    host,
    abilities: ABILITIES,

    // The token of a workflow or an app belongs to no user.
    viewer: once(() => client.call(User, "GET /user").then(({ login }) => login, orNull)),

    async pullRequest(repository, number) {
      const found = await client
        .call(WirePullRequest, `GET /repos/${repository}/pulls/${number}`)
        .catch(notShown(host, `pull request ${number} in ${repository}`));
      return pullRequestOf(found, { host, repository, number });
    },

    async pullRequestsFrom(repository, branch, sources) {
      const heads = sources && unique(sources.map((it) => it.replace(/\/.*/, ":") + branch));
      const lists = await Promise.all(
        (heads ?? [undefined]).map((head) =>
          client.list(WirePullRequest, `/repos/${repository}/pulls`, {
            state: "open",
            ...(head && { head }),
          }),
        ),
      );
      return lists
        .flat()
        .flatMap(({ number, head }) =>
          number && head.ref === branch ? { number, head: head.sha } : [],
        );
    },

    selectorOf: (repository, number) => `${host}/${repository}#${number}`,
    discussion: (pullRequest) => discussionOn(client, pullRequest),
    settle: (look = 0) => client.pause(3 * 2 ** look),
  };
}
