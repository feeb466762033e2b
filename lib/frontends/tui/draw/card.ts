import { isNote, needsText, targetTitle } from "../../../core/review/draft.ts";
import { isPending } from "../../../core/review/status.ts";
import { lineSpan, shortId } from "../../../core/text/wording.ts";
import type { RowOf } from "../../model/rows.ts";
import { drawEarlierText, drawNotedCode } from "../../terminal/excerpt.ts";
import { type Look, placeLabel, speakerLabel } from "../../terminal/look.ts";
import type { Paint } from "../../terminal/palette.ts";
import { safeLine } from "../../terminal/text.ts";
import { drawConversation, firstLine, notePlace, noteTags } from "../../terminal/thread.ts";
import type { ModeOf } from "../model/state.ts";
import { layOutBox } from "../model/text-box.ts";
import { cells, cut, fit, flow, shorten, shortenPath } from "./cells.ts";
import { memo } from "./memo.ts";

/** Two borders, and a space inside each. */
export const FRAME = 4;
const LEAST_BOX_LINES = 3;

/** Lines in a frame as wide as `columns`. */
function frame(border: Paint, title: string, lines: string[], foot: string, columns: number) {
  const edge = (left: string, text: string, right: string) => {
    const label = text === "" ? "" : ` ${shorten(text, columns - FRAME)} `;
    return (
      border(left) + label + border("─".repeat(Math.max(0, columns - 2 - cells(label))) + right)
    );
  };
  const sides = (line: string) => `${border("│")} ${fit(line, columns - FRAME)} ${border("│")}`;
  return [edge("╭", title, "╮"), ...lines.map(sides), edge("╰", foot, "╯")];
}

/** A thread in a frame, or folded to a line. */
export function drawThread(
  look: Look,
  { note, alone }: RowOf<"thread">,
  folded: boolean,
): string[] {
  const { paint } = look;
  const { anchor } = note;
  const tags = [
    ...(note.status === "open" ? [paint.caution("open")] : []),
    ...noteTags(look, note),
  ];
  if (folded) {
    const said = `${speakerLabel(look, note)} ${paint.faint(firstLine(note.body, look.columns))}`;
    return [shorten([`${paint.faint("▸")} ${tags[0]}`, said].join("  "), look.columns)];
  }
  const inner = { ...look, columns: Math.max(8, look.columns - FRAME) };
  const { start = null, end = null } = anchor?.current ?? {};
  const place =
    alone || start === null
      ? notePlace(look, note)
      : `${start === end ? "line" : "lines"} ${lineSpan(start, end ?? start)}`;
  const [title = "", ...more] = flow(
    [paint.place(place), paint.id(shortId(note.id)), ...tags],
    inner.columns,
  );
  const code = !anchor
    ? []
    : alone
      ? drawNotedCode(inner, anchor)
      : anchor.edited
        ? drawEarlierText(inner, anchor.origin)
        : [];
  const candidates = anchor?.state === "ambiguous" ? anchor.candidates : [];
  const lines = [
    ...more,
    ...code,
    ...drawConversation(inner, note),
    ...candidates.map((it) => paint.faint(`may be at ${placeLabel(look, it)}`)),
  ];
  const border = isPending(note) ? paint.type : paint.faint;
  return frame(
    border,
    title,
    lines.flatMap((line) => cut(line, inner.columns)),
    "",
    look.columns,
  );
}

/** The text box, in at most `rows` lines, and the caret's place in them. */
export const drawBox = memo(boxOf, (look, rows) => [look.paint, look.columns, rows]);

function boxOf({ draft, caret: at }: ModeOf<"compose">, look: Look, rows: number) {
  const { paint } = look;
  const { lines, caret } = layOutBox({ text: draft.text, caret: at }, look.columns - FRAME);
  const height = Math.max(1, Math.min(rows - 2, Math.max(LEAST_BOX_LINES, lines.length)));
  const first = Math.max(0, Math.min(caret.y - (height >> 1), lines.length - height));
  const shown = Array.from({ length: height }, (_, y) => lines[first + y]?.text ?? "");
  if (draft.text === "" && !needsText(draft.target)) shown[0] = paint.faint("Say why, if you like");
  const foot = [
    isNote(draft.target) ? `${paint.faint("severity")} ${draft.severity}` : "",
    isNote(draft.target) ? `${paint.faint("kind")} ${draft.kind}` : "",
    lines.length > height ? paint.faint(`${caret.y + 1}/${lines.length}`) : "",
  ];
  const title = paint.strong(
    shortenPath(safeLine(targetTitle(draft.target)), look.columns - FRAME),
  );
  return {
    lines: frame(paint.caution, title, shown, foot.filter(Boolean).join("  "), look.columns),
    caret: { x: caret.x + FRAME / 2, y: caret.y - first + 1 },
  };
}
