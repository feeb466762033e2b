import { ReviewError } from "../core/error.ts";
import { Draft, isNote } from "../core/review/draft.ts";
import {
  hasUnclosedSuggestion,
  type SplitOptions,
  splitSuggestion,
  SUGGESTION_ONLY,
  suggestionsOf,
  type Words,
} from "../core/review/suggestion.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { WHOLE_CHANGE } from "../core/series/commit.ts";
import { readReview } from "../engine/open/open.ts";
import type { ReadOptions, WriteOptions } from "../engine/options.ts";
import { DraftFiles } from "../io/local/drafts.ts";
import { addNote } from "./add.ts";
import { checkArgument, checkOptions, READ_OPTIONS, WRITE_OPTIONS } from "./arguments.ts";
import { decideNotes } from "./decide.ts";
import { editNote } from "./edit.ts";
import { replyToNote } from "./reply.ts";
import { giveVerdict } from "./verdict.ts";

/** The drafts that this work tree keeps for a review, whether or not it has been started. */
export async function openDrafts(options: ReadOptions = {}): Promise<DraftFiles> {
  options = checkOptions(READ_OPTIONS, options);
  return readReview(options, ({ repo, id }) => Promise.resolve(new DraftFiles(repo, id)));
}

export interface SendOptions extends Omit<WriteOptions, "fingerprint"> {
  /** Of the whole change as it is on the screen. Null if the screen has no code. */
  fingerprint?: string | null | undefined;
}

export interface DraftSent {
  /** The thread that it began or changed. Null for a verdict. */
  note: string | null;
  /** Whether it was a decision that only counts as a proposal. */
  proposal: boolean;
}

/**
 * Writes a draft into the review, by the action that its target calls for.
 *
 * Give `revision` and `fingerprint` as they are on the screen; each is enforced only where it matters.
 * Nobody may edit or settle a thread that has more in it than they saw, or judge code that they did
 * not see or suggest lines in its place. A note on lines needs only its own file to be as it was shown,
 * and a plain reply needs nothing.
 */
export async function sendDraft(draft: Draft, options: SendOptions = {}): Promise<DraftSent> {
  const { target, severity, kind, text: typed } = checkArgument("draft", Draft, draft);
  const { revision, fingerprint, ...unguarded } = checkOptions(
    WRITE_OPTIONS,
    options as WriteOptions,
  );
  const text = typed.replace(/^\s*\n/, "").trimEnd();
  const body = text || undefined;
  const suggests = suggestionsOf({ body: text }).length > 0;
  const ifSuggesting = { ...unguarded, ...(suggests && { fingerprint }) };
  if (options.fingerprint === null && (suggests || target.type === "verdict")) {
    throw new ReviewError("code_unavailable", "the code has not been shown to you", {
      hint: "fetch it if this clone lacks it, and read it first",
    });
  }
  if (hasUnclosedSuggestion(text)) {
    throw new ReviewError("invalid_input", "the suggestion has no end", {
      hint: "put its closing backticks on a line of their own",
    });
  }
  switch (target.type) {
    case "note": {
      const { place, seen, commit } = target;
      const note = { ...place, ...wordsOf(text, { place }), severity, kind };
      // What was on the screen decides, wherever HEAD is.
      const shown = { commit: commit ?? WHOLE_CHANGE, seen: place?.start ? seen : undefined };
      return sent(await addNote(note, { ...unguarded, ...shown }));
    }
    case "reply":
      return sent(await replyToNote(target.note, text, ifSuggesting));
    case "edit": {
      const edit = isNote(target) ? { ...wordsOf(text), severity, kind } : { body: text };
      return sent(await editNote(target.comment, edit, { ...ifSuggesting, revision }));
    }
    case "decide":
      return sent(
        await decideNotes(target.decision, [target.note], { ...unguarded, revision, body }),
      );
    case "verdict":
      await giveVerdict(target.verdict, { ...unguarded, fingerprint, body });
      return { note: null, proposal: false };
  }
}

/** In a draft, a note's suggestion is a fenced block in its text. */
export function wordsOf(text: string, options?: SplitOptions): Words {
  const { body, suggestion } = splitSuggestion(text, options);
  return { body: suggestion === null ? body : body || SUGGESTION_ONLY, suggestion };
}

function sent({ notes: [note] }: NotesWritten): DraftSent {
  return { note: note?.id ?? null, proposal: note?.proposal ?? false };
}
