import { digestOf } from "../digest.ts";
import { planDecision } from "../review/decision.ts";
import type { NewEvent } from "../review/event.ts";
import { mayEdit } from "../review/permissions.ts";
import type { Note, Reply, Status } from "../review/review.ts";
import { DECISION_FOR } from "../review/status.ts";
import { plainText, shortId } from "../text/wording.ts";
import { addReply, decide, type Importer, stamp, withFields } from "./add-thread.ts";
import { changedFields, changesTo } from "./changes.ts";
import { textsOf } from "./history.ts";
import type { IncomingComment, IncomingThread, Said } from "./incoming.ts";
import { keyMaker, matchReplies } from "./match.ts";

/**
 * The events that bring into a note what the other tool has changed.
 * @param known the note as that tool last knew it
 * @param exported the note as it was in the export that the file is a copy of
 */
export function updateThread(
  importer: Importer,
  thread: IncomingThread,
  note: Note,
  known: Note,
  exported?: Note,
): NewEvent[] {
  const { status, ...edit } = changesTo(importer, thread, { note, known, exported });
  const paired = matchReplies(thread.replies, note);
  const nextKey = keyMaker(importer.format, note.replies);
  return [
    ...editComment(
      importer,
      { ...thread, fields: changedFields(thread, exported) },
      note,
      undefined,
      edit,
    ),
    ...thread.replies.flatMap((theirs) => {
      const reply = paired.get(theirs);
      if (!reply) return addReply(importer, theirs, note.id, nextKey);
      const isNew = !textsOf(note, reply).includes(plainText(theirs.body));
      const fields = changedFields(
        theirs,
        exported?.replies.find(({ id }) => id === reply.id),
      );
      return editComment(
        importer,
        { ...theirs, fields },
        note,
        reply,
        isNew ? { body: theirs.body } : {},
      );
    }),
    ...(status ? changeStatus(importer, thread, note, status) : []),
  ];
}

function editComment(
  importer: Importer,
  theirs: IncomingComment,
  note: Note,
  reply: Reply | undefined,
  changes: Partial<Omit<Said, "status">>,
): NewEvent[] {
  const { format } = importer;
  const { foreign: old = { format, id: theirs.id } } = reply ?? note;
  // A comment keeps the fields of one tool: the one that it came from.
  const foreign = old.format === format ? withFields(old, theirs.fields) : undefined;
  const hasNewFields = foreign && digestOf(foreign.fields) !== digestOf(old.fields);
  if (Object.keys(changes).length === 0 && !hasNewFields) return [];
  const editor = stamp(
    importer,
    theirs.wordings?.at(-1) ?? (theirs.provenance?.kind === "analyzer" ? theirs : {}),
  );
  const rewords = changes.body !== undefined || changes.suggestion !== undefined;
  if (!mayEdit(importer.permissions, note, { reply, rewords, editor: editor.provenance })) {
    importer.warn(
      `the edit to ${shortId((reply ?? note).id)} was left out: an agent cannot edit what a person wrote`,
    );
    return [];
  }

  return [
    {
      type: "edit",
      note: note.id,
      reply: reply?.id,
      ...changes,
      ...editor,
      foreign,
    },
  ];
}

function changeStatus(
  importer: Importer,
  thread: IncomingThread,
  note: Note,
  status: Status,
): NewEvent[] {
  const last = thread.decisions?.at(-1) ?? { status };
  const planned = planDecision(note, DECISION_FOR[status], undefined, importer.permissions);
  if (!planned) return [];
  const newEvent = decide(importer, note.id, thread.id, { ...last, status });
  return ["proposal" in planned && planned.proposal ? { ...newEvent, proposal: true } : newEvent];
}
