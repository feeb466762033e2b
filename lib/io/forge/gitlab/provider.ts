import * as z from "zod/mini";
import type { Abilities, PullRequest } from "../../../core/forge/model.ts";
import { memoize, once } from "../../../core/memoize.ts";
import type { Client } from "../client.ts";
import { type Forge, orNull } from "../forge.ts";
import { baseOf, type Provider, rootOf, urlOf } from "../provider.ts";
import { notShown } from "../wire.ts";
import { discussionOn } from "./discussion.ts";
import { MOST_LINES_ABOVE, pullRequestOf, User, WireMergeRequest } from "./wire.ts";

const TOKENS = ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"];
const PUBLIC = "gitlab.com";

const ABILITIES: Abilities = {
  bodyLimit: 900_000,
  // Its only batch is made of drafts, and publishing them would publish the user's own too.
  batchSize: 0,
  ranges: true,
  linesOutsideHunks: true,
  fileComments: true,
  replies: "anywhere",
  suggestionLines: MOST_LINES_ABOVE + 1,
  resolving: true,
  // That too is done only by publishing drafts.
  requestChanges: false,
};

function namedRoots(env: NodeJS.ProcessEnv): [string, string | undefined][] {
  const names = ["GITLAB_HOST", "GITLAB_URI", "GL_HOST", "CI_SERVER_URL", "CI_API_V4_URL"];
  return names.map((name) => [name, env[name]?.replace(/\/api\/v4\/?$/, "")]);
}

export const gitlab: Provider = {
  name: "gitlab",
  route: "merge_requests",
  hasGroups: true,
  usualHosts: /^gitlab\b/,
  repositoryVariable: "GITLAB_REPO",
  login: {
    variables: [...TOKENS, "OAUTH_TOKEN"],
    program: "glab",
    question: ({ host }) => ({ args: ["config", "get", "token", "--host", host] }),
    hint: ({ host, root, tokenVariables }) =>
      `set GITLAB_TOKEN${tokenVariables.length > 0 ? "" : ` and name its server with \`git config review.forgeUrl ${root}\``}, or run \`glab auth login --hostname ${host}\`; CI_JOB_TOKEN cannot write notes`,
  },
  dialect: {
    title: "GitLab",
    accept: "application/json",
    firstPage: { per_page: "100" },
    paceMs: 1000,
    rights: 'the scope "api"',
  },
  publicHost: (host) => (/^(www\.|altssh\.)?gitlab\.com$/.test(host) ? PUBLIC : null),
  namedHost: (env) =>
    namedRoots(env)
      .map(([, it]) => urlOf(it)?.host)
      .find(Boolean) ?? null,

  // As for `glab`, the token is for gitlab.com unless the environment names another server.
  endpoint(site, env) {
    const { root: url, isNamed } = rootOf(site, namedRoots(env));
    const isMeant = isNamed || (url.host === PUBLIC && gitlab.namedHost(env) === null);
    const root = baseOf(url);
    return { host: url.host, root, api: `${root}/api/v4`, tokenVariables: isMeant ? TOKENS : [] };
  },
  open,
};

const Project = z.object({ id: z.int(), path_with_namespace: z.string() });

function open(client: Client): Forge {
  const { host, root } = client.endpoint;
  const viewer = once(() =>
    client.call(User, "GET /user").then(({ username }) => username, orNull),
  );
  const projectOf = memoize((path: string) =>
    client
      .call(Project, `GET /projects/${encodeURIComponent(path)}`)
      .catch(notShown(host, `project ${path}`)),
  );
  /** The path in the API of each merge request that was read. */
  const paths = new Map<PullRequest, { project: string; mergeRequest: string }>();
  return {
    name: gitlab.name,
    host,
    abilities: ABILITIES,
    viewer,

    async pullRequest(repository, number) {
      const { id, path_with_namespace: name } = await projectOf(repository);
      const project = `/projects/${id}`;
      const mergeRequest = `${project}/merge_requests/${number}`;
      const found = await client
        .call(WireMergeRequest, `GET ${mergeRequest}`)
        .catch(notShown(host, `merge request ${number} in ${repository}`));
      const pullRequest = pullRequestOf(found, { root, id, name, askedAs: repository });
      paths.set(pullRequest, { project, mergeRequest });
      return pullRequest;
    },

    async pullRequestsFrom(repository, branch, sources) {
      const { id } = await projectOf(repository);
      const projects =
        sources && (await Promise.all(sources.map((it) => projectOf(it).catch(orNull))));
      const query = { state: "opened", source_branch: branch };
      return (await client.list(WireMergeRequest, `/projects/${id}/merge_requests`, query))
        .filter(
          ({ source_project_id: source }) =>
            projects?.some((it) => it?.id === (source ?? id)) !== false,
        )
        .flatMap(({ iid, sha }) => (sha ? { number: iid, head: sha } : []));
    },

    selectorOf: (repository, number) => `${root}/${repository}/-/merge_requests/${number}`,

    discussion(pullRequest) {
      const found = paths.get(pullRequest);
      if (!found) throw new Error("the merge request was not read from this forge");
      return discussionOn(client, pullRequest, found, viewer);
    },
    settle: (look = 0) => client.pause(3 * 2 ** look),
  };
}
