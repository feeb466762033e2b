// Each thing that the screen can write, as a call of the action that its command calls.
import { posix } from "node:path";
import { addNote } from "../../actions/add.ts";
import { applySuggestions } from "../../actions/apply.ts";
import { browseFile } from "../../actions/browse.ts";
import { decideNotes } from "../../actions/decide.ts";
import { editNote } from "../../actions/edit.ts";
import { moveNote } from "../../actions/move.ts";
import { replyToNote } from "../../actions/reply.ts";
import { giveVerdict } from "../../actions/verdict.ts";
import { markViewed } from "../../actions/viewed.ts";
import type { Place } from "../../core/anchor/anchor.ts";
import { ReviewError } from "../../core/error.ts";
import { STATUS_AFTER } from "../../core/review/decision.ts";
import { type Draft, isNote, type Seen, splitSuggestion } from "../../core/review/draft.ts";
import type { Decision } from "../../core/review/event.ts";
import { shortId } from "../../core/text/wording.ts";
import type { WriteOptions } from "../../engine/options.ts";
import type { ShownReview } from "../model/shown-review.ts";
import { STATUS_WORDS } from "../terminal/thread.ts";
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
  switch (request.type) {
    case "send":
      return send(request.draft, shown, options);
    case "decide":
      return decide(request, undefined, shown, options);
    case "apply": {
      const { notes } = await applySuggestions([request.note], unmoved(shown, options));
      return { said: `Applied to ${notes[0]?.path}`, note: notes[0]?.id };
    }
    case "move": {
      const { note, place, seen } = request;
      await asSeen(place, seen, options, (guarded) => moveNote(note, place, guarded));
      return { said: `Placed ${shortId(note)}`, note };
    }
    case "viewed": {
      const { path, seen, undo } = request;
      const typed = posix.relative(`/${shown.prefix}`, `/${path}`);
      await asSeen({ path, side: "new" }, seen, options, (it) =>
        markViewed([typed], { ...it, undo }),
      );
      return { said: `${undo ? "Unmarked" : "Viewed"} ${path}` };
    }
  }
}

async function send(draft: Draft, shown: ShownReview, options: WriteOptions): Promise<Written> {
  const { target, severity, kind } = draft;
  const text = draft.text.replace(/^\s*\n/, "").trimEnd();
  switch (target.type) {
    case "note": {
      const { place, seen } = target;
      const note = { ...place, ...splitSuggestion(text), severity, kind };
      const add = (guarded: WriteOptions) => addNote(note, guarded);
      const { notes } = await (place?.start ? asSeen(place, seen, options, add) : add(options));
      return { said: `Added note ${shortId(notes[0]?.id ?? "")}`, note: notes[0]?.id };
    }
    case "reply":
      await replyToNote(target.note, text, options);
      return { said: `Replied to ${shortId(target.note)}`, note: target.note };
    case "edit": {
      const edit = isNote(target) ? { ...splitSuggestion(text), severity, kind } : { body: text };
      await editNote(target.comment, edit, unmoved(shown, options));
      return { said: `Edited ${shortId(target.comment)}`, note: target.note };
    }
    case "decide":
      return decide(target, text || undefined, shown, options);
    case "verdict": {
      const fingerprint = shown.fingerprint ?? undefined;
      await giveVerdict(target.verdict, { ...options, fingerprint, body: text || undefined });
      return { said: target.verdict === "approve" ? "Approved" : "Requested changes" };
    }
  }
}

async function decide(
  { note, decision }: { note: string; decision: Decision },
  body: string | undefined,
  shown: ShownReview,
  options: WriteOptions,
): Promise<Written> {
  const { notes } = await decideNotes(decision, [note], { ...unmoved(shown, options), body });
  const state = notes[0]?.proposal ? "proposed as" : "now";
  return {
    said: `Note ${shortId(note)} is ${state} ${STATUS_WORDS[STATUS_AFTER[decision]]}`,
    note,
  };
}

/** Nobody should settle or change a thread that has more in it than they saw. */
function unmoved({ review }: ShownReview, options: WriteOptions): WriteOptions {
  return { ...options, revision: review?.revision };
}

type Where = Pick<Place, "path" | "side">;

/** Writes about a file only if it is as the screen shows it. Other files may have changed. */
async function asSeen<Result>(
  where: Where,
  seen: Seen,
  options: WriteOptions,
  use: (guarded: WriteOptions) => Promise<Result>,
): Promise<Result> {
  try {
    return await use({ ...options, fingerprint: seen.fingerprint ?? undefined });
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code !== "revision_conflict") throw error;
    const { fingerprint } = await readAsSeen(where, seen, options);
    return use({ ...options, fingerprint: fingerprint ?? undefined });
  }
}

/** Fails with `revision_conflict` unless the file is as the screen shows it. */
export async function readAsSeen({ path, side }: Where, seen: Seen, options: WriteOptions) {
  const now = await browseFile(side, path, options);
  if (now.fingerprint === seen.fingerprint || now.content?.id === seen.blob) return now;
  throw new ReviewError("revision_conflict", `${path} is no longer as it is shown`);
}
