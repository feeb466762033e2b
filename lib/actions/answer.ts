import * as z from "zod/mini";
import { isRecord } from "../core/collections.ts";
import { combineFaults, type Fault, ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { isProposal, planDecision } from "../core/review/decision.ts";
import { Decision } from "../core/review/event.ts";
import { findNote } from "../core/review/find-note.ts";
import { usualWord } from "../core/review/lenient-input.ts";
import { checkBody } from "../core/review/note-input.ts";
import type { Note } from "../core/review/review.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { shortId } from "../core/text/wording.ts";
import { requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { appendReply } from "../engine/write/reply.ts";
import { checkThread, threadRevisions, writeThreads } from "../engine/write/thread-guard.ts";
import type { Transaction } from "../engine/write/transaction.ts";
import { validate } from "../formats/text/validate.ts";
import { checkOptions, Count, WRITE_OPTIONS } from "./arguments.ts";

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.nullish(schema).check(z.describe(description));

export const Answer = z.strictObject({
  note: z.string().check(z.describe("The note's id, or the start of it.")),
  threadRevision: described(Count, "The thread's `revision`: fails if it has changed since."),
  body: described(z.string(), "A reply, in Markdown."),
  decision: described(
    Decision,
    "resolve: dealt with. dismiss: mistaken. accept-risk: true, but left as it is.",
  ),
  key: described(z.string().check(z.minLength(1)), "The same key again adds no second reply."),
});
export type Answer = z.infer<typeof Answer>;

export const Answers = z.strictObject({ answers: z.array(Answer).check(z.minLength(1)) });

/**
 * Gives each thread its own reply, decision or both, all or none. The answers are checked here, so they may
 * come straight from JSON.
 */
export async function answerNotes(
  given: readonly Answer[] | { answers: readonly Answer[] },
  options: WriteOptions = {},
): Promise<NotesWritten> {
  options = checkOptions(WRITE_OPTIONS, options);
  const { answers } = validate(Answers, usualAnswers(given), "the answers");
  checkLimit("notes", answers.length, "the answers");
  return writeThreads([], options, {}, async (transaction) => {
    const review = requireReview(transaction.open);
    const faults: Fault[] = [];
    const threads = new Map<Note, Answer>();
    answers.forEach((answer, index) => {
      try {
        const note = findNote(review, answer.note);
        checkAnswer(answer, note, threads.has(note));
        threads.set(note, answer);
      } catch (error) {
        if (!(error instanceof ReviewError)) throw error;
        faults.push({ path: `answers[${index}]`, error });
      }
    });
    if (faults.length > 0) throw combineFaults(faults, "the list of answers");
    const notes: NotesWritten["notes"] = [];
    for (const [note, answer] of threads) notes.push(await append(transaction, note, answer));
    return { notes, threadRevisions: threadRevisions(transaction, [...threads.keys()]) };
  });
}

/** The list may come bare or be a single answer, with a number as a string and a decision in any case. */
function usualAnswers(given: unknown): unknown {
  const whole = isRecord(given) && "answers" in given ? given : { answers: given };
  const usual = (answer: unknown) => {
    if (!isRecord(answer)) return answer;
    const { threadRevision: revision, decision } = answer;
    return {
      ...answer,
      threadRevision:
        typeof revision === "string" && /^\d+$/.test(revision) ? Number(revision) : revision,
      decision: typeof decision === "string" ? usualWord(decision) : decision,
    };
  };
  return { ...whole, answers: [whole.answers].flat().map(usual) };
}

function checkAnswer(
  { body, decision, threadRevision }: Answer,
  note: Note,
  isRepeat: boolean,
): void {
  if (isRepeat) {
    throw new ReviewError("invalid_input", `note ${shortId(note.id)} is answered twice`, {
      hint: "give its body and its decision in one answer",
    });
  }
  if (typeof body === "string") checkBody(body);
  else if (!decision)
    throw new ReviewError("invalid_input", "the answer is empty", {
      hint: "give a body, a decision or both",
    });
  checkThread(note, threadRevision ?? undefined);
}

async function append(transaction: Transaction, note: Note, { body, key, decision }: Answer) {
  const { permissions } = transaction;
  const replied = body ? await appendReply(transaction, note, body, key ?? undefined) : false;
  const decided = decision ? planDecision(note, decision, undefined, permissions) : null;
  if (decided) transaction.append(decided);
  const awaited = decision && isProposal(note, decision, permissions);
  return {
    id: note.id,
    changed: replied || decided !== null,
    ...(awaited && { proposal: true as const }),
  };
}
