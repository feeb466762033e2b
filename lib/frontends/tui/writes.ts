// Each thing that the screen can write, as a call of an action and the words that report it.
import { applySuggestions } from "../../actions/apply.ts";
import { type DraftSent, sendDraft } from "../../actions/drafts.ts";
import { moveNote } from "../../actions/move.ts";
import { markViewed } from "../../actions/viewed.ts";
import { ReviewError } from "../../core/error.ts";
import { type Draft, EMPTY_DRAFT, type Target } from "../../core/review/draft.ts";
import { STATUS_AFTER } from "../../core/review/status.ts";
import { LABELS, STATUS_LABELS } from "../../core/text/labels.ts";
import { capitalised, shortId } from "../../core/text/wording.ts";
import type { WriteOptions } from "../../engine/options.ts";
import type { ShownReview } from "../model/shown-review.ts";
import type { Request } from "./model/state.ts";

export type Write = Extract<Request, { type: "send" | "decide" | "apply" | "move" | "viewed" }>;

/** What to tell the user, and the thread that it was about. */
export interface Written {
  said: string;
  note?: string | undefined;
}

export async function write(
  request: Write,
  shown: ShownReview,
  options: WriteOptions,
): Promise<Written> {
  const commit = shown.commit?.id;
  const revision = shown.review?.revision;
  const fingerprint = shown.wholeFingerprint;
  switch (request.type) {
    case "send":
    case "decide": {
      const draft: Draft =
        request.type === "send" ? request.draft : { ...EMPTY_DRAFT, target: request };
      const sent = await sendDraft(draft, { ...options, revision, fingerprint });
      return { said: describeSent(draft.target, sent), note: sent.note ?? undefined };
    }
    case "apply": {
      const { notes } = await applySuggestions([request.note], { ...options, revision });
      return { said: `Applied to ${notes[0]?.path}`, note: notes[0]?.id };
    }
    case "move": {
      const { note, place, seen } = request;
      if (commit) {
        throw new ReviewError("invalid_input", "a note is placed in the whole change", {
          hint: "> and < lead there",
        });
      }
      await moveNote(note, place, { ...options, seen });
      return { said: `Placed ${shortId(note)}`, note };
    }
    case "viewed": {
      const { path, seen, undo } = request;
      await markViewed([path], { ...options, fromRoot: true, seen, undo, commit });
      return { said: `${undo ? "Unmarked" : "Viewed"} ${path}` };
    }
  }
}

function describeSent(target: Target, { note, proposal }: DraftSent): string {
  const id = shortId(note ?? "");
  switch (target.type) {
    case "note":
      return `Added note ${id}`;
    case "reply":
      return `Replied to ${id}`;
    case "edit":
      return `Edited ${shortId(target.comment)}`;
    case "decide":
      return `Note ${id} is ${proposal ? "proposed as" : "now"} ${STATUS_LABELS[STATUS_AFTER[target.decision]]}`;
    case "verdict":
      return capitalised(LABELS[target.verdict].done);
  }
}
