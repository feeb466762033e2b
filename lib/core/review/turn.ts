import * as z from "zod/mini";
import type { Entry, Event } from "./event.ts";
import { ancestry, inFoldOrder } from "./order.ts";
import type { Note } from "./review.ts";
import { isPerson, type Speaker, speakerKey } from "./speaker.ts";

/** Events that any write or the hook may add. They are not news, and do not show that their writer read any. */
const BOOKKEEPING: readonly Event["type"][] = ["start", "describe", "version", "signature"];

export const isBookkeeping = ({ type }: Event) => BOOKKEEPING.includes(type);

/** What others did that the reader had not seen when they last wrote. Reading itself leaves no trace. */
export function newsFor(entries: readonly Entry[], reader: Speaker): Event[] {
  const ordered = inFoldOrder(entries);
  const key = speakerKey(reader);
  const actions = ordered.flatMap(({ event }) => (event && !isBookkeeping(event) ? event : []));
  const own = actions.filter((event) => speakerKey(event) === key).map(({ id }) => id);
  const seen = ancestry(ordered, own);
  return actions.filter(({ id, type }) => !seen.has(id) && type !== "viewed");
}

/** `proposal`: an agent's decision to confirm. `reply`: an answer in one's thread. `note`: one on one's change. */
export const TurnReason = z.enum(["proposal", "reply", "note"]);
export type TurnReason = z.infer<typeof TurnReason>;

/** Why a thread awaits the reader, or null if it does not. */
export function turnOn(note: Note, reader: Speaker, wroteTheChange: boolean): TurnReason | null {
  if (note.proposed !== null) return isPerson(reader) ? "proposal" : null;
  if (note.status !== "open") return null;
  const isReader = (speaker: Speaker) => speakerKey(speaker) === speakerKey(reader);
  if (isReader(note.lastSpeaker ?? note)) return null;
  if ([note, ...note.replies, ...note.events].some(isReader)) return "reply";
  return wroteTheChange ? "note" : null;
}
