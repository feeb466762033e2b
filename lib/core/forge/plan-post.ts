// What a review has that its pull request lacks.
import type { Note, NoteEvent } from "../review/review.ts";
import { standingDecision } from "../review/status.ts";
import { type Link, type Receipts, unsentDecision } from "./links.ts";
import { latestWording, type LocalComment } from "./local-comments.ts";
import type { ForgeComment, Resolution } from "./model.ts";

export interface PostPlan {
  /** Notes that open a thread. */
  notes: LocalComment[];
  replies: LocalComment[];
  edits: { local: LocalComment; forgeComment: ForgeComment }[];
  /** Notes whose decision has not been sent. */
  decisions: { note: Note; decision: NoteEvent }[];
  /** What cannot be sent, and why. */
  held: { local: LocalComment; action: "reply" | "edit"; reason: string }[];
  /** How many comments are on the pull request as they should be. */
  unchanged: number;
}

export function planPost(
  localComments: ReadonlyMap<string, LocalComment>,
  links: ReadonlyMap<string, Link>,
  receipts: Receipts,
  forge: string,
): PostPlan {
  const plan: PostPlan = {
    notes: [],
    replies: [],
    edits: [],
    decisions: [],
    held: [],
    unchanged: 0,
  };
  for (const local of localComments.values()) {
    const { id, note, source } = local;
    const link = links.get(id);
    const isFirst = id === note.id;
    const hasThread = links.has(note.id);
    if (!hasThread && note.status === "dismissed") continue;
    // What was pulled, and is not there now, was deleted or is from another pull request.
    if (!link && source !== null) continue;
    if (link) sortLinked(plan, local, link);
    else if (isFirst) plan.notes.push(local);
    else if (hasThread || localComments.get(note.id)?.source === null) plan.replies.push(local);
    else
      plan.held.push({
        local,
        action: "reply",
        reason: "its thread is not on this pull request",
      });
    const decision = isFirst ? unsentDecision(note, receipts, forge) : null;
    if (decision !== null) plan.decisions.push({ note, decision });
  }
  return plan;
}

function sortLinked(
  plan: PostPlan,
  local: LocalComment,
  { forgeComment, version, mine }: Link,
): void {
  const latest = latestWording(local);
  // A wording that this clone has not heard of may be newer than its own.
  const isBehind = version === undefined || local.wordings.some((it) => it.version === version);
  const hold = (reason: string) => plan.held.push({ local, action: "edit", reason });
  if (latest.pulled || latest.version === version || !isBehind) plan.unchanged++;
  else if (!mine) hold(`the comment is ${forgeComment.author.name}'s`);
  else if ((forgeComment.marker.id ?? local.id) !== local.id)
    hold("the comment is that of another note");
  else plan.edits.push({ local, forgeComment });
}

/** Whether the forge has the thread as the note's status would have it. */
export function agrees(note: Note, resolution: Resolution | undefined): boolean {
  return (note.status !== "open") === (resolution?.resolved ?? false);
}

/** Whether the last decision that was said in words on the forge is not the note's status any more. */
export function wordsContradict(note: Note, isSaid: (decision: NoteEvent) => boolean): boolean {
  const said = standingDecision({ events: note.events.filter(isSaid) });
  return said !== undefined && (said.type === "reopen") !== (note.status === "open");
}
