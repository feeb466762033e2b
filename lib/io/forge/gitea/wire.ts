// Gitea's JSON, as far as we read it, and what it is in the core's terms.
import * as z from "zod/mini";
import type { Side } from "../../../core/changeset/changeset.ts";
import type {
  ForgeComment,
  ForgeReview,
  Position,
  PullRequest,
} from "../../../core/forge/model.ts";
import type { Verdict } from "../../../core/review/event.ts";
import { readBody } from "../../../formats/forge/body.ts";
import { ForgeError } from "../forge.ts";
import { authorOf, commit, flag, lenient, line, type Page, text, time, timesOf } from "../wire.ts";

export const User = z.object({ id: lenient(z.int()), login: z.string() });

const Branch = z.object({
  sha: commit,
  ref: text,
  repo: lenient(z.object({ full_name: z.string().check(z.regex(/^[\w.-]+\/[\w.-]+$/)) })),
});

export const WirePullRequest = z.object({
  number: z.int(),
  html_url: text,
  title: text,
  user: z.nullish(User),
  state: text,
  merged: flag,
  merge_base: commit,
  head: Branch,
  base: Branch,
});

export const WireComment = z.object({
  id: z.int(),
  html_url: text,
  user: z.nullish(User),
  body: text,
  created_at: time,
  updated_at: time,
  // Comments on lines have these too. `original_position` is the line on the old side.
  path: text,
  diff_hunk: text,
  position: line,
  original_position: line,
  resolver: z.nullish(User),
});
export type WireComment = z.infer<typeof WireComment>;

export const WireReview = z.extend(WireComment, {
  state: text,
  commit_id: commit,
  submitted_at: time,
  comments_count: lenient(z.int()),
  official: flag,
  dismissed: flag,
});
export type WireReview = z.infer<typeof WireReview>;

export function pullRequestOf(
  wire: z.infer<typeof WirePullRequest>,
  root: string,
  repository: string,
): PullRequest {
  const { number, head, base } = wire;
  if (!head.sha) {
    const hint = "restore its branch, or open another";
    throw new ForgeError("missing", false, `pull request ${number} has no head commit`, hint);
  }
  return {
    repository: base.repo?.full_name ?? repository,
    askedAs: repository,
    number,
    state: wire.merged ? "merged" : wire.state === "closed" ? "closed" : "open",
    url: wire.html_url ?? `${root}/${repository}/pulls/${number}`,
    title: wire.title ?? null,
    author: wire.user?.login ?? null,
    head: {
      commit: head.sha,
      // Once the branch is deleted, the pull request's own ref stands here.
      branch: head.ref && !head.ref.startsWith("refs/") ? head.ref : null,
      repository: head.repo?.full_name ?? null,
    },
    // After a merge the base branch has the head, and so no longer tells where the change began.
    base: {
      commit: (wire.merged ? wire.merge_base : null) ?? base.sha ?? null,
      branch: base.ref ?? null,
    },
    headRef: `refs/pull/${number}/head`,
  };
}

export function generalCommentOf(wire: WireComment, page: Page): ForgeComment {
  const id = `issuecomment-${wire.id}`;
  // A deleted account has the id -1.
  const login = wire.user && wire.user.id !== -1 ? wire.user.login : null;
  return {
    id,
    url: wire.html_url || `${page.url}#${id}`,
    login,
    author: authorOf(login, page.host),
    isMember: null,
    ...readBody(wire.body ?? ""),
    ...timesOf(wire),
    takesReplies: false,
    parent: null,
    position: null,
  };
}

const VERDICTS: Record<string, Verdict> = {
  APPROVED: "approve",
  REQUEST_CHANGES: "request-changes",
};

export const REVIEW_PREFIX = "pullrequestreview-";

export function forgeReviewOf(wire: WireReview, page: Page): ForgeReview {
  return {
    ...generalCommentOf({ ...wire, created_at: wire.submitted_at, updated_at: null }, page),
    id: `${REVIEW_PREFIX}${wire.id}`,
    // The account of workflows has a negative id.
    isMember: wire.official === true && (wire.user?.id ?? 1) > 0,
    state: wire.state === "PENDING" ? "pending" : wire.dismissed ? "dismissed" : "submitted",
    verdict: wire.dismissed ? null : (VERDICTS[wire.state ?? ""] ?? null),
    commit: wire.commit_id ?? null,
  };
}

/** A comment on a line, with the review that lists it. */
export interface Listed {
  comment: WireComment;
  review: WireReview;
}

/**
 * Gitea has no threads: it shows the comments on one line number together. One continues an earlier one if
 * it quotes the same code too, as a push may have put other code at that number. Ours say for themselves
 * whether they answer another.
 */
export function threadsOf(listed: readonly Listed[], page: Page): ForgeComment[] {
  const firsts = new Map<string, { id: string; review: number }[]>();
  return listed
    .toSorted((a, b) => a.comment.id - b.comment.id)
    .map(({ comment, review }) => {
      const position = positionOf(comment, review);
      const forgeComment = { ...generalCommentOf(comment, page), position };
      const { path, side, end } = position.original;
      const key = JSON.stringify([path, side, end, position.excerpt?.lines.at(-1)]);
      const earlier = firsts.get(key) ?? [];
      if (Object.keys(forgeComment.marker).length === 0) {
        // A reply that was typed in the browser is listed under its thread's review.
        const first = earlier.find((it) => it.review === review.id) ?? earlier[0];
        if (first) return { ...forgeComment, parent: first.id };
      }
      firsts.set(key, [
        ...earlier,
        { id: forgeComment.marker.thread ?? forgeComment.id, review: review.id },
      ]);
      return forgeComment;
    });
}

/** A comment's own `commit_id` is the one that last changed the line. Its number counts in the review's. */
function positionOf(comment: WireComment, review: WireReview): Position {
  const side: Side = comment.original_position ? "old" : "new";
  const at = comment.original_position ?? comment.position ?? null;
  const original = {
    path: comment.path ?? "",
    side,
    start: at,
    end: at,
    commit: review.commit_id ?? "",
  };
  // The hunk ends at the comment's line.
  const own = side === "old" ? /^[ -]/ : /^[ +]/;
  const rows = (comment.diff_hunk ?? "").split(/\r?\n/).slice(1);
  const lines = rows.filter((it) => own.test(it)).map((it) => it.slice(1));
  const excerpt =
    at && lines.length > 0 && lines.length <= at ? { start: at - lines.length + 1, lines } : null;
  return { original, current: null, excerpt, isDoubtful: true };
}
