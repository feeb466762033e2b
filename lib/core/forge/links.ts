import { groupBy } from "../collections.ts";
import type { Note, NoteEvent } from "../review/review.ts";
import { standingDecision } from "../review/status.ts";
import { plainText } from "../text/wording.ts";
import { isPulled, type LocalComment } from "./local-comments.ts";
import type { ForgeComment } from "./model.ts";

/** How many characters of two texts are compared, as a forge may have cut the rest. */
const COMPARED_LENGTH = 10_000;

/** The forge comment that one of ours became. */
export interface Receipt {
  forgeComment: string;
  /** The wording that was last sent. */
  version: string | undefined;
  /** Whether this clone wrote it. */
  isOwn: boolean;
}

/** What the review's clones have seen arrive on one pull request. */
export interface Receipts {
  /** By the id of our comment. */
  localComments: ReadonlyMap<string, Receipt>;
  /** The ids of decisions that the forge has once agreed with. */
  decisions: ReadonlySet<string>;
}

/** The forge comment that stands for one of our comments. */
export interface Link {
  forgeComment: ForgeComment;
  /** The wording that was last sent there, or undefined if none was. */
  version: string | undefined;
  /** Whether the token's owner wrote the forge comment, and so may edit it. */
  mine: boolean;
}

/**
 * Of the forge comments whose marker claims one of `texts`, those to believe, the best first. Anyone can
 * copy a marker, so it counts only on the viewer's own comment, on one that does have the words, and on
 * one that a team member has reworded. Where the forge names neither viewer nor team, any reworded one is
 * the last resort.
 */
export function believed<Marked extends ForgeComment>(
  marked: readonly Marked[],
  texts: readonly string[],
  viewer: string | null,
): Marked[] {
  const grounds = [
    (forgeComment: ForgeComment) => viewer !== null && forgeComment.login === viewer,
    (forgeComment: ForgeComment) => carries(forgeComment, texts),
    (forgeComment: ForgeComment) =>
      forgeComment.isMember === true && forgeComment.editedAt !== null,
    (forgeComment: ForgeComment) =>
      viewer === null && forgeComment.isMember === null && forgeComment.editedAt !== null,
  ];
  const oldestFirst = marked.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  return [...new Set(grounds.flatMap((ground) => oldestFirst.filter(ground)))];
}

function carries({ text }: ForgeComment, texts: readonly string[]): boolean {
  return texts.some((it) => text.startsWith(plainText(it).slice(0, COMPARED_LENGTH)));
}

/** Finds each of our comments among the forge's. By the id of ours. */
export function linkComments(
  localComments: Iterable<LocalComment>,
  forgeComments: readonly ForgeComment[],
  receipts: Receipts,
  viewer: string | null,
): Map<string, Link> {
  const byId = new Map<string | undefined, ForgeComment>(forgeComments.map((it) => [it.id, it]));
  const byMarker = groupBy(forgeComments, ({ marker }) => marker.id);
  const links = new Map<string, Link>();
  for (const { id, source, wordings } of localComments) {
    const receipt = receipts.localComments.get(id);
    const texts = wordings.map(({ body }) => body);
    const forgeComment =
      byId.get(source ?? receipt?.forgeComment) ??
      believed(byMarker.get(id) ?? [], texts, viewer)[0];
    if (!forgeComment) continue;
    const seemsMine =
      (receipt?.isOwn === true && forgeComment.id === receipt.forgeComment) ||
      (source === null && carries(forgeComment, texts));
    links.set(id, {
      forgeComment,
      version: forgeComment.marker.id === id ? forgeComment.marker.version : receipt?.version,
      mine: viewer === null ? seemsMine : forgeComment.login === viewer,
    });
  }
  return links;
}

/**
 * The note's decision, if the forge has yet to hear of it. Where the two sides differ, such
 * a decision goes there. Without one, it is the forge that has changed.
 */
export function unsentDecision(note: Note, receipts: Receipts, forge: string): NoteEvent | null {
  const decision = standingDecision(note);
  return decision && !isPulled(decision, forge) && !receipts.decisions.has(decision.id)
    ? decision
    : null;
}
