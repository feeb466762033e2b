// `@name` in a comment, and until when it calls that person.
import { unique } from "../collections.ts";
import type { Event } from "../review/event.ts";
import type { Review } from "../review/review.ts";
import { type Linked, seenBy } from "../review/seen.ts";
import type { Speaker } from "../review/speaker.ts";
import { commentOf } from "../review/withdrawal.ts";
import { findFences } from "../text/fences.ts";
import { folded } from "./people.ts";

/** The names after `@`, in lower case. Code and quoted lines call nobody. */
export function mentionsIn(text: string): string[] {
  if (!text.includes("@")) return [];
  const lines = text.split("\n");
  for (const { open, close } of findFences(lines)) lines.fill("", open, (close ?? Infinity) + 1);
  const prose = lines.filter((line) => !/^\s*>/.test(line)).join("\n");
  // A pattern with Unicode classes is slow to make, so it is not made on loading.
  const mention = /(?<![\p{L}\p{N}_@/.+-])@([\p{L}\p{N}][\p{L}\p{M}\p{N}_.+@/-]*)/gu;
  const found = prose.replace(/(`+)[^`\n].*?\1/g, " ").matchAll(mention);
  return unique([...found].map(([, name = ""]) => folded(name.replace(/[._+@/-]+$/, ""))));
}

export interface Mention {
  event: Event;
  /** The id of its thread. Undefined in a verdict. */
  note: string | undefined;
  names: string[];
}

/** Every text that calls someone, as it reads now. An analyzer's quotes code, and calls nobody. */
export function mentionsOf({ id: review, events, notes }: Review): Mention[] {
  const calling = events.flatMap((event) => {
    const isHeard = "body" in event && event.provenance.kind !== "analyzer";
    const names = isHeard ? mentionsIn(event.body ?? "") : [];
    return names.length > 0 ? { event, names } : [];
  });
  if (calling.length === 0) return [];
  const comments = notes.flatMap((note) => [note, ...note.replies]);
  const uncalled = new Map(comments.map(({ id, body }) => [id, new Set(mentionsIn(body))]));
  return calling.map(({ event, names }) => {
    const comment = commentOf(review, event);
    const note = "note" in event ? event.note : comment;
    // An edit calls only those whom it adds.
    const fresh = comment ? names.filter((name) => uncalled.get(comment)?.delete(name)) : names;
    return { event, note, names: fresh };
  });
}

/**
 * The mentions of a reader that they have not answered, in the thread or by a verdict. Settling the thread
 * answers for them.
 */
export function unansweredMentions(
  review: Review,
  links: readonly Linked[],
  handles: readonly string[],
  isReader: (speaker: Speaker) => boolean,
): Mention[] {
  return mentionsOf(review).filter(({ event, note, names }) => {
    if (isReader(event) || !names.some((name) => handles.includes(name))) return false;
    const answers = review.events.filter((it) => {
      const isInThread = "note" in it && it.note === note;
      if (isReader(it)) return isInThread || it.type === "verdict" || (!note && "body" in it);
      const settles = it.type === "resolve" || it.type === "dismiss" || it.type === "accept-risk";
      return isInThread && settles && !it.proposal;
    });
    return !seenBy(links, answers).has(event.id);
  });
}
