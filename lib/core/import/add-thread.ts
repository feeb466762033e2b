import type { Anchor } from "../anchor/anchor.ts";
import type { Decision, Foreign, NewEvent, Provenance, Stamp } from "../review/event.ts";
import { keyedId } from "../review/ids.ts";
import type { Permissions } from "../review/permissions.ts";
import type { Status } from "../review/review.ts";
import { DECISION_FOR } from "../review/status.ts";
import { defaultKind } from "../review/suggestion.ts";
import type { Sentence } from "../text/phrase.ts";
import type {
  Fields,
  Incoming,
  IncomingComment,
  IncomingThread,
  NamedSpeaker,
} from "./incoming.ts";
import { keyMaker } from "./match.ts";

export interface Importer extends Pick<Incoming, "format" | "blur"> {
  review: string;
  /** For what the file gives no provenance of. */
  provenance: Provenance;
  permissions: Permissions;
  /** Whether it is known which events the file was exported after. */
  knowsExport: boolean;
  warn(warning: Sentence): void;
}

/** The events that make a note of a thread. */
export function addThread(
  importer: Importer,
  thread: IncomingThread,
  key: string,
  anchor: Anchor | null,
): NewEvent[] {
  const note = keyedId(importer.review, key);
  const { severity = "note", status = "open" } = thread;
  const suggestion = thread.suggestion ?? undefined;
  const kind = thread.kind ?? defaultKind(suggestion);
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

export function decide(
  importer: Importer,
  note: string,
  id: string | null,
  decision: NamedSpeaker & { status: Status; body?: string | undefined },
): Extract<NewEvent, { type: Decision }> {
  const { status, body } = decision;
  const foreign = { format: importer.format, id };
  return { type: DECISION_FOR[status], note, body, ...stamp(importer, decision), foreign };
}

export function addReply(
  importer: Importer,
  reply: IncomingComment,
  note: string,
  nextKey: ReturnType<typeof keyMaker>,
): NewEvent[] {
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
    .map((it): NewEvent => ({ type: "edit", note, reply, body: it.body, ...stamp(importer, it) }));
}

/**
 * Adds to the fields that are kept for another tool. None is removed, as a tool may drop those that it
 * does not know.
 */
export function withFields(foreign: Foreign, more: Fields | undefined): Foreign {
  const fields = { ...foreign.fields, ...more };
  return Object.keys(fields).length > 0 ? { ...foreign, fields } : foreign;
}

export function stamp(
  importer: Pick<Importer, "provenance">,
  { author, at, provenance }: NamedSpeaker,
): Partial<Stamp> {
  return {
    ...(author && { author }),
    ...(at && { at }),
    provenance: provenance ?? importer.provenance,
  };
}
