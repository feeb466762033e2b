// A stand-in for GitLab's API on loopback, under a relative root, with a project in a subgroup.
import { ApiServer, Refusal } from "../forge/api-server.ts";
import { topicRepo } from "../sandbox.ts";
import { MEMBERS, MergeRequest, userOf } from "./merge-request.ts";

const [PROJECT, MR] = ["/projects/9", "/projects/9/merge_requests/7"];
const THREAD = `${MR}/discussions/(\\w+)`;

const ROUTES: [string, Function][] = [
  ["GET /user", (_, { login }) => userOf(login)],
  ["GET /projects/acme%2Fweb%2Fshop", () => ({ id: 9, path_with_namespace: "acme/web/shop" })],
  [
    `GET ${PROJECT}/members/all`,
    (_, { query }) => MEMBERS.filter(({ id }) => `${id}` === query["user_ids[]"]),
  ],
  [
    `GET ${PROJECT}/merge_requests`,
    (mr, { query }) =>
      query.source_branch === "topic" && query.state === mr.state ? [mr.describe()] : [],
  ],
  [`GET ${MR}`, (mr) => mr.describe()],
  [
    `GET ${MR}/versions`,
    (mr) => mr.versions.map((it) => ({ ...it, diffs: undefined, unfolded: undefined })),
  ],
  [`GET ${MR}/diffs`, (mr) => mr.versions[0].diffs],
  [`GET ${MR}/discussions`, (mr) => mr.discussions],
  [
    `GET ${MR}/approvals`,
    (mr) => ({ approved_by: [...mr.approvers].map((it) => ({ user: userOf(it) })) }),
  ],
  [
    `GET ${MR}/reviewers`,
    (mr) => [...mr.reviewerStates].map(([name, state]) => ({ user: userOf(name), state })),
  ],
  [`POST ${MR}/discussions`, (mr, it) => mr.discuss(it.login, it.body)],
  [`POST ${MR}/notes`, (mr, it) => mr.discuss(it.login, it.body, true).notes[0]],
  [`POST ${THREAD}/notes`, (mr, it, id) => mr.reply(it.login, id, it.body)],
  [`PUT ${THREAD}/notes/(\\d+)`, (mr, it, id, note) => mr.edit(it.login, id, note, it.body)],
  [`DELETE ${THREAD}/notes/(\\d+)`, (mr, _, id, note) => mr.remove(id, note)],
  [`PUT ${THREAD}`, (mr, it, id) => mr.resolve(it.login, id, it.body)],
  [`POST ${MR}/approve`, (mr, it) => mr.approve(it.login, it.body)],
  [`POST ${MR}/unapprove`, (mr, it) => mr.unapprove(it.login)],
  [
    `POST ${MR}/draft_notes/bulk_publish`,
    (mr, it) => mr.drafts.splice(0).map((body) => mr.discuss(it.login, { body })),
  ],
];

export class GitLab extends ApiServer {
  mr;

  /** The same clone, logged in here. Its remote has an address of SSH that git rewrites to a path. */
  login(repo, name) {
    const remote = "git@gitlab.example:acme/web/shop.git";
    repo.sh(`git config review.forge gitlab; git config review.forgeUrl ${this.url}/gitlab
      git config "url.file://$HOME/origin.git.insteadOf" ${remote}; git remote set-url origin ${remote}`);
    return repo.at(".", { GITLAB_TOKEN: `token-of-${name}` });
  }

  answer(request, url) {
    if (!request.login) throw new Refusal(401, "401 Unauthorized");
    if (request.login === "reader" && !request.line.startsWith("GET"))
      return { status: 403, data: { error: "insufficient_scope" } };
    const line = request.line.replace(" /gitlab/api/v4/", " /");
    const route =
      line !== request.line && ROUTES.find(([pattern]) => new RegExp(`^${pattern}$`).test(line));
    if (!route) throw new Refusal(404, "404 Not found");
    const data = route[1](this.mr, request, ...new RegExp(route[0]).exec(line).slice(1));
    return Array.isArray(data) ? page(data, url) : { status: 200, data };
  }
}

/** What the reader may not see is taken out after paging, so a page can be short or empty. */
function page(items, { searchParams }) {
  const size = Math.min(100, Number(searchParams.get("per_page") ?? 20));
  const number = Number(searchParams.get("page") ?? 1);
  const data = items
    .slice((number - 1) * size, number * size)
    .filter((it) => !it.notes?.[0].hidden);
  return {
    status: 200,
    headers: { "x-next-page": number * size < items.length ? number + 1 : "" },
    data,
  };
}

/** Publishes a branch `topic` as merge request 7 of `author`, and logs the clone in as `reviewer`. */
export async function withMergeRequest(local = topicRepo()) {
  const mr = new MergeRequest(local.publish().at("../origin.git"));
  const gitlab = await Object.assign(new GitLab(), { mr }).start();
  return { gitlab, mr, repo: gitlab.login(local, "reviewer") };
}
