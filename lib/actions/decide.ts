import * as z from "zod/mini";
import { isProposal, planDecision } from "../core/review/decision.ts";
import { Decision } from "../core/review/event.ts";
import { findNote } from "../core/review/find-note.ts";
import { checkBody } from "../core/review/note-input.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { requireReview } from "../engine/open/open.ts";
import { type ThreadWriteOptions, writeThreads } from "../engine/write/thread-guard.ts";
import {
  checkArgument,
  checkOptions,
  type OptionSchemas,
  Texts,
  THREAD_OPTIONS,
} from "./arguments.ts";

export interface DecideOptions extends ThreadWriteOptions {
  /** Why. */
  body?: string | undefined;
}

export const DECIDE_OPTIONS: OptionSchemas<DecideOptions> = { ...THREAD_OPTIONS, body: z.string() };

/** Resolves, dismisses, accepts the risk of or reopens notes, all or none. An agent may only propose it. */
export async function decideNotes(
  decision: Decision,
  notes: readonly string[],
  options: DecideOptions = {},
): Promise<NotesWritten> {
  checkArgument("decision", Decision, decision);
  checkArgument("notes", Texts, notes);
  options = checkOptions(DECIDE_OPTIONS, options);
  if (options.body !== undefined) checkBody(options.body);
  return writeThreads(notes, options, {}, (transaction) => {
    const review = requireReview(transaction.open);
    const decided = new Set<string>();
    const outcomes = notes.map((prefix) => {
      const note = findNote(review, prefix);
      const newEvent = decided.has(note.id)
        ? null
        : planDecision(note, decision, options.body, transaction.permissions);
      decided.add(note.id);
      if (newEvent) transaction.append(newEvent);
      const awaited = isProposal(note, decision, transaction.permissions);
      return {
        id: note.id,
        changed: newEvent !== null,
        ...(awaited && { proposal: true as const }),
      };
    });
    return { notes: outcomes };
  });
}
