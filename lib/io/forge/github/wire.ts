// GitHub's JSON, as far as we read it, and what it is in the core's terms.
import * as z from "zod/mini";
import { ObjectId, type Side } from "../../../core/changeset/changeset.ts";
import type { Excerpt } from "../../../core/changeset/content.ts";
import type {
  ForgeComment,
  ForgeDiff,
  ForgeReview,
  Position,
  PullRequest,
} from "../../../core/forge/model.ts";
import type { Verdict } from "../../../core/review/event.ts";
import { readBody } from "../../../formats/forge/body.ts";
import { relabelSuggestions } from "../../../formats/forge/suggestion-fences.ts";
import {
  authorOf,
  commit,
  flag,
  hunksIn,
  lenient,
  line,
  type Page,
  text,
  time,
  timesOf,
} from "../wire.ts";

const Serial = z.int();
const Repository = lenient(
  z.object({ full_name: z.string().check(z.regex(/^[\w.-]+\/[\w.-]+$/)) }),
);

export const User = z.object({ login: z.string(), type: text });

export const WirePullRequest = z.object({
  number: z.optional(z.int()),
  html_url: text,
  title: text,
  user: z.nullish(User),
  state: text,
  merged: flag,
  head: z.object({ sha: ObjectId, ref: text, repo: Repository }),
  base: z.nullish(z.object({ sha: commit, ref: text, repo: Repository })),
});

export const WireFile = z.object({ filename: z.string(), previous_filename: text, patch: text });

export const WireComment = z.object({
  id: Serial,
  node_id: text,
  html_url: text,
  user: z.nullish(User),
  author_association: text,
  body: text,
  created_at: time,
  updated_at: time,
  // Comments on code have these too.
  pull_request_review_id: z.nullish(Serial),
  in_reply_to_id: z.nullish(Serial),
  path: text,
  diff_hunk: text,
  subject_type: text,
  side: text,
  start_side: text,
  commit_id: commit,
  line,
  start_line: line,
  original_commit_id: commit,
  original_line: line,
  original_start_line: line,
});
export type WireComment = z.infer<typeof WireComment>;

export const WireReview = z.extend(WireComment, { state: text, submitted_at: time });

/** The prefix of each kind of comment's id, as in GitHub's links. Each kind has serial numbers of its own. */
export const KINDS = {
  inline: "discussion_r",
  general: "issuecomment-",
  review: "pullrequestreview-",
} as const;

export function pullRequestOf(
  wire: z.infer<typeof WirePullRequest>,
  { host, repository, number }: { host: string; repository: string; number: number },
): PullRequest {
  const { head, base } = wire;
  return {
    repository: base?.repo?.full_name ?? repository,
    askedAs: repository,
    number,
    state: wire.merged ? "merged" : wire.state === "closed" ? "closed" : "open",
    url: wire.html_url ?? `https://${host}/${repository}/pull/${number}`,
    title: wire.title ?? null,
    author: wire.user?.login ?? null,
    head: { commit: head.sha, branch: head.ref ?? null, repository: head.repo?.full_name ?? null },
    base: { commit: base?.sha ?? null, branch: base?.ref ?? null },
    headRef: `refs/pull/${number}/head`,
  };
}

export function fileOf(wire: z.infer<typeof WireFile>): ForgeDiff["files"][number] {
  const { filename, previous_filename, patch } = wire;
  return { path: filename, oldPath: previous_filename ?? filename, hunks: hunksIn(patch) };
}

export function forgeCommentOf(
  kind: keyof typeof KINDS,
  wire: WireComment,
  page: Page,
): ForgeComment {
  const id = `${KINDS[kind]}${wire.id}`;
  const body = wire.body ?? "";
  return {
    id,
    url: wire.html_url ?? `${page.url}#${id}`,
    login: wire.user?.login ?? null,
    author: authorOf(wire.user?.login, page.host),
    isMember: wire.author_association
      ? ["OWNER", "MEMBER", "COLLABORATOR"].includes(wire.author_association)
      : null,
    // Its place here is only the last line, which is not all that a suggestion would replace.
    ...readBody(spansBothSides(wire) ? relabelSuggestions(body, () => "text") : body),
    ...timesOf(wire),
    takesReplies: kind === "inline",
    parent: wire.in_reply_to_id ? `${KINDS.inline}${wire.in_reply_to_id}` : null,
    position: kind === "inline" ? positionOf(wire) : null,
  };
}

const VERDICTS: Record<string, Verdict> = {
  APPROVED: "approve",
  CHANGES_REQUESTED: "request-changes",
};
const STATES: Record<string, ForgeReview["state"]> = { PENDING: "pending", DISMISSED: "dismissed" };

export function forgeReviewOf(wire: z.infer<typeof WireReview>, page: Page): ForgeReview {
  return {
    ...forgeCommentOf("review", { ...wire, created_at: wire.submitted_at }, page),
    state: STATES[wire.state ?? ""] ?? "submitted",
    verdict: VERDICTS[wire.state ?? ""] ?? null,
    commit: wire.commit_id ?? null,
  };
}

/** Whether a comment's range runs from a deleted line to an added one. */
function spansBothSides({ start_side, side }: WireComment): boolean {
  return Boolean(start_side) && start_side !== side;
}

function positionOf(wire: WireComment): Position {
  const side: Side = wire.side === "LEFT" ? "old" : "new";
  const onFile = wire.subject_type?.toLowerCase() === "file";
  const placeAt = (id?: string | null, first?: number | null, last?: number | null) => {
    const end = onFile ? null : (last ?? null);
    const isRange = first && end && first < end && !spansBothSides(wire);
    return { path: wire.path ?? "", side, start: isRange ? first : end, end, commit: id ?? "" };
  };
  const current = placeAt(wire.commit_id, wire.start_line, wire.line);
  return {
    original:
      wire.original_line || onFile
        ? placeAt(
            wire.original_commit_id ?? wire.commit_id,
            wire.original_start_line,
            wire.original_line,
          )
        : current,
    current: onFile || wire.line ? current : null,
    excerpt: excerptIn(wire.diff_hunk ?? "", side),
  };
}

/**
 * The lines of one side of a comment's hunk. It ends at the comment's line, whatever its header counts, so
 * it is no valid patch.
 */
function excerptIn(hunk: string, side: Side): Excerpt | null {
  const [header = "", ...rest] = hunk.split(/\r?\n/);
  const start = Number(/^@@ -(\d+)\S* \+(\d+)/.exec(header)?.[side === "old" ? 1 : 2]);
  const own = side === "old" ? /^[ -]/ : /^[ +]/;
  const lines = rest.filter((it) => own.test(it)).map((it) => it.slice(1));
  return start > 0 && lines.length > 0 ? { start, lines } : null;
}
