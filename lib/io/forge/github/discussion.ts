import * as z from "zod/mini";
import type {
  ForgeComment,
  ForgePlace,
  PullRequest,
  Resolution,
} from "../../../core/forge/model.ts";
import { memoize } from "../../../core/memoize.ts";
import type { Client } from "../client.ts";
import { type Discussion, ForgeError, forgeFailure, orNull, pendingReview } from "../forge.ts";
import { authorOf, serialOf } from "../wire.ts";
import { listThreads, resolveThread } from "./threads.ts";
import * as wire from "./wire.ts";

const MOST_FILES = 3000;
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES" };

export function discussionOn(client: Client, pullRequest: PullRequest): Discussion {
  const { host } = client.endpoint;
  const { number, url, head } = pullRequest;
  const repository = `/repos/${pullRequest.repository}`;
  const [pull, issue] = [`${repository}/pulls/${number}`, `${repository}/issues/${number}`];
  const page = { host, url };
  /** The ids of comments by their ids in GraphQL. */
  const nodes = new Map<string, string>();
  /** The reviews that were last seen as drafts. Only their author is shown their comments. */
  let drafts = new Set<string>();
  /** The logins of the programs among the reviewers. */
  const bots = new Set<string | null>();

  const inline = (comment: wire.WireComment) => {
    const forgeComment = wire.forgeCommentOf("inline", comment, page);
    if (comment.node_id) nodes.set(comment.node_id, forgeComment.id);
    return forgeComment;
  };
  const general = (comment: wire.WireComment) => wire.forgeCommentOf("general", comment, page);
  const post = (path: string, fields: object) =>
    client.call(wire.WireComment, `POST ${path}`, fields).catch(explainRefusal);
  const pathOf = ({ id, position }: ForgeComment) =>
    `${repository}/${position ? "pulls" : "issues"}/comments/${serialOf(id)}`;
  const mayWrite = memoize((login: string) =>
    client
      .call(
        z.object({ permission: z.string() }),
        `GET ${repository}/collaborators/${encodeURIComponent(login)}/permission`,
      )
      .then(({ permission }) => ["admin", "write"].includes(permission), orNull),
  );

  return {
    async diff() {
      const files = await client.list(wire.WireFile, `${pull}/files`);
      return { files: files.map(wire.fileOf), complete: files.length < MOST_FILES };
    },

    async forgeComments() {
      const [onCode, onWhole] = await Promise.all([
        client.list(wire.WireComment, `${pull}/comments`),
        client.list(wire.WireComment, `${issue}/comments`),
      ]);
      const published = onCode.filter((it) => !drafts.has(String(it.pull_request_review_id)));
      return [...published.map(inline), ...onWhole.map(general)];
    },

    async forgeReviews() {
      const reviews = await client.list(wire.WireReview, `${pull}/reviews`);
      drafts = new Set(reviews.filter(({ state }) => state === "PENDING").map(({ id }) => `${id}`));
      for (const { user } of reviews) if (user?.type === "Bot") bots.add(user.login);
      return reviews.map((review) => wire.forgeReviewOf(review, page));
    },

    async resolutions() {
      const resolutions = new Map<string, Resolution>();
      for (const { id, isResolved, resolvedBy, comments } of await listThreads(
        client,
        pullRequest,
      )) {
        const [first] = comments.nodes;
        if (!first) continue;
        resolutions.set(nodes.get(first.id) ?? `${wire.KINDS.inline}${first.fullDatabaseId}`, {
          thread: id,
          resolved: isResolved,
          by: resolvedBy ? authorOf(resolvedBy.login, host) : null,
        });
      }
      return resolutions;
    },

    // A member may have no right to write, and a workflow's token may see a private member as a stranger.
    async mayJudge({ login, isMember }) {
      if (login === null || bots.has(login) || login.endsWith("[bot]")) return false;
      return (await mayWrite(login)) ?? isMember !== false;
    },

    async comment(target, body) {
      if (!target) return general(await post(`${issue}/comments`, { body }));
      const where =
        target.end === null ? { path: target.path, subject_type: "file" } : linesOf(target);
      return inline(await post(`${pull}/comments`, { body, commit_id: target.commit, ...where }));
    },

    async reply(first, body) {
      return inline(await post(`${pull}/comments/${serialOf(first.id)}/replies`, { body }));
    },

    async edit(forgeComment, body) {
      const route = forgeComment.id.startsWith(wire.KINDS.review)
        ? `PUT ${pull}/reviews/${serialOf(forgeComment.id)}`
        : `PATCH ${pathOf(forgeComment)}`;
      await client.call(z.unknown(), route, { body });
    },

    async remove(forgeComment) {
      await client.call(z.unknown(), `DELETE ${pathOf(forgeComment)}`);
    },

    async submit({ verdict, body, comments }) {
      const review = await client
        .call(wire.WireReview, `POST ${pull}/reviews`, {
          commit_id: head.commit,
          event: verdict ? EVENTS[verdict] : "COMMENT",
          body,
          comments: comments.map((it) => ({ ...linesOf(it.target), body: it.body })),
        })
        .catch(explainRefusal);
      return wire.forgeReviewOf(review, page);
    },

    resolve: (thread, resolved) => resolveThread(client, thread, resolved),
  };
}

/** For `catch`: GitHub refuses several things with one status, and only its words tell them apart. */
function explainRefusal(error: unknown): never {
  const { kind, message } = forgeFailure(error);
  if (kind !== "refused") throw error;
  if (/pending review/i.test(message)) throw pendingReview();
  const isVerdict = /your own pull request|not permitted to approve/i.test(message);
  throw isVerdict ? new ForgeError("unsupported", true, message) : error;
}

/** A place in GitHub's fields. `line` is the last of a range, and a range of one line is refused. */
function linesOf({ path, start, end, ...target }: ForgePlace) {
  const side = target.side === "old" ? "LEFT" : "RIGHT";
  return { path, line: end, side, ...(start !== end && { start_line: start, start_side: side }) };
}
