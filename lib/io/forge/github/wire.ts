// GitHub's JSON, as far as we read it, and what it is in the core's terms.
import * as z from "zod/mini";
import { LineNumber } from "../../../core/anchor/anchor.ts";
import { type Hunk, ObjectId, type Side } from "../../../core/changeset/changeset.ts";
import type { Excerpt } from "../../../core/changeset/content.ts";
import { ReviewError } from "../../../core/error.ts";
import type {
  ForgeDiff,
  Position,
  PullRequest,
  ForgeComment,
  ForgeReview,
} from "../../../core/forge/model.ts";
import type { Author, Verdict } from "../../../core/review/event.ts";
import { readBody } from "../../../formats/forge/body.ts";
import { parsePatch } from "../../../formats/patch/parse.ts";

const text = z.nullish(z.string());
/** A field that reads as null if it is faulty, so that one odd comment does not spoil the list. */
const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.nullish(schema), null);
const [line, time] = [lenient(LineNumber), lenient(z.iso.datetime({ offset: true }))];
const Serial = z.union([z.int(), z.bigint()]);

export const User = z.object({ login: z.string() });

export const WirePullRequest = z.object({
  number: z.optional(z.int()),
  html_url: text,
  title: text,
  user: z.nullish(User),
  head: z.object({ sha: ObjectId, ref: text, repo: lenient(z.object({ full_name: z.string() })) }),
  base: z.nullish(z.object({ sha: lenient(ObjectId), ref: text })),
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
  commit_id: lenient(ObjectId),
  line,
  start_line: line,
  original_commit_id: lenient(ObjectId),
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

export const serialOf = ({ id }: ForgeComment) => id.replace(/^\D+/, "");

export function authorOf(login: string | undefined, host: string): Author {
  const name = login ?? "ghost";
  return { name, email: `${name}@users.noreply.${host.replace(/:\d+$/, "")}` };
}

export function pullRequestOf(
  wire: z.infer<typeof WirePullRequest>,
  { host, repository, number }: { host: string; repository: string; number: number },
): PullRequest {
  const { head, base } = wire;
  return {
    repository,
    number,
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

function hunksIn(patch: string | null | undefined): Hunk[] | null {
  try {
    return patch ? (parsePatch(`--- a/file\n+++ b/file\n${patch}`).files[0]?.hunks ?? null) : null;
  } catch (error) {
    if (error instanceof ReviewError) return null;
    throw error;
  }
}

/** The pull request's page, for filling in the addresses of comments. */
export interface Page {
  host: string;
  url: string;
}

export function forgeCommentOf(
  kind: keyof typeof KINDS,
  wire: WireComment,
  page: Page,
): ForgeComment {
  const id = `${KINDS[kind]}${wire.id}`;
  const createdAt = wire.created_at ?? new Date().toISOString();
  return {
    id,
    url: wire.html_url ?? `${page.url}#${id}`,
    login: wire.user?.login ?? null,
    author: authorOf(wire.user?.login, page.host),
    isMember: wire.author_association
      ? ["OWNER", "MEMBER", "COLLABORATOR"].includes(wire.author_association)
      : null,
    ...readBody(wire.body ?? ""),
    createdAt,
    editedAt: wire.updated_at && wire.updated_at !== createdAt ? wire.updated_at : null,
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

function positionOf(wire: WireComment): Position {
  const side: Side = wire.side === "LEFT" ? "old" : "new";
  const onFile = wire.subject_type?.toLowerCase() === "file";
  const spot = (commit?: string | null, first?: number | null, last?: number | null) => {
    const end = onFile ? null : (last ?? null);
    // A range from a deleted line to an added one has only its last line on this side.
    const isRange = first && end && first < end && (wire.start_side ?? wire.side) === wire.side;
    return { path: wire.path ?? "", side, start: isRange ? first : end, end, commit: commit ?? "" };
  };
  const current = spot(wire.commit_id, wire.start_line, wire.line);
  return {
    original:
      wire.original_line || onFile
        ? spot(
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
