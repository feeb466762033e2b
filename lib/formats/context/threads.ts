import * as z from "zod/mini";
import { Place, placeOf, quotedLines } from "../../core/anchor/anchor.ts";
import type { Excerpt } from "../../core/changeset/content.ts";
import { NoteEvent, Reply } from "../../core/review/review.ts";
import { STATUS_AFTER } from "../../core/review/status.ts";
import { AnchorView, NoteView, SCHEMA } from "../../core/review/view.ts";
import { CommitName, LostCommit } from "../../core/series/commit.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { shorten } from "../../core/text/shorten.ts";
import { printedBytes } from "../text/json-line.ts";
import { ANSWER, type Divisible, type Guards } from "./budget.ts";

/** More of one line than this is generated, and would only use up the budget. */
const LONGEST_LINE = 2000;

const COMMENT = {
  id: true,
  author: true,
  provenance: true,
  body: true,
  createdAt: true,
  editedBy: true,
} as const;

const ThreadAnchor = z.extend(z.pick(AnchorView, { state: true, edited: true, current: true }), {
  origin: Place,
  candidates: z.array(Place),
  code: z.nullable(z.string()).check(z.describe("Today's numbered lines; > marks the noted ones.")),
  originalCode: z
    .nullable(z.string())
    .check(z.describe("The lines that the note was written on, if they were edited or are gone.")),
});

/** A note of `show`, less what nobody needs in order to act on it. */
const Thread = z.extend(
  z.pick(NoteView, {
    ...COMMENT,
    key: true,
    revision: true,
    status: true,
    proposed: true,
    severity: true,
    kind: true,
    suggestion: true,
  }),
  {
    anchor: z.nullable(ThreadAnchor),
    commit: z.optional(CommitName).check(z.describe("The commit that the note is about.")),
    lostCommit: z.optional(LostCommit),
    message: z.optional(ThreadAnchor).check(z.describe("Its place in that commit's message.")),
    replies: z.array(z.pick(Reply, COMMENT)),
    decisions: z.array(z.omit(NoteEvent, { id: true, reply: true, previous: true })),
  },
);
type Thread = z.infer<typeof Thread>;

export const ThreadContext = z.object({ ...ANSWER, notes: z.array(Thread) });
export type ThreadContext = z.infer<typeof ThreadContext>;

/**
 * The threads as a paged answer. Null stands for a note that was not asked for; it keeps its row, so that
 * settling the notes of one page does not shift the next.
 */
export function threadsAnswer(
  review: Guards,
  notes: readonly (NoteView | null)[],
): Divisible<ThreadContext> {
  const rows = notes.slice(0, notes.findLastIndex(Boolean) + 1).map((note) => note && thread(note));
  const answer = (threads: Thread[]) => ({ schema: SCHEMA, review, notes: threads }) as const;
  const present = (some: typeof rows) => some.filter((row) => row !== null);
  return {
    subject: "this list of threads",
    rows: rows.length,
    slice: (from, to) => answer(present(rows.slice(from, to))),
    advice: phrase`ask for one ${option("notes")}`,
    parts: () => present(rows).map((it) => ({ note: it.id, bytes: printedBytes(answer([it])) })),
  };
}

export function thread(note: NoteView): Thread {
  const { key, revision, status, proposed, severity, kind, suggestion, anchor, replies, events } =
    note;
  return {
    ...comment(note),
    key,
    revision,
    status,
    proposed,
    severity,
    kind,
    suggestion,
    anchor: anchor && threadAnchor(anchor),
    ...(note.commit && { commit: note.commit }),
    ...(note.lostCommit && { lostCommit: note.lostCommit }),
    ...(note.message && !anchor && { message: threadAnchor(note.message) }),
    replies: replies.map(comment),
    decisions: events
      .filter(({ type }) => type in STATUS_AFTER)
      .map(({ type, author, provenance, at, body, proposal }) => {
        return { type, author, provenance, at, body, ...(proposal && { proposal }) };
      }),
  };
}

function comment({
  id,
  author,
  provenance,
  body,
  createdAt,
  editedBy,
}: Reply): Thread["replies"][number] {
  return { id, author, provenance, body, createdAt, ...(editedBy && { editedBy }) };
}

function threadAnchor(anchor: AnchorView): z.infer<typeof ThreadAnchor> {
  const { state, edited, current, origin, candidates, code } = anchor;
  return {
    state,
    edited,
    current,
    origin: placeOf(origin),
    candidates: candidates.map(placeOf),
    code: current && numbered(code, current),
    originalCode: edited || !code ? numbered(quotedLines(origin), origin) : null,
  };
}

function numbered(excerpt: Excerpt | null, { start, end }: Place): string | null {
  if (!excerpt || start === null || end === null) return null;
  const width = String(excerpt.start + excerpt.lines.length - 1).length;
  const lines = excerpt.lines.map((line, index) => {
    const number = excerpt.start + index;
    return `${String(number).padStart(width)} ${number >= start && number <= end ? ">" : " "}${clipped(line)}`;
  });
  return lines.join("\n");
}

function clipped(line: string): string {
  const start = shorten(line, LONGEST_LINE);
  return start === line ? line : `${start} [cut: the line has ${line.length} characters]`;
}
