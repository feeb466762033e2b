import type { Anchor } from "../anchor/anchor.ts";
import { digestOf } from "../digest.ts";
import { type Decider, mayOnlyPropose, planDecision } from "../review/decision.ts";
import type { Decision, Draft, Foreign, Provenance, Stamp } from "../review/event.ts";
import { keyedId } from "../review/ids.ts";
import type { Note, Reply, Status } from "../review/review.ts";
import { shortId } from "../wording.ts";
import { plainText, textsOf } from "./history.ts";
import type { Fields, Incoming, IncomingComment, IncomingThread, Said, Voice } from "./incoming.ts";
import { keyMaker, matchReplies } from "./match.ts";

const DECISION_FOR: Record<Status, Decision> = {
  open: "reopen",
  resolved: "resolve",
  dismissed: "dismiss",
  "accepted-risk": "accept-risk",
};

export interface Importer extends Pick<Incoming, "format" | "blur"> {
  review: string;
  /** For what the file gives no provenance of. */
  provenance: Provenance;
  decider: Decider;
  /** Whether it is known which events the file was exported after. */
  knowsExport: boolean;
  warn(message: string): void;
}

/** The events that make a note of a thread. */
export function addThread(
  importer: Importer,
  thread: IncomingThread,
  key: string,
  anchor: Anchor | null,
): Draft[] {
  const note = keyedId(importer.review, key);
  const { severity = "note", status = "open" } = thread;
  const suggestion = thread.suggestion ?? undefined;
  const kind = thread.kind ?? (suggestion === undefined ? "comment" : "suggestion");
  const decisions = thread.decisions ?? (status === "open" ? [] : [{ status }]);
  const nextKey = keyMaker(importer.format, []);
  return [
    {
      type: "note",
      key,
      severity,
      kind,
      suggestion,
      anchor: anchor ?? undefined,
      ...firstSaid(importer, thread),
    },
    ...rewordings(importer, thread, note),
    ...thread.replies.flatMap((reply) => addReply(importer, reply, note, nextKey)),
    ...decisions.map((decision) => decide(importer, note, thread.id, decision)),
  ];
}

/**
 * The events that bring into a note what the other tool has changed.
 * @param known the note as that tool last knew it
 */
export function updateThread(
  importer: Importer,
  thread: IncomingThread,
  note: Note,
  known: Note,
): Draft[] {
  const changes = changesTo(importer, thread, note, known);
  const { status, ...edit } = changes;
  const paired = matchReplies(thread.replies, note);
  const nextKey = keyMaker(importer.format, note.replies);
  return [
    ...editComment(importer, thread, note, undefined, edit),
    ...thread.replies.flatMap((theirs) => {
      const reply = paired.get(theirs);
      if (!reply) return addReply(importer, theirs, note.id, nextKey);
      const isNew = !textsOf(note, reply).includes(plainText(theirs.body));
      return editComment(importer, theirs, note, reply, isNew ? { body: theirs.body } : {});
    }),
    ...(status ? changeStatus(importer, thread, note, status) : []),
  ];
}

/** A value is a change if the other tool neither had it from here nor has given it before. */
function changesTo(importer: Importer, thread: Said, note: Note, known: Note): Partial<Said> {
  const said = (it: Note): Said => ({ ...it, ...importer.blur?.(it) });
  const [now, then] = [said(note), said(known)];
  const plain = (value: string | null | undefined) =>
    value && value.replaceAll("\r\n", "\n").trimEnd();
  const names = (["body", "suggestion", "severity", "kind", "status"] as const).filter(
    (name) =>
      thread[name] !== undefined &&
      [now, then].every((it) => plain(it[name]) !== plain(thread[name])),
  );
  const changes: Partial<Said> = Object.fromEntries(names.map((name) => [name, thread[name]]));
  if (!importer.knowsExport && textsOf(note).includes(plainText(thread.body))) delete changes.body;
  if (changes.body !== undefined && importer.knowsExport && now.body !== then.body)
    importer.warn(
      `note ${shortId(note.id)} was edited here too; the file's text stands, and the other is in its history`,
    );
  return changes;
}

function editComment(
  importer: Importer,
  theirs: IncomingComment,
  note: Note,
  reply: Reply | undefined,
  changes: Partial<Omit<Said, "status">>,
): Draft[] {
  const { format } = importer;
  const { foreign: old = { format, id: theirs.id } } = reply ?? note;
  // A comment keeps the fields of one tool: the one that it came from.
  const foreign = old.format === format ? withFields(old, theirs.fields) : undefined;
  const hasNewFields = foreign && digestOf(foreign.fields) !== digestOf(old.fields);
  if (Object.keys(changes).length === 0 && !hasNewFields) return [];
  if (mayOnlyPropose(reply ? { ...reply, events: [] } : note, importer.decider)) {
    importer.warn(
      `the edit to ${shortId((reply ?? note).id)} was left out: an agent cannot edit what a person wrote`,
    );
    return [];
  }
  const editor = theirs.wordings?.at(-1) ?? (theirs.provenance?.kind === "analyzer" ? theirs : {});
  return [
    {
      type: "edit",
      note: note.id,
      reply: reply?.id,
      ...changes,
      ...stamp(importer, editor),
      foreign,
    },
  ];
}

function changeStatus(
  importer: Importer,
  thread: IncomingThread,
  note: Note,
  status: Status,
): Draft[] {
  const last = thread.decisions?.at(-1) ?? { status };
  const planned = planDecision(note, DECISION_FOR[status], undefined, importer.decider);
  if (!planned) return [];
  const draft = decide(importer, note.id, thread.id, { ...last, status });
  return ["proposal" in planned && planned.proposal ? { ...draft, proposal: true } : draft];
}

export function decide(
  importer: Importer,
  note: string,
  id: string | null,
  decision: Voice & { status: Status; body?: string | undefined },
): Extract<Draft, { type: Decision }> {
  const { status, body } = decision;
  const foreign = { format: importer.format, id };
  return { type: DECISION_FOR[status], note, body, ...stamp(importer, decision), foreign };
}

function addReply(
  importer: Importer,
  reply: IncomingComment,
  note: string,
  nextKey: ReturnType<typeof keyMaker>,
): Draft[] {
  const key = nextKey(reply.id ?? [reply.author?.name, reply.at, reply.body]);
  return [
    { type: "reply", note, key, ...firstSaid(importer, reply) },
    ...rewordings(importer, reply, note, keyedId(note, key)),
  ];
}

function firstSaid(importer: Importer, comment: IncomingComment) {
  const { id, body, wordings, fields, kept } = comment;
  const foreign = withFields({ format: importer.format, id }, { ...fields, ...kept });
  return { body: wordings?.[0]?.body ?? body, ...stamp(importer, comment), foreign };
}

function rewordings(
  importer: Importer,
  { wordings = [] }: IncomingComment,
  note: string,
  reply?: string,
) {
  return wordings
    .slice(1)
    .map((it): Draft => ({ type: "edit", note, reply, body: it.body, ...stamp(importer, it) }));
}

/** A tool may drop the fields that it does not know, so one that a file lacks is not removed. */
export function withFields(foreign: Foreign, more: Fields | undefined): Foreign {
  const fields = { ...foreign.fields, ...more };
  return Object.keys(fields).length > 0 ? { ...foreign, fields } : foreign;
}

export function stamp(
  importer: Pick<Importer, "provenance">,
  { author, at, provenance }: Voice,
): Partial<Stamp> {
  return {
    ...(author && { author }),
    ...(at && { at }),
    provenance: provenance ?? importer.provenance,
  };
}
