// What becomes of the state when the world outside answers.
import type { Browsed } from "../../../actions/browse.ts";
import { ReviewError } from "../../../core/error.ts";
import { plural } from "../../../core/text/wording.ts";
import { afterShowing, shownReview } from "../../model/shown-review.ts";
import { say, type State } from "../model/state.ts";
import { textBox } from "../model/text-box.ts";
import type { Write, Written } from "../writes.ts";
import { withBox } from "./compose.ts";
import { toThread, toUnviewed } from "./navigate.ts";
import { rearrange, resetFold } from "./rearrange.ts";
import { jumpToSection } from "./viewport.ts";

/**
 * Shows code that was read again. Expanded lines are dropped if it has changed, as they belong to the old
 * code.
 */
export function afterLoad(state: State, fresh: Browsed): State {
  const sameCode =
    fresh.fingerprint === state.shown.fingerprint && fresh.commit?.id === state.shown.commit?.id;
  const stepped = fresh.commit?.number !== state.shown.commit?.number;
  const switched = stepped || fresh.since !== state.shown.since;
  const shown = stepped ? afterShowing(state.shown, fresh) : shownReview(fresh);
  const loaded = rearrange({ ...state, mark: null }, shown, {
    ...(!sameCode && { expansions: new Map(), turns: new Map() }),
    ...(switched && { folds: new Map() }),
  });
  if (stepped) return jumpToSection({ ...loaded, placing: null }, 0);
  if (!switched || !fresh.since) return loaded;
  const top = jumpToSection(loaded, 0);
  return fresh.viewed.size + fresh.lapsed.size > 0
    ? top
    : say(top, "All of it is new to you: no file is marked as viewed yet.");
}

export function afterWrite(state: State, request: Write, { said, note }: Written): State {
  const told = say(state, said, "good");
  if (request.type === "viewed") {
    const reset = resetFold(told, request.path);
    return request.undo ? reset : toUnviewed(reset);
  }
  const done = request.type === "move" ? { ...told, placing: null, mark: null } : told;
  // A verdict, which is about no place.
  if (note === undefined) {
    const unsent = state.drafts.length;
    return unsent > 0
      ? say(done, `${said}, without your ${plural(unsent, "draft")}. D opens drafts.`)
      : done;
  }
  const stillRead = request.type === "send" && request.draft.target.type !== "decide";
  return toThread(stillRead ? done : resetFold(done, note), note);
}

export function afterEditor(state: State, text: string): State {
  return state.mode.name === "compose"
    ? withBox(state, state.mode, textBox(text.trimEnd()))
    : state;
}

/**
 * Shows an error, and leaves the box open with its text. A conflict gets the keys to press, in place of
 * the command line's hint.
 */
export function afterFailure(state: State, { code, message, hint }: ReviewError): State {
  const typing = state.mode.name === "compose";
  const conflict = !state.shown.outdated
    ? "look at what is new, then try again"
    : typing
      ? "Esc keeps your text, R reloads the code, and D brings the text back"
      : "R reloads the code";

  const wayOut = code === "revision_conflict" ? conflict : hint;
  return say(state, `Error: ${message}${wayOut ? `; ${wayOut}` : ""}`, "bad");
}
