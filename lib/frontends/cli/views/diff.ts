import type { DiffFile, ReviewDiff } from "../../../actions/diff.ts";
import type { Place } from "../../../core/anchor/anchor.ts";
import type { Side } from "../../../core/changeset/changeset.ts";
import { groupBy } from "../../../core/collections.ts";
import { isPending } from "../../../core/review/status.ts";
import { lastPlace, type NoteView } from "../../../core/review/view.ts";
import { plural } from "../../../core/text/wording.ts";
import type { Highlighter } from "../../../formats/text/highlight.ts";
import { fileFacts } from "../../../formats/text/file-facts.ts";
import { drawHunkHeading, fileName } from "../../terminal/diff-heading.ts";
import { drawDiffLine } from "../../terminal/diff-line.ts";
import { digitsFor, lineStyles } from "../../terminal/diff-style.ts";
import { drawEarlierText, drawNotedCode } from "../../terminal/excerpt.ts";
import type { Look } from "../../terminal/look.ts";
import {
  drawConversation,
  drawFolded,
  drawHeading,
  indent,
  narrowed,
} from "../../terminal/thread.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import { drawCommitHeading } from "./commits.ts";
import { describeDiff, markLabel } from "./diff-stat.ts";
import { drawReviewHeading } from "./review.ts";
import { drawRule } from "./rule.ts";

export interface Syntax {
  highlight: Highlighter;
  /** The new side's whole files, where they are at hand. */
  texts: ReadonlyMap<string, string[]>;
}

/** The changeset, with each thread under its lines. One that has none there comes with its own code. */
export function drawDiff(look: Look, diff: ReviewDiff, syntax: Syntax): string[] {
  const { review, notes, verdicts, since, commit, message } = diff;
  const files = message ? [message, ...diff.files] : diff.files;
  const owners = new Map<string, DiffFile>([
    ...files.map((file) => [`old ${file.oldPath}`, file] as const),
    ...files.map((file) => [`new ${file.path}`, file] as const),
  ]);
  const byFile = groupBy(notes, (note) => {
    const place = lastPlace(note);
    return place ? (owners.get(`${place.side} ${place.path}`) ?? "elsewhere") : "review";
  });
  const section = (title: string, threads: NoteView[] = []) =>
    threads.length === 0
      ? []
      : ["", drawRule(look, look.paint.strong(title)), ...drawApart(look, threads)];
  const apart =
    since === null ? [] : [byFile.get("review") ?? [], byFile.get("elsewhere") ?? []].flat();
  const hidden = apart.filter(isPending).length;
  return [
    ...(review ? drawReviewHeading(look, review) : []),
    ...(commit ? [drawCommitHeading(look, commit)] : []),
    describeDiff(diff),
    ...verdicts.map((verdict) => drawVerdict(look, verdict)),
    ...(since === null
      ? section(commit ? "Whole commit" : "Whole review", byFile.get("review"))
      : []),
    ...files.flatMap((file) => drawFile(look, diff, file, byFile.get(file) ?? [], syntax)),
    ...(since === null ? section("On other files", byFile.get("elsewhere")) : []),
    ...(hidden > 0
      ? ["", look.paint.faint(`${plural(hidden, "open note")} elsewhere (git review show)`)]
      : []),
  ];
}

function drawFile(
  look: Look,
  diff: ReviewDiff,
  file: DiffFile,
  notes: NoteView[],
  syntax: Syntax,
): string[] {
  const { paint } = look;
  const facts = [
    ...fileFacts(file),
    file.conflict ? paint.caution("conflict resolved") : "",
    diff.lacking.includes(file.path) ? paint.caution("earlier text unknown") : "",
    markLabel(look, diff, file),
  ].filter(Boolean);
  const title = [paint.strong(fileName(look, file)), facts.join(", ")].filter(Boolean).join("  ");
  const styleOf = lineStyles(file, syntax.highlight, syntax.texts.get(file.path));
  // Between versions the old side is not the base, so the base's line numbers mean nothing there.
  const sides: Side[] = diff.since === null ? ["old", "new"] : ["new"];
  const places = new Map(
    notes.flatMap((note) => (note.anchor?.current ? [[note, note.anchor.current]] : [])),
  );
  const endingAt = groupBy(
    places.keys(),
    (note) => `${places.get(note)?.side} ${places.get(note)?.end}`,
  );
  const noted = notedLines(notes.filter(isPending).flatMap((note) => places.get(note) ?? []));
  const margin = " ".repeat(2 * digitsFor(file) + 2);
  const drawn = new Set<NoteView>();
  const body = file.hunks.flatMap((hunk) => [
    ...(file === diff.message ? [] : [drawHunkHeading(look, hunk)]),
    ...hunk.lines.flatMap((line, at) => {
      const keys = sides.flatMap((side) => (line[side] === null ? [] : `${side} ${line[side]}`));
      const threads = keys.flatMap((key) => endingAt.get(key) ?? []);
      for (const note of threads) drawn.add(note);
      return [
        drawDiffLine(look, line, {
          ...styleOf(hunk, at),
          noted: keys.some((key) => noted.has(key)),
        }),
        ...(line.noNewline ? [paint.faint(`${margin}\\ No newline at end of file`)] : []),
        ...threads.flatMap((note) => drawInPlace(look, note, margin)),
      ];
    }),
  ]);
  const isOnFile = (note: NoteView) => places.get(note)?.start === null;
  return [
    "",
    drawRule(look, title),
    ...notes.filter(isOnFile).flatMap((note) => drawInPlace(look, note, "")),
    ...body,
    ...drawApart(
      look,
      notes.filter((note) => !isOnFile(note) && !drawn.has(note)),
    ),
  ];
}

function notedLines(places: Place[]): Set<string> {
  const lines = new Set<string>();
  for (const { side, start, end } of places)
    for (let line = start ?? 1; line <= (end ?? 0); line++) lines.add(`${side} ${line}`);
  return lines;
}

function drawInPlace(look: Look, note: NoteView, margin: string): string[] {
  const inner = narrowed(look, margin.length + 2);
  const { faint, caution } = look.paint;
  if (!isPending(note)) return [`${margin}${faint("╶")} ${drawFolded(inner, note)}`];
  const earlier = note.anchor?.edited ? drawEarlierText(inner, note.anchor.origin) : [];
  return [
    `${margin}${caution("╭")} ${drawHeading(inner, note)}`,
    ...[...earlier, ...drawConversation(inner, note)].map((line) =>
      `${margin}${caution("│")} ${line}`.trimEnd(),
    ),
    margin + caution("╰"),
  ];
}

function drawApart(look: Look, notes: NoteView[]): string[] {
  const inner = narrowed(look, 2);
  return notes.flatMap((note) => {
    if (!isPending(note)) return ["", drawFolded(look, note)];
    const code = note.anchor ? drawNotedCode(inner, note.anchor) : [];
    return ["", drawHeading(look, note), ...indent([...code, ...drawConversation(inner, note)])];
  });
}
