// GitLab has no reviews. It has who approves or asks for changes today, and notes.
import * as z from "zod/mini";
import type { ForgeComment, ForgeReview } from "../../../core/forge/model.ts";
import type { Verdict } from "../../../core/review/event.ts";
import { authorOf, lenient, type Page, text, time } from "../wire.ts";
import { User, type WireNote, type WireVersion } from "./wire.ts";

export const WireApprovals = z.object({
  approved_by: z.nullish(z.array(z.object({ user: User, approved_at: time }))),
});
export const WireReviewer = z.object({ user: User, state: text });
export const WireMember = z.object({ id: z.int(), access_level: lenient(z.int()) });

/** The notice that GitLab writes for each verdict. */
const NOTICES: Record<Verdict, RegExp> = {
  approve: /^approved this merge request/,
  "request-changes": /^requested changes/,
};

export interface Standing {
  user: User;
  verdict: Verdict;
  at?: string | null | undefined;
}

/**
 * A verdict as a forge review. It names no commit and may outlast a push, so it is on the version that was
 * the latest when it was given. Where that cannot be told, it is on none.
 */
export function reviewOf(
  { user, verdict, ...standing }: Standing,
  notes: readonly WireNote[],
  versions: readonly WireVersion[],
  page: Page,
): ForgeReview {
  const notice = notes.findLast(
    ({ system, author, body }) =>
      system && author?.username === user.username && NOTICES[verdict].test(body ?? ""),
  );
  const at = standing.at ?? notice?.created_at;
  const heads = new Set(versions.map((it) => it.head_commit_sha));
  const version =
    heads.size === 1
      ? versions[0]
      : versions.find(({ created_at }) => Date.parse(created_at ?? "") <= Date.parse(at ?? ""));
  const commit = version?.head_commit_sha ?? null;
  return {
    id: `${verdict}-${user.username}-${notice?.id ?? commit}`,
    url: page.url,
    login: user.username,
    author: authorOf(user.username, page.host),
    isMember: null,
    heading: null,
    text: "",
    marker: {},
    createdAt: at ?? new Date(0).toISOString(),
    editedAt: null,
    takesReplies: false,
    parent: null,
    position: null,
    state: "submitted",
    verdict,
    commit,
  };
}

/** Whether a note is the text that `submit` wrote. */
export const isReviewText = ({ marker, parent, position }: ForgeComment) =>
  marker.batch !== undefined && parent === null && position === null;

export const asReview = (note: ForgeComment): ForgeReview => ({
  ...note,
  state: "submitted",
  verdict: null,
  commit: null,
});

/** The texts and the verdicts, oldest first. An approval that we gave is one with the text that followed it. */
export function joinReviews(
  texts: readonly ForgeComment[],
  verdicts: readonly ForgeReview[],
): ForgeReview[] {
  const reviews = new Map(texts.map((it) => [it.id, asReview(it)]));
  for (const given of verdicts) {
    const { login, verdict, commit, createdAt } = given;
    const last = texts.findLast(
      (it) => it.login === login && it.marker.verdict && !it.marker.words,
    );
    const own =
      verdict === "approve" && last && Date.parse(last.createdAt) >= Date.parse(createdAt)
        ? last
        : null;
    if (own) reviews.set(own.id, { ...asReview(own), verdict, commit });
    else reviews.set(given.id, given);
  }
  return [...reviews.values()].sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}
