import { suggestingComment } from "../../../core/review/suggestion.ts";
import type { NoteView } from "../../../core/review/view.ts";
import { noteAt, say, type State } from "../model/state.ts";
import { type Binding, key, type Run } from "./binding.ts";
import { compose } from "./compose.ts";
import { apply, confirm, decide, edit, finishPlacing, startPlacing } from "./threads.ts";

const always = () => true;
const unsettled = ({ status }: NoteView) => status === "open";

export const THREADS: Binding[] = [
  threadKey("y", ["Confirm an agent's proposal", "confirm"], (it) => it.proposed !== null, confirm),
  threadKey("r", ["Reply", "reply"], always, (it, { id }) =>
    compose(it, { type: "reply", note: id }),
  ),
  threadKey("x", ["Resolve", "resolve"], unsettled, (it, note) => decide(it, note, "resolve")),
  threadKey(
    "o",
    ["Reopen, or turn a proposal down", "reopen"],
    (it) => !unsettled(it) || it.proposed !== null,
    (it, note) => decide(it, note, "reopen"),
  ),
  threadKey(
    "a",
    ["Apply the suggestion", "apply"],
    (it) => unsettled(it) && suggestingComment(it) !== undefined,
    apply,
  ),
  key("p", "Place it: pick a candidate, or go to its lines and press p again", place, (it) =>
    it.placing ? "place here" : noteAt(it)?.anchor?.current === null && "place",
  ),
  threadKey("d", ["Dismiss", "dismiss"], unsettled, (it, { id }) =>
    compose(it, { type: "decide", note: id, decision: "dismiss" }),
  ),
  threadKey("!", ["Accept the risk", "accept"], unsettled, (it, { id }) =>
    compose(it, { type: "decide", note: id, decision: "accept-risk" }),
  ),
  threadKey("e", ["Edit", "edit"], always, edit),
];

function threadKey(
  name: string,
  [text, word]: [help: string, footer: string],
  applies: (note: NoteView) => boolean,
  run: (state: State, note: NoteView) => State,
): Binding {
  const act: Run = (state) => {
    const note = noteAt(state);
    if (!note) return say(state, "Go to a thread first: t finds the next open one.");
    return applies(note) ? run(state, note) : say(state, `There is nothing to ${word} here.`);
  };
  return key(name, text, act, (state) => {
    const note = noteAt(state);
    return note !== null && applies(note) && word;
  });
}

function place(state: State): State {
  if (state.placing) return finishPlacing(state, state.placing);
  const note = noteAt(state);
  return note?.anchor ? startPlacing(state, note) : say(state, "Go to a thread on code first.");
}
