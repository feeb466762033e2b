import { type Place, placeOf } from "../../../core/anchor/anchor.ts";
import type { Decision } from "../../../core/review/event.ts";
import type { Reply } from "../../../core/review/review.ts";
import { DECISION_FOR } from "../../../core/review/status.ts";
import { joinSuggestion, suggestingComment } from "../../../core/review/suggestion.ts";
import type { NoteView } from "../../../core/review/view.ts";
import { placeName, shortId } from "../../../core/text/wording.ts";
import { firstLine } from "../../terminal/thread.ts";
import { selectedLines, wholeFile } from "../model/selection.ts";
import { ask, numbered, offer, say, type State } from "../model/state.ts";
import { compose, refusal } from "./compose.ts";
import { toPlace } from "./navigate.ts";

export function decide(state: State, note: NoteView, decision: Decision): State {
  return ask(state, { type: "decide", note: note.id, decision });
}

/** Makes an agent's proposal the person's own decision. */
export function confirm(state: State, note: NoteView): State {
  return note.proposed ? decide(state, note, DECISION_FOR[note.proposed]) : state;
}

export function edit(state: State, note: NoteView): State {
  const open = (now: State, comment: Reply) => {
    const { severity, kind, suggestion } = note;
    const text = joinSuggestion({
      body: comment.body,
      suggestion: comment === note ? suggestion : null,
    });
    return compose(
      now,
      { type: "edit", note: note.id, comment: comment.id },
      { text, severity, kind },
    );
  };
  if (note.replies.length === 0) return open(state, note);
  const choices = [note, ...note.replies].map((comment) => ({
    label: `${comment.author.name}: ${firstLine(comment.body, 80)}`,
    choose: (now: State) => open(now, comment),
  }));
  return offer(state, "Edit which?", numbered(choices));
}

/** Offers to apply a thread's suggestion. It asks first, as nothing else here changes the user's files. */
export function apply(state: State, note: NoteView): State {
  const id = (suggestingComment(note) ?? note).id;
  return offer(state, "Apply the suggestion?", [
    {
      key: "y",
      label: "Write it into the work tree, and resolve",
      choose: (now) => ask(now, { type: "apply", note: id }),
    },
    { key: "n", label: "Leave it", choose: (now) => now },
  ]);
}

/** An ambiguous note offers its candidates. Any note can be given the lines that the cursor goes to. */
export function startPlacing(state: State, note: NoteView): State {
  const byHand = (now: State): State => ({ ...now, placing: note.id });
  const candidates = note.anchor?.candidates ?? [];
  if (candidates.length === 0) return byHand(state);
  const seen = { fingerprint: state.shown.fingerprint, blob: null };
  const visit = (candidate: Place) => ({
    label: placeName(candidate),
    preview: (now: State) => toPlace(now, candidate),
    choose: (now: State) =>
      ask(now, { type: "move", note: note.id, place: placeOf(candidate), seen }),
  });
  return offer(
    state,
    `Where is ${shortId(note.id)} now?`,
    numbered([...candidates.map(visit), { label: "Somewhere else", choose: byHand }]),
  );
}

export function finishPlacing(state: State, note: string): State {
  const selection = selectedLines(state) ?? wholeFile(state);
  const { place, seen } = selection;
  const refused = refusal(state, selection);
  if (!place || refused) return say(state, refused ?? "Go to lines or to a file first.");
  return ask(state, { type: "move", note, place, seen });
}
