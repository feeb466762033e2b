import * as z from "zod/mini";
import type { PullRequest, Resolution, ForgePlace } from "../../../core/forge/model.ts";
import type { Discussion } from "../forge.ts";
import type { Client } from "./client.ts";
import { listThreads, resolveThread } from "./threads.ts";
import * as wire from "./wire.ts";

const MOST_FILES = 3000;
const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES" };

export function discussionOn(client: Client, host: string, pullRequest: PullRequest): Discussion {
  const { number, url, head } = pullRequest;
  const repository = `/repos/${pullRequest.repository}`;
  const [pull, issue] = [`${repository}/pulls/${number}`, `${repository}/issues/${number}`];
  const page = { host, url };
  /** The ids of comments by their ids in GraphQL. */
  const nodes = new Map<string, string>();
  /** The reviews that were last seen as drafts. Only their author is shown their comments. */
  let drafts = new Set<string>();

  const inline = (comment: wire.WireComment) => {
    const forgeComment = wire.forgeCommentOf("inline", comment, page);
    if (comment.node_id) nodes.set(comment.node_id, forgeComment.id);
    return forgeComment;
  };
  const general = (comment: wire.WireComment) => wire.forgeCommentOf("general", comment, page);
  const post = (path: string, fields: object) =>
    client.call(wire.WireComment, `POST ${path}`, fields);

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
          by: resolvedBy ? wire.authorOf(resolvedBy.login, host) : null,
        });
      }
      return resolutions;
    },

    async comment(spot, body) {
      if (!spot) return general(await post(`${issue}/comments`, { body }));
      const where = spot.end === null ? { path: spot.path, subject_type: "file" } : linesOf(spot);
      return inline(await post(`${pull}/comments`, { body, commit_id: spot.commit, ...where }));
    },

    async reply(first, body) {
      return inline(await post(`${pull}/comments/${wire.serialOf(first)}/replies`, { body }));
    },

    async edit(forgeComment, body) {
      const serial = wire.serialOf(forgeComment);
      const route = forgeComment.id.startsWith(wire.KINDS.review)
        ? `PUT ${pull}/reviews/${serial}`
        : `PATCH ${repository}/${forgeComment.position ? "pulls" : "issues"}/comments/${serial}`;
      await client.call(z.unknown(), route, { body });
    },

    async submit({ verdict, body, comments }) {
      const review = await client.call(wire.WireReview, `POST ${pull}/reviews`, {
        commit_id: head.commit,
        event: verdict ? EVENTS[verdict] : "COMMENT",
        body,
        comments: comments.map((it) => ({ ...linesOf(it.spot), body: it.body })),
      });
      return wire.forgeReviewOf(review, page);
    },

    resolve: (thread, resolved) => resolveThread(client, thread, resolved),
  };
}

/** A place in GitHub's fields. `line` is the last of a range, and a range of one line is refused. */
function linesOf({ path, start, end, ...spot }: ForgePlace) {
  const side = spot.side === "old" ? "LEFT" : "RIGHT";
  return { path, line: end, side, ...(start !== end && { start_line: start, start_side: side }) };
}
