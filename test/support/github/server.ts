// A stand-in for GitHub's API on loopback.
import { ApiServer, Refusal } from "../forge/api-server.ts";
import { topicRepo } from "../sandbox.ts";
import { PullRequest } from "./pull-request.ts";

/** Every request that any stand-in of this process was sent. */
export const ALL_REQUESTS = [];

const [REPO, PULL] = ["/repos/acme/shop", "/repos/acme/shop/pulls/7"];

/** Each route with its operation's name in GitHub's description of its API. */
const ROUTES: [string, string, Function][] = [
  ["GET /user", "users/get-authenticated", (_, { login }) => ({ login })],
  [
    `GET ${REPO}/pulls`,
    "pulls/list",
    (pr, { query }) => (isHead(pr, query.head) ? [pr.describe()] : []),
  ],
  [`GET ${PULL}`, "pulls/get", (pr) => pr.describe()],
  [`GET ${PULL}/files`, "pulls/list-files", (pr) => pr.files()],
  [`GET ${PULL}/comments`, "pulls/list-review-comments", listInline],
  [
    `GET ${PULL}/reviews`,
    "pulls/list-reviews",
    (pr, { login }) =>
      pr.reviews.filter(({ state, user }) => state !== "PENDING" || user.login === login),
  ],
  [`GET ${REPO}/issues/7/comments`, "issues/list-comments", (pr) => pr.general],
  [`POST ${PULL}/reviews`, "pulls/create-review", (pr, it) => pr.review(it.login, it.body)],
  [
    `POST ${PULL}/comments`,
    "pulls/create-review-comment",
    (pr, it) => pr.comment(it.login, it.body),
  ],
  [
    `POST ${PULL}/comments/(\\d+)/replies`,
    "pulls/create-reply-for-review-comment",
    (pr, it, id) => pr.reply(it.login, id, it.body),
  ],
  [
    `POST ${REPO}/issues/7/comments`,
    "issues/create-comment",
    (pr, it) => pr.say(it.login, it.body),
  ],
  [
    `PATCH ${REPO}/pulls/comments/(\\d+)`,
    "pulls/update-review-comment",
    (pr, it, id) => pr.edit(pr.inline, id, it.body),
  ],
  [
    `PATCH ${REPO}/issues/comments/(\\d+)`,
    "issues/update-comment",
    (pr, it, id) => pr.edit(pr.general, id, it.body),
  ],
  [
    `PUT ${PULL}/reviews/(\\d+)`,
    "pulls/update-review",
    (pr, it, id) => pr.edit(pr.reviews, id, it.body),
  ],
  [
    `DELETE ${REPO}/pulls/comments/(\\d+)`,
    "pulls/delete-review-comment",
    (pr, _, id) => pr.remove(pr.inline, id),
  ],
  [
    `DELETE ${REPO}/issues/comments/(\\d+)`,
    "issues/delete-comment",
    (pr, _, id) => pr.remove(pr.general, id),
  ],
  [
    `GET ${REPO}/collaborators/(.+)/permission`,
    "repos/get-collaborator-permission-level",
    (_, __, login) => ({ permission: ["stranger", "reader"].includes(login) ? "read" : "write" }),
  ],
  ["POST /graphql", "graphql", graphql],
];

function isHead({ headRepository, branch }, head) {
  return head === undefined || head === `${headRepository.split("/")[0]}:${branch}`;
}

/** Any push outdates every comment on lines. */
function listInline({ inline, head }) {
  return inline.map((it) => (it.commit_id === head ? it : { ...it, line: null, start_line: null }));
}

function graphql(pr, { login, body: { query, variables } }) {
  if (query.startsWith("mutation")) {
    if (login.endsWith("[bot]"))
      return { errors: [{ type: "FORBIDDEN", message: "Resource not accessible by integration" }] };
    const id = Number(variables.threadId.replace("thread", ""));
    if (query.includes("unresolveReviewThread")) pr.resolved.delete(id);
    else pr.resolved.set(id, login);
    return { data: {} };
  }
  const from = Number(variables.after ?? 0);
  const firsts = pr.inline.filter((it) => !it.in_reply_to_id);
  const nodes = firsts.slice(from, from + 100).map(({ id, node_id }) => ({
    id: `thread${id}`,
    isResolved: pr.resolved.has(id),
    resolvedBy: pr.resolved.has(id) ? { login: pr.resolved.get(id) } : null,
    comments: { nodes: [{ id: node_id, fullDatabaseId: `${id}` }] },
  }));
  const pageInfo = { hasNextPage: from + 100 < firsts.length, endCursor: `${from + 100}` };
  return { data: { repository: { pullRequest: { reviewThreads: { pageInfo, nodes } } } } };
}

export class GitHub extends ApiServer {
  pr;

  static start(origin) {
    return Object.assign(new GitHub(), { pr: new PullRequest(origin) }).start();
  }

  /** The same clone, logged in here. Its remote is a path, so git never leaves the machine either. */
  login(repo, name) {
    return repo.at(".", {
      GITHUB_API_URL: this.url,
      GH_REPO: "acme/shop",
      GH_TOKEN: `token-of-${name}`,
    });
  }

  answer(request, url) {
    if (!request.login) throw new Refusal(401, "Bad credentials");
    const line = decodeURIComponent(request.line).replace(/\/api(\/v3)?/, "");
    if (line.includes("/acme/old-shop/"))
      return { status: 301, headers: { location: url.href.replace("old-shop", "shop") } };
    const route = ROUTES.find(([pattern]) => new RegExp(`^${pattern}$`).test(line));
    if (!route) throw new Refusal(404, "Not Found");
    const [pattern, operation, handle] = route;
    ALL_REQUESTS.push({ operation, ...request });
    const data = handle(this.pr, request, new RegExp(pattern).exec(line)[1]);
    return Array.isArray(data) ? page(data, url) : { status: 200, data };
  }
}

function page(items, url) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
  const number = Number(url.searchParams.get("page") ?? 1);
  url.searchParams.set("page", `${number + 1}`);
  const headers = number * size < items.length ? { link: `<${url}>; rel="next"` } : {};
  return { status: 200, headers, data: items.slice((number - 1) * size, number * size) };
}

/** Publishes a branch `topic` as pull request 7 of `author`, and logs the clone in as `reviewer`. */
export async function withPullRequest(local = topicRepo()) {
  const github = await GitHub.start(local.publish().at("../origin.git"));
  return { github, pr: github.pr, repo: github.login(local, "reviewer") };
}
