// What a review has that its pull request lacks.
import type { Note } from "../review/review.ts";
import { type Link, type Receipts, unsentDecision } from "./links.ts";
import { latestWording, type Saying } from "./local-comments.ts";
import type { Remark, Resolution } from "./model.ts";

export interface Outbox {
  /** Notes that open a thread. */
  notes: Saying[];
  replies: Saying[];
  edits: { saying: Saying; remark: Remark }[];
  /** Notes whose decision has not been sent, with its id. */
  decisions: { note: Note; id: string }[];
  /** What cannot be sent, and why. */
  held: { saying: Saying; action: "reply" | "edit"; reason: string }[];
  /** How many sayings are there as they should be. */
  unchanged: number;
}

export function fillOutbox(
  sayings: ReadonlyMap<string, Saying>,
  links: ReadonlyMap<string, Link>,
  receipts: Receipts,
  forge: string,
): Outbox {
  const outbox: Outbox = {
    notes: [],
    replies: [],
    edits: [],
    decisions: [],
    held: [],
    unchanged: 0,
  };
  for (const saying of sayings.values()) {
    const { id, note, source } = saying;
    const link = links.get(id);
    const isFirst = id === note.id;
    const hasThread = links.has(note.id);
    if (!hasThread && note.status === "dismissed") continue;
    // What was pulled, and is not there now, was deleted or is from another pull request.
    if (!link && source !== null) continue;
    if (link) sortLinked(outbox, saying, link);
    else if (isFirst) outbox.notes.push(saying);
    else if (hasThread || sayings.get(note.id)?.source === null) outbox.replies.push(saying);
    else
      outbox.held.push({
        saying,
        action: "reply",
        reason: "its thread is not on this pull request",
      });
    const decision = isFirst ? unsentDecision(note, receipts, forge) : null;
    if (decision !== null) outbox.decisions.push({ note, id: decision });
  }
  return outbox;
}

function sortLinked(outbox: Outbox, saying: Saying, { remark, version, mine }: Link): void {
  const latest = latestWording(saying);
  // A wording that this clone has not heard of may be newer than its own.
  const isBehind = version === undefined || saying.wordings.some((it) => it.version === version);
  const hold = (reason: string) => outbox.held.push({ saying, action: "edit", reason });
  if (latest.pulled || latest.version === version || !isBehind) outbox.unchanged++;
  else if (!mine) hold(`the comment is ${remark.author.name}'s`);
  else if ((remark.marker.id ?? saying.id) !== saying.id)
    hold("the comment is that of another note");
  else outbox.edits.push({ saying, remark });
}

/** Whether the forge has the thread as the note's status would have it. */
export function agrees(note: Note, resolution: Resolution | undefined): boolean {
  return (note.status !== "open") === (resolution?.resolved ?? false);
}
