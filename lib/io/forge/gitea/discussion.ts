import * as z from "zod/mini";
import { ReviewError } from "../../../core/error.ts";
import type { ForgeDiff, ForgePlace, PullRequest, Resolution } from "../../../core/forge/model.ts";
import { showsLine } from "../../../core/forge/route.ts";
import { once } from "../../../core/memoize.ts";
import { placeName } from "../../../core/text/wording.ts";
import { readBody } from "../../../formats/forge/body.ts";
import { parsePatch } from "../../../formats/patch/parse.ts";
import type { Client } from "../client.ts";
import {
  beforeWriting,
  type Discussion,
  ForgeError,
  forgeFailure,
  meaning,
  type NewForgeReview,
  orNull,
  pendingReview,
} from "../forge.ts";
import { authorOf, notCaughtUp, serialOf } from "../wire.ts";
import * as wire from "./wire.ts";

/** Any other word is taken too, and leaves the review pending. */
const EVENTS = { approve: "APPROVED", "request-changes": "REQUEST_CHANGES" };
const LISTS_AT_ONCE = 4;
const LOOKS_FOR_HEAD = 6;

const Refs = z.array(z.object({ object: z.object({ sha: z.string() }) }));

export function discussionOn(
  client: Client,
  pullRequest: PullRequest,
  viewer: () => Promise<string | null>,
): Discussion {
  const { host } = client.endpoint;
  const { number, url, head, headRef } = pullRequest;
  const repository = `/repos/${pullRequest.repository}`;
  const [pull, issue] = [`${repository}/pulls/${number}`, `${repository}/issues/${number}`];
  const page = { host, url };
  /** The comments on lines, as last listed. */
  let onLines: wire.Listed[] | undefined;

  const listReviews = () => client.list(wire.WireReview, `${pull}/reviews`);
  const listComments = async (review: wire.WireReview): Promise<wire.Listed[]> => {
    const comments = await client.call(
      z.array(wire.WireComment),
      `GET ${pull}/reviews/${review.id}/comments`,
    );
    return comments.map((comment) => ({ comment, review }));
  };

  async function listOnLines(): Promise<wire.Listed[]> {
    const reviews = (await listReviews()).filter(
      (it) => it.state !== "PENDING" && it.comments_count !== 0,
    );
    const listed: wire.Listed[] = [];
    while (reviews.length > 0)
      listed.push(
        ...(await Promise.all(reviews.splice(0, LISTS_AT_ONCE).map(listComments))).flat(),
      );
    return (onLines = listed);
  }

  /** The viewer's pending review, if there is one. An administrator is shown other people's too. */
  async function pendingAmong(reviews: readonly wire.WireReview[]) {
    const login = await viewer();
    const review = reviews.find(
      ({ state, user }) => state === "PENDING" && user?.login === (login ?? user?.login),
    );
    if (!review) return null;
    // A batch that fails half way stays behind as a pending review, with nothing in it but our comments.
    const bodies = (await listComments(review)).map(({ comment }) => comment.body ?? "");
    const isOurs = (body: string) => Object.keys(readBody(body).marker).length > 0;
    return { review, isLeftover: !review.body && bodies.every(isOurs) };
  }

  // The diff, and the code that a new comment quotes, come from a ref that follows a push after a while.
  const diff = once(async () => {
    for (let look = 1; ; look++) {
      const refs = await client.call(Refs, `GET ${repository}/git/${headRef}`).catch(orNull);
      if ((refs?.[0]?.object.sha ?? head.commit) === head.commit) break;
      if (look === LOOKS_FOR_HEAD) throw notCaughtUp(host);
      await client.pause(look * 2);
    }
    return diffIn(await client.text(`${pull}.diff`));
  });

  /** Gitea takes any position, and then shows the comment nowhere or on other code. */
  async function checkPlace(target: ForgePlace): Promise<void> {
    const refuse = (reason: string) => new ForgeError("refused", true, reason);
    if (target.commit !== head.commit) throw refuse(`${host} takes comments only on the head`);
    if (target.end === null) throw refuse(`${host} has no comments on files`);
    const file = (await diff().catch(beforeWriting)).files.find(({ path }) => path === target.path);
    if (!showsLine(file?.hunks ?? [], target.side, target.end))
      throw refuse(`${placeName(target)} is outside the pull request's diff`);
  }

  async function submit({ verdict, body, comments }: NewForgeReview): Promise<wire.WireReview> {
    for (const { target } of comments) await checkPlace(target);
    // A new review takes over the pending one and publishes its drafts, so each write looks first.
    const pending = await listReviews().then(pendingAmong).catch(beforeWriting);
    if (pending && !pending.isLeftover) throw pendingReview();
    if (pending) await client.call(z.unknown(), `DELETE ${pull}/reviews/${pending.review.id}`);
    const fields = {
      commit_id: head.commit,
      event: verdict ? EVENTS[verdict] : "COMMENT",
      body,
      comments: comments.map(({ target: { path, side, end }, ...it }) => ({
        path,
        [`${side}_position`]: end,
        ...it,
      })),
    };
    return client.call(wire.WireReview, `POST ${pull}/reviews`, fields).catch((error: unknown) => {
      const { kind, message } = forgeFailure(error);
      const isVerdict =
        verdict && kind === "refused" && /your own pull|closed or merged/i.test(message);
      throw isVerdict ? new ForgeError("unsupported", true, message) : error;
    });
  }

  return {
    diff,

    async forgeComments() {
      const [listed, onWhole] = await Promise.all([
        listOnLines(),
        client.call(z.array(wire.WireComment), `GET ${issue}/comments`),
      ]);
      return [
        ...wire.threadsOf(listed, page),
        ...onWhole.map((it) => wire.generalCommentOf(it, page)),
      ];
    },

    async forgeReviews() {
      const reviews = await listReviews();
      const pending = await pendingAmong(reviews);
      return reviews
        .filter((it) =>
          it.state === "PENDING"
            ? it === pending?.review && !pending.isLeftover
            : it.state !== "REQUEST_REVIEW",
        )
        .map((it) => wire.forgeReviewOf(it, page));
    },

    async resolutions() {
      const listed = onLines ?? (await listOnLines());
      const resolvers = new Map(listed.map(({ comment }) => [`${comment.id}`, comment.resolver]));
      const firsts = wire
        .threadsOf(listed, page)
        .filter(({ parent, marker }) => parent === null && !marker.thread);
      return new Map(
        firsts.map(({ id }): [string, Resolution] => {
          const by = resolvers.get(serialOf(id));
          return [
            id,
            {
              thread: serialOf(id),
              resolved: Boolean(by),
              by: by ? authorOf(by.login, host) : null,
            },
          ];
        }),
      );
    },

    mayJudge: ({ isMember }) => Promise.resolve(isMember === true),

    async comment(target, body) {
      if (!target)
        return wire.generalCommentOf(
          await client.call(wire.WireComment, `POST ${issue}/comments`, { body }),
          page,
        );
      const review = await submit({ verdict: null, body: "", comments: [{ target, body }] });
      onLines = undefined;
      const [made] = wire.threadsOf((await listComments(review).catch(orNull)) ?? [], page);
      if (!made) throw new ForgeError("uncertain", true, `${host} does not list the new comment`);
      return made;
    },

    reply: () =>
      Promise.reject(new ForgeError("unsupported", true, `${host} has no call for replies`)),

    async edit({ id }, body) {
      if (id.startsWith(wire.REVIEW_PREFIX))
        throw new ForgeError("unsupported", true, `${host} cannot edit the text of a review`);
      await client.call(z.unknown(), `PATCH ${repository}/issues/comments/${serialOf(id)}`, {
        body,
      });
    },

    async remove({ id }) {
      await client.call(z.unknown(), `DELETE ${repository}/issues/comments/${serialOf(id)}`);
    },

    async submit(batch) {
      onLines = undefined;
      return wire.forgeReviewOf(await submit(batch), page);
    },

    async resolve(thread, resolved) {
      const route = `POST ${repository}/pulls/comments/${thread}/${resolved ? "resolve" : "unresolve"}`;
      await client.call(z.unknown(), route).catch(meaning([404, 405], "unsupported"));
    },
  };
}

function diffIn(patch: string): ForgeDiff {
  try {
    const files = patch.trim() === "" ? [] : parsePatch(patch).files;
    return {
      files: files.map(({ path, oldPath, hunks }) => ({
        path,
        oldPath: oldPath ?? path,
        hunks: hunks.length > 0 ? hunks : null,
      })),
      complete: true,
    };
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    throw new ForgeError(
      "missing",
      false,
      `the pull request's diff cannot be read: ${error.message}`,
    );
  }
}
