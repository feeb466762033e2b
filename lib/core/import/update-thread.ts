import { digestOf } from "../digest.ts";
import { mayOnlyPropose, planDecision } from "../review/decision.ts";
import type { Draft } from "../review/event.ts";
import type { Note, Reply, Status } from "../review/review.ts";
import { shortId } from "../wording.ts";
import { addReply, decide, DECISION_FOR, type Importer, stamp, withFields } from "./add-thread.ts";
import { plainText, textsOf } from "./history.ts";
import type { IncomingComment, IncomingThread, Said } from "./incoming.ts";
import { keyMaker, matchReplies } from "./match.ts";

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
