// Whose turn it is in one review, and why. It goes by the order of events, never by clocks.
import * as z from "zod/mini";
import { unique } from "../collections.ts";
import { type Author, Id } from "../review/event.ts";
import type { Review } from "../review/review.ts";
import type { Linked } from "../review/seen.ts";
import { isPerson, type Speaker, speakerKey } from "../review/speaker.ts";
import { turnOn, TurnReason } from "../review/turn.ts";
import {
  isRequest,
  standingApprovals,
  standingRequests,
  type VerdictView,
} from "../review/verdicts.ts";
import { plural } from "../text/wording.ts";
import { unansweredMentions } from "./mentions.ts";
import { personName } from "./people.ts";
import { type Request, requestsOf } from "./requests.ts";

/** In the order of the inbox: it awaits you, it awaits others, it is ready to land, it has landed. */
export const InboxGroup = z.enum(["you", "others", "ready", "landed"]);
export type InboxGroup = z.infer<typeof InboxGroup>;

export const InboxReason = z.object({
  code: z.enum([
    ...TurnReason.options,
    "requested",
    "mentioned",
    "changed",
    "changes_requested",
    "waiting",
    "blocked",
    "approved",
    "landed",
    "cannot_tell",
  ]),
  message: z.string(),
  /** Of the threads in question. */
  ids: z.array(Id),
});
export type InboxReason = z.infer<typeof InboxReason>;

export interface Reader extends Speaker {
  /** What `@name` may call them. */
  handles: readonly string[];
  /** Equal for all addresses of one person. */
  keyOf: (person: Author) => string;
}

/** A review, with what its code says. */
export interface Situation {
  review: Review;
  links: readonly Linked[];
  /** Whether the reader wrote the change. */
  own: boolean;
  landed: boolean;
  head: string | null;
  verdicts: readonly VerdictView[];
  /** How many files the reader has not read, and must read again. Null if this clone lacks the newest code. */
  files: { unread: number; changed: number } | null;
  /** Why an approved change would not pass. */
  blockers: readonly string[];
}

export interface Attention {
  group: InboxGroup;
  reasons: InboxReason[];
}

export function attentionFor(reader: Reader, situation: Situation): Attention {
  const { review, links, own, landed, verdicts, files, blockers } = situation;
  const requests = requestsOf(review.events, links, reader.keyOf);
  const onCode = own ? authorsReasons(situation) : reviewersReasons(reader, situation, requests);
  const yours = [...(landed ? [] : onCode), ...threadReasons(reader, situation)];
  const doubts =
    files || landed ? [] : [reason("cannot_tell", "its newest code is not in this clone")];
  if (yours.length > 0) return { group: "you", reasons: [...yours, ...doubts] };
  if (landed) return { group: "landed", reasons: [reason("landed", "landed, and still open")] };

  const awaited = requests.filter((it) => !it.answered && !isReader(reader, it.person));
  const [approvals, objections] = [standingApprovals(verdicts), standingRequests(verdicts)];
  const names = awaited.map(({ person }) => personName(person)).join(", ");
  const waits = [
    ...(names ? [reason("waiting", `waiting for ${names}`)] : []),
    ...(objections.length > 0
      ? [changesRequested(objections)]
      : blockers.map((message) => reason("blocked", message))),
    ...doubts,
  ];
  if (approvals.length > 0) {
    const approved = reason("approved", `approved by ${namesOf(approvals)}`);
    return { group: waits.length > 0 ? "others" : "ready", reasons: [approved, ...waits] };
  }
  const idle = own ? "waiting for a review" : "waiting for the author";
  return { group: "others", reasons: waits.length > 0 ? waits : [reason("waiting", idle)] };
}

/** A request for changes is the author's to answer, until they commit or ask again. */
function authorsReasons({ review, links, head, verdicts }: Situation): InboxReason[] {
  const askedAgain = requestsOf(review.events, links).filter(({ answered }) => !answered);
  const objections = standingRequests(verdicts).filter(
    (it) => it.head === head && !askedAgain.some(({ before }) => before.has(it.id)),
  );
  return objections.length > 0 ? [changesRequested(objections)] : [];
}

function reviewersReasons(
  reader: Reader,
  { review, head, verdicts, files }: Situation,
  requests: readonly Request[],
): InboxReason[] {
  const reasons: InboxReason[] = [];
  const request = requests.find((it) => !it.answered && isReader(reader, it.person));
  if (request && isPerson(reader) && !awaitsAnswers(reader, review, request)) {
    const size = files?.unread ? `, ${plural(files.unread, "file")} to read` : "";
    reasons.push(reason("requested", `requested by ${personName(request.by)}${size}`));
  }
  const verdict = verdicts.find((it) => speaks(reader, it));
  // Under a policy no edit lapses a request for changes, so new commits are what call its author back.
  const isOutdated =
    verdict &&
    verdict.discounted !== "overruled" &&
    (verdict.state !== "standing" || (isRequest(verdict) && verdict.head !== head));
  if (files?.changed && (!verdict || isOutdated))
    reasons.push(reason("changed", `${plural(files.changed, "file")} to read again`));
  else if (isOutdated) {
    const what = isRequest(verdict) ? "request for changes" : "approval";
    reasons.push(reason("changed", `changed since your ${what}`));
  }
  return reasons;
}

/** Whether the reader has commented since they were asked, and still has the last word in an open thread. */
function awaitsAnswers(reader: Reader, { notes, events }: Review, { before }: Request): boolean {
  return (
    events.some(
      (it) =>
        (it.type === "note" || it.type === "reply") && speaks(reader, it) && !before.has(it.id),
    ) && notes.some((note) => note.status === "open" && speaks(reader, note.lastSpeaker ?? note))
  );
}

function threadReasons(reader: Reader, { review, links, own }: Situation): InboxReason[] {
  const mentions = unansweredMentions(review, links, reader.handles, (it) => speaks(reader, it));
  const called = unique(mentions.flatMap(({ note }) => note ?? []));
  const turns = review.notes.flatMap((note) => {
    const takesPart = own || [note, ...note.replies].some((it) => speaks(reader, it));
    const turn = turnOn(note, reader, own);
    return turn && (takesPart || turn !== "proposal") ? { id: note.id, turn } : [];
  });
  const sizes = {
    proposal: (count: number) => `${plural(count, "proposal")} to decide`,
    reply: (count: number) => plural(count, "reply", "replies"),
    note: (count: number) => `${plural(count, "note")} to answer`,
  };
  const callers = namesOf(mentions.map(({ event }) => event));
  return [
    ...(callers ? [reason("mentioned", `mentioned by ${callers}`, called)] : []),
    ...TurnReason.options.flatMap((code) => {
      const ids = turns.filter(({ turn }) => turn === code).map(({ id }) => id);
      return ids.length > 0 ? reason(code, sizes[code](ids.length), ids) : [];
    }),
  ];
}

function isReader({ keyOf, author }: Reader, person: Author): boolean {
  return keyOf(person) === keyOf(author);
}

function speaks(reader: Reader, speaker: Speaker): boolean {
  return isPerson(reader) && isPerson(speaker)
    ? isReader(reader, speaker.author)
    : speakerKey(reader) === speakerKey(speaker);
}

function changesRequested(objections: readonly VerdictView[]): InboxReason {
  return reason("changes_requested", `changes requested by ${namesOf(objections)}`);
}

function namesOf(speakers: readonly Speaker[]): string {
  return unique(speakers.map(({ author }) => personName(author))).join(", ");
}

function reason(code: InboxReason["code"], message: string, ids: string[] = []): InboxReason {
  return { code, message, ids };
}
