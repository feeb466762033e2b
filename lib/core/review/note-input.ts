import * as z from "zod/mini";
import { LineNumber } from "../anchor/anchor.ts";
import { Side } from "../changeset/changeset.ts";
import { ReviewError } from "../error.ts";
import { checkLimit } from "../limits.ts";
import { RepositoryPath } from "../path.ts";
import { option, phrase } from "../text/phrase.ts";
import { Kind, Severity } from "./event.ts";
import { usualFields } from "./lenient-input.ts";

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.nullish(schema).check(z.describe(description));

export const LocationInput = z.strictObject({
  path: described(RepositoryPath, "Relative to the repository's root. Omit for the whole review."),
  side: described(Side, "Whose lines: the change's (new, the default) or the base's (old)."),
  start: described(LineNumber, "First line, from 1. Omit for the whole file."),
  end: described(LineNumber, "Last line, inclusive. Defaults to start."),
  quote: described(z.string(), "Text of the lines. If the diff has it twice, give start too."),
});
export type LocationInput = z.infer<typeof LocationInput>;

export const NoteInput = z.strictObject({
  ...LocationInput.shape,
  body: z.string().check(z.describe("The note's text, in Markdown.")),
  severity: described(Severity, "Defaults to note."),
  kind: described(Kind, "Defaults to comment, or to suggestion if there is one."),
  suggestion: described(z.string(), "Lines to replace the noted ones. Empty to delete them."),
  key: described(z.string().check(z.minLength(1)), "Adding the same key again changes nothing."),
});
export type NoteInput = z.infer<typeof NoteInput>;

export const Batch = z.strictObject({
  revision: z.optional(z.int().check(z.minimum(0))),
  fingerprint: z.optional(z.string()),
  notes: z.array(NoteInput),
});
export type Batch = z.infer<typeof Batch>;

/** The schema of a note or a location, taking other spellings too. Its JSON Schema shows only the usual ones. */
export function lenient<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.pipe(z.transform(usualFields), schema as z.ZodMiniType<z.infer<Schema>>);
}

export function checkTextSize(text: string, subject: string): void {
  checkLimit("bodyBytes", Buffer.byteLength(text), subject, "shorten it");
}

export function checkBody(body: string): void {
  checkTextSize(body, "the text");
  if (body.trim() === "") {
    throw new ReviewError("invalid_input", "the text is empty", {
      hint: phrase`say something with ${option("body", "TEXT")} or ${option("bodyFile", "FILE")}`,
    });
  }
}

export function checkSuggestion(
  suggestion: string,
  place: Pick<LocationInput, "side" | "start"> | null,
): void {
  checkTextSize(suggestion, "the suggestion");
  if (!place?.start) {
    throw new ReviewError("invalid_input", "a suggestion needs lines to replace", {
      hint: "put the note on PATH:LINE or PATH:START-END",
    });
  }
  if (place.side === "old") {
    throw new ReviewError("invalid_input", "a suggestion cannot replace lines of the old side", {
      hint: "put the note on the new side's lines, or leave the suggestion out",
    });
  }
}
