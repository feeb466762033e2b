// GitLab's JSON, as far as we read it, and what it is in the core's terms.
import * as z from "zod/mini";
import { ObjectId } from "../../../core/changeset/changeset.ts";
import type {
  ForgeComment,
  ForgePlace,
  Position,
  PullRequest,
  Resolution,
} from "../../../core/forge/model.ts";
import { readBody } from "../../../formats/forge/body.ts";
import { disarm, rearm } from "../../../formats/forge/quick-actions.ts";
import {
  type Reach,
  relabelSuggestions,
  suggestionReaches,
} from "../../../formats/forge/suggestion-fences.ts";
import { ForgeError } from "../forge.ts";
import { authorOf, commit, flag, lenient, line, type Page, text, time, timesOf } from "../wire.ts";

/** How far up a suggestion can reach from its line. */
export const MOST_LINES_ABOVE = 100;
/** A push writes its notice and resolves the thread within this time. */
const SAME_PUSH_MS = 2000;

export const User = z.object({ id: lenient(z.int()), username: z.string(), bot: flag });
export type User = z.infer<typeof User>;

export const WireMergeRequest = z.object({
  iid: z.int(),
  web_url: text,
  title: text,
  state: text,
  author: z.nullish(User),
  sha: commit,
  source_branch: text,
  target_branch: text,
  source_project_id: lenient(z.int()),
  diff_refs: lenient(z.object({ base_sha: commit, start_sha: commit, head_sha: commit })),
});

export const WireVersion = z.object({
  base_commit_sha: commit,
  start_commit_sha: commit,
  head_commit_sha: ObjectId,
  created_at: time,
  state: text,
});
export type WireVersion = z.infer<typeof WireVersion>;

export const WireDiff = z.object({ old_path: z.string(), new_path: z.string(), diff: text });

const Lines = z.object({ old_line: line, new_line: line });

const WirePosition = z.extend(Lines, {
  position_type: text,
  base_sha: commit,
  head_sha: commit,
  old_path: text,
  new_path: text,
  line_range: lenient(z.object({ start: Lines, end: Lines })),
});

export const WireNote = z.object({
  id: z.int(),
  body: text,
  author: z.nullish(User),
  created_at: time,
  updated_at: time,
  system: flag,
  // Not lenient: a note of which it is unclear whether it is internal must not pass for public.
  internal: z.nullish(z.boolean()),
  confidential: z.nullish(z.boolean()),
  position: lenient(WirePosition),
  resolvable: flag,
  resolved: flag,
  resolved_by: lenient(User),
  resolved_at: time,
});
export type WireNote = z.infer<typeof WireNote>;

export const WireDiscussion = z.object({
  id: z.string().check(z.regex(/^[\w-]+$/)),
  notes: z.array(WireNote),
});
export type WireDiscussion = z.infer<typeof WireDiscussion>;

export function pullRequestOf(
  wire: z.infer<typeof WireMergeRequest>,
  { root, id, name, askedAs }: { root: string; id: number; name: string; askedAs: string },
): PullRequest {
  const { iid: number, sha, diff_refs: refs } = wire;
  if (!sha) {
    const hint = "push its branch, or try again in a moment";
    throw new ForgeError("missing", false, `merge request ${number} has no head commit`, hint);
  }
  return {
    repository: name,
    askedAs,
    number,
    state: wire.state === "merged" || wire.state === "closed" ? wire.state : "open",
    url: wire.web_url ?? `${root}/${name}/-/merge_requests/${number}`,
    title: wire.title ?? null,
    author: wire.author?.username ?? null,
    head: {
      commit: sha,
      branch: wire.source_branch ?? null,
      repository: (wire.source_project_id ?? id) === id ? name : null,
    },
    // The refs are of an earlier head for a while after a push.
    base: {
      commit: (refs?.head_sha === sha && refs.base_sha) || null,
      branch: wire.target_branch ?? null,
    },
    headRef: `refs/merge-requests/${number}/head`,
  };
}

/** The notes of a discussion that people wrote for all readers. What answers an internal note is internal. */
function publicNotes({ notes }: WireDiscussion): WireNote[] {
  const isInternal = (note?: WireNote) => note?.internal || note?.confidential;
  return isInternal(notes[0]) ? [] : notes.filter((it) => !it.system && !isInternal(it));
}

export const idOf = (note: WireNote) => `note_${note.id}`;

export function commentsIn(discussion: WireDiscussion, page: Page): ForgeComment[] {
  const [first, ...replies] = publicNotes(discussion);
  if (!first) return [];
  const { position, reach } = threadPlace(first);
  return [first, ...replies].map((note) => ({
    ...commentOf(note, page, reach),
    parent: note === first ? null : idOf(first),
    position,
  }));
}

/** @param reach that of the thread's lines. A suggestion for any others is only shown. */
export function commentOf(note: WireNote, page: Page, reach: Reach | null = null): ForgeComment {
  const body = relabelSuggestions(note.body ?? "", ({ above, below }) =>
    !reach || (above === reach.above && below === reach.below) ? "suggestion" : "text",
  );
  const parts = readBody(body);
  return {
    id: idOf(note),
    url: `${page.url}#${idOf(note)}`,
    login: note.author?.username ?? null,
    author: authorOf(note.author?.username, page.host),
    isMember: null,
    ...(Object.keys(parts.marker).length > 0 ? readBody(rearm(body)) : parts),
    ...timesOf(note),
    takesReplies: true,
    parent: null,
    position: null,
  };
}

/** A body as GitLab must get it: without commands, and with each suggestion naming the lines of `reach`. */
export function bodyFor(body: string, reach: Reach | null): string {
  const { above = 0, below = 0 } = reach ?? {};
  const label = above > MOST_LINES_ABOVE ? "text" : `suggestion:-${above}+${below}`;
  return disarm(
    relabelSuggestions(body, (_, info) => (reach && info === "suggestion" ? label : info)),
  );
}

/**
 * The lines that a thread is about, and how far they reach from the one that it sits on. A suggestion
 * ignores the thread's range and names its own lines, so it decides. Pushes rewrite the position.
 */
export function threadPlace({ position: wire, body }: WireNote): {
  position: Position | null;
  reach: Reach | null;
} {
  if (!wire) return { position: null, reach: null };
  const isText = wire.position_type === "text";
  const side = isText && !wire.new_line && wire.old_line ? "old" : "new";
  const at = isText ? wire[`${side}_line`] : null;
  const { start, end } = wire.line_range ?? {};
  // A push moves the line, and may leave the range behind.
  const first = (end?.[`${side}_line`] === at && start?.[`${side}_line`]) || at;
  const [suggested] = side === "new" ? suggestionReaches(body ?? "") : [];
  const reach = at && first ? (suggested ?? { above: Math.max(0, at - first), below: 0 }) : null;
  const original: ForgePlace = {
    path: wire.new_path ?? wire.old_path ?? "",
    side,
    start: at && reach ? Math.max(1, at - reach.above) : null,
    end: at && reach ? at + reach.below : null,
    commit: wire.head_sha ?? "",
  };
  const position = {
    original,
    current: null,
    excerpt: null,
    ...(wire.base_sha && { base: wire.base_sha }),
  };
  return { position, reach };
}

export function resolutionOf(
  discussion: WireDiscussion,
  host: string,
): [string, Resolution] | null {
  const notes = publicNotes(discussion);
  const [first] = notes;
  if (!first) return null;
  const resolvable = notes.filter((it) => it.resolvable);
  const resolved = resolvable.length > 0 && resolvable.every((it) => it.resolved);
  const { resolved_by: by, resolved_at: at } = resolvable.at(-1) ?? {};
  const isAutomatic = discussion.notes.some(
    ({ system, body, created_at }) =>
      system &&
      body?.startsWith("changed this") &&
      Math.abs(Date.parse(created_at ?? "") - Date.parse(at ?? "")) < SAME_PUSH_MS,
  );
  return [
    idOf(first),
    {
      thread: discussion.id,
      resolved,
      by: resolved && by ? authorOf(by.username, host) : null,
      isAutomatic: resolved && isAutomatic,
    },
  ];
}
