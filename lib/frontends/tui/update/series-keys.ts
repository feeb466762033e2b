// Keys that leave the page: for another commit, another review of the stack, a thread, or the editor.
import { isPending } from "../../../core/review/status.ts";
import { STATUS_LABELS } from "../../../core/text/labels.ts";
import { firstLine, notePlace } from "../../terminal/thread.ts";
import { ask, numbered, offer, rowAt, say, sectionAt, type State } from "../model/state.ts";
import { type Binding, key, pair } from "./binding.ts";
import { toThread } from "./navigate.ts";

export const SERIES: Binding[] = [
  pair(["> <", "Next, previous commit"], ">", "<", (it, by) => ask(it, { type: "commit", by })),
  pair([") (", "Up, down the stack"], ")", "(", (it, by) => ask(it, { type: "stack", by })),
  key("S", "List the threads", offerThreads),
  key("V", "Open the line in your editor", openLine),
];

function offerThreads(state: State): State {
  const notes = state.sections.flatMap((section) => section.notes);
  if (notes.length === 0) return say(state, "There is no thread here.");
  const choices = [...notes.filter(isPending), ...notes.filter((it) => !isPending(it))].map(
    (note) => ({
      label: `${notePlace(state.look, note)}  ${STATUS_LABELS[note.status]}: ${firstLine(note.body, 80)}`,
      choose: (now: State) => toThread(now, note.id),
    }),
  );
  return offer(state, "Threads", numbered(choices));
}

function openLine(state: State): State {
  const row = rowAt(state);
  const line = row.kind === "code" ? row.new : null;
  if (!line?.new) return say(state, "Go to a line of the new side first.");
  return ask(state, { type: "open", path: sectionAt(state).path, line: line.new, text: line.text });
}
