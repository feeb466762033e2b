import { compareText, groupBy } from "../../core/collections.ts";
import type { IncomingComment, IncomingThread, NamedSpeaker } from "../../core/import/incoming.ts";
import { isRepositoryPath } from "../../core/path.ts";
import type { Verdict } from "../../core/review/event.ts";
import { readAuthor } from "../foreign-values.ts";
import { type Comment, secondsOf, timeOf } from "./notes.ts";

const PLACEHOLDER = "The comment that these replies answer is not in git-appraise's notes.";
const NOBODY = { name: "unknown", email: "" };

export interface AppraiseThread extends IncomingThread {
  id: string;
  /** The commit in which its lines count. */
  commit: string | null;
}

export interface AppraiseVerdict extends NamedSpeaker {
  id: string;
  verdict: Verdict;
  commit: string | null;
  /** A reply has dealt with the request. */
  cleared: boolean;
}

/** A comment with its edits. The newest replaces it whole. */
interface Node {
  versions: Comment[];
  first: Comment;
  last: Comment;
  children: Node[];
}

/** One review's comments as threads and verdicts, oldest first. Replies at any depth join their root's thread. */
export function readDiscussion(comments: readonly Comment[]): {
  threads: AppraiseThread[];
  verdicts: AppraiseVerdict[];
} {
  const { nodes, byHash } = withEdits(comments);
  const roots = nodes.filter((node) => {
    const parent = byHash.get(node.first.parent ?? "");
    parent?.children.push(node);
    return !parent;
  });
  const threads: AppraiseThread[] = [];
  const verdicts: AppraiseVerdict[] = [];
  for (const [lost, group] of groupBy(roots, ({ first }) => first.parent || null)) {
    if (lost !== null) threads.push(placeholder(lost, group));
    for (const root of lost === null ? group : []) {
      const { first, last, children } = root;
      const thread = threadOf(root);
      const hasVerdict = typeof last.resolved === "boolean";
      if (
        !hasVerdict ||
        thread.body !== "" ||
        thread.place ||
        children.length > 0 ||
        root.versions.length > 1
      )
        threads.push(thread);
      if (!hasVerdict) continue;
      verdicts.push({
        ...speakerOf(last),
        id: last === first ? first.id : last.id,
        verdict: last.resolved ? "approve" : "request-changes",
        commit: thread.commit,
        cleared: !last.resolved && thread.status === "resolved",
      });
    }
  }
  // The edit of a lost comment can name its own reply as its parent. Such a ring has no root, and is given one.
  const reached = new Set(descendants(roots));
  const ring = nodes.filter((node) => !reached.has(node));
  if (ring[0]) threads.push({ ...placeholder(ring[0].first.id, []), replies: ring.map(commentOf) });
  return { threads, verdicts };
}

function withEdits(comments: readonly Comment[]): { nodes: Node[]; byHash: Map<string, Node> } {
  const inOrder = comments.toSorted(
    (a, b) => secondsOf(a) - secondsOf(b) || compareText(a.id, b.id),
  );
  const named = new Map(comments.flatMap((it) => [[it.id, it] as const, [it.lineId, it] as const]));
  const firstIds = new Map<string, string>();
  /**
   * The id of the comment that an edit is of, through any edits between. An edit of a lost comment stands
   * for it.
   */
  const firstId = (comment: Comment): string => {
    const chain: string[] = [];
    let at = comment;
    for (let next; !firstIds.has(at.id) && (next = named.get(at.original ?? "")); at = next)
      chain.push(at.id);
    const id = firstIds.get(at.id) ?? (at.original || at.id);
    for (const link of chain) firstIds.set(link, id);
    return id;
  };
  const byHash = new Map<string, Node>();
  const nodes = [...groupBy(inOrder, firstId)].map(([id, all]) => {
    const distinct = [...new Map(all.map((it) => [it.id, it])).values()];
    const versions = distinct.sort((a, b) => Number(b.id === id) - Number(a.id === id));
    const node = {
      versions,
      first: versions[0] as Comment,
      last: versions.at(-1) as Comment,
      children: [],
    };
    for (const hash of [id, ...all.flatMap((it) => [it.id, it.lineId])]) byHash.set(hash, node);
    return node;
  });
  return { nodes, byHash };
}

/** These and all below them, each after its parent. */
function descendants(nodes: readonly Node[]): Node[] {
  const all = [...nodes];
  for (const { children } of all) for (const child of children) all.push(child);
  return all;
}

/** A thread's replies by time, but never before the comment that each answers. */
function repliesBelow(nodes: readonly Node[]): IncomingComment[] {
  const times = new Map<Node, number>();
  const all = descendants(nodes);
  for (const node of all) {
    const time = Math.max(times.get(node) ?? 0, secondsOf(node.first));
    for (const it of [node, ...node.children]) times.set(it, time);
  }
  return all.sort((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0)).map(commentOf);
}

function speakerOf(comment: Comment): NamedSpeaker {
  return { author: readAuthor(comment.author) ?? NOBODY, at: timeOf(comment) };
}

function commentOf({ first, last, versions }: Node): IncomingComment {
  const { parent, signature } = first;
  return {
    id: first.id,
    ...speakerOf(first),
    body: last.description ?? "",
    wordings: versions.map((it) => ({ ...speakerOf(it), body: it.description ?? "" })),
    kept: {
      ...(parent && { parent }),
      ...(signature && { signature }),
      ...(typeof last.resolved === "boolean" && { resolved: last.resolved }),
    },
  };
}

function threadOf(root: Node): AppraiseThread {
  const { commit, path, range } = root.last.location ?? {};
  const start = range?.startline || null;
  const end = start && Math.max(start, range?.endline ?? 0);
  const settler = settledBy(root);
  const comment = commentOf(root);
  const isInside = path && isRepositoryPath(path);
  return {
    ...comment,
    kept: { ...comment.kept, ...(path && !isInside && { path }) },
    item: `comment ${root.first.id}`,
    id: root.first.id,
    commit: commit || null,
    place: isInside ? { path, side: "new", start, end } : null,
    status: settler ? "resolved" : "open",
    decisions: settler ? [{ ...speakerOf(settler), status: "resolved" }] : [],
    replies: repliesBelow(root.children),
  };
}

/** The comment that settled a thread, by git-appraise's rules: any reply that still objects keeps it open. */
function settledBy(root: Node): Comment | undefined {
  const statuses = new Map<Node, boolean | undefined>();
  for (const node of descendants([root]).reverse()) {
    const below = node.children.flatMap((child) => statuses.get(child) ?? []);
    const own = node.last.resolved ?? undefined;
    statuses.set(node, below.length === 0 ? own : below.includes(false) ? false : own || undefined);
  }
  if (statuses.get(root) === false) return undefined;
  return (
    root.children.findLast((child) => statuses.get(child)) ??
    (statuses.get(root) ? root : undefined)
  )?.last;
}

function placeholder(lost: string, orphans: Node[]): AppraiseThread {
  const replies = repliesBelow(orphans);
  return {
    item: `comment ${lost}`,
    id: `lost ${lost}`,
    author: NOBODY,
    at: replies[0]?.at,
    body: PLACEHOLDER,
    commit: null,
    place: null,
    replies,
  };
}
