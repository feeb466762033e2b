import { type ChangedFile, hunkAt, pathOn, type Side } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { foreignIds } from "../../core/import/match.ts";
import type { Author } from "../../core/review/event.ts";
import { defaultKind, joinSuggestion, splitSuggestion } from "../../core/review/suggestion.ts";
import { lastPlace, type NoteView } from "../../core/review/view.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import {
  fieldsFrom,
  type Losses,
  ORIGIN_FIELD,
  otherFields,
  type Outgoing,
  reportLostReasons,
} from "../export.ts";
import { parsePatch } from "../patch/parse.ts";
import { notedLines } from "../report/describe.ts";
import { formatAuthor } from "../text/author.ts";
import { visibleJson } from "../text/visible.ts";
import { Comment, Document, Reply } from "./document.ts";

const FORMAT = "leanreview";

export function writeLeanreview(
  { review, notes, origin, losses }: Outgoing,
  patch: string,
): string {
  if (patch === "") {
    throw new ReviewError(
      "invalid_input",
      "the change is empty, and a leanreview file needs a patch",
      {
        hint: phrase`export it as markdown, or name another base with ${action("start", option("base"))}`,
      },
    );
  }
  const { files } = parsePatch(patch);
  const bySide = (side: Side) => new Map(files.map((file) => [pathOn(side, file), file]));
  const filesOn = { old: bySide("old"), new: bySide("new") };
  const comments = [...foreignIds(notes, FORMAT)].flatMap(([note, id]) => {
    const place = lastPlace(note);
    if (!place?.start || !place.end) {
      losses.of(note, `left out % on ${place ? "a whole file" : "the whole review"}`);
      return [];
    }
    const { path, side, start, end } = place;
    reportLosses(note, losses);
    return {
      id,
      author: authorText(note.author),
      path,
      side: side === "old" ? "LEFT" : "RIGHT",
      start_line: start,
      end_line: end,
      body: bodyOf(note, side),
      state: stateOf(note, filesOn[side].get(path), losses),
      snippet: notedLines(note)?.lines.join("\n"),
      at: note.createdAt,
      replies:
        note.replies.length === 0
          ? undefined
          : note.replies.map((reply) => ({
              author: authorText(reply.author),
              body: reply.body,
              at: reply.createdAt,
              ...otherFields(fieldsFrom(FORMAT, reply), Reply.shape),
            })),
      ...otherFields(fieldsFrom(FORMAT, note), Comment.shape),
    };
  });
  const document = {
    // Without a title leanreview would put in the file's name, which would come back as a change.
    title: review.title || review.id,
    summary: review.summary || undefined,
    patch: patch.replace(/\n$/, "").split("\n"),
    comments,
    ...otherFields(fieldsFrom(FORMAT, review), Document.shape),
    [ORIGIN_FIELD]: origin,
  };
  // The marker must come first, and in an object a field named like a number would go before it.
  return `{\n  "leanreview_review": 1,${visibleJson(document, 2).slice(1)}\n`;
}

function authorText(author: Author): string {
  return author.name === author.email ? author.name : formatAuthor(author);
}

/** The text as it came, for as long as it still says what the note does. */
function bodyOf(note: NoteView, side: Side): string {
  const { body } = fieldsFrom(FORMAT, note);
  const joined = joinSuggestion(note);
  return typeof body === "string" &&
    joinSuggestion(splitSuggestion(body, { place: { side } })) === joined
    ? body
    : joined;
}

function stateOf(note: NoteView, file: ChangedFile | undefined, losses: Losses): string {
  if (note.status !== "open") return "dismissed";
  const { current, state } = note.anchor ?? {};
  if (!current?.start)
    return state === "ambiguous" || fieldsFrom(FORMAT, note).state === "stale"
      ? "stale"
      : "orphaned";
  if (file && hunkAt(file, current.side, current.start, current.start)) return "active";
  losses.of(note, "wrote % outside the diff as orphaned");
  return "orphaned";
}

function reportLosses(note: NoteView, losses: Losses): void {
  if (note.status === "resolved" || note.status === "accepted-risk")
    losses.of(note, `wrote % with the status ${note.status} as dismissed`);
  if (note.severity !== "note" || note.kind !== defaultKind(note.suggestion))
    losses.of(note, "left out the severity and kind of %");
  if (
    [note, ...note.replies].some(
      ({ provenance: { kind } }) => kind === "agent" || kind === "analyzer",
    )
  )
    losses.of(note, "left out the provenance of %");
  reportLostReasons(note, losses);
}
