import type { Anchor, Place } from "../../../../core/anchor/anchor.ts";
import { splitLines } from "../../../../core/changeset/content.ts";
import { ReviewError } from "../../../../core/error.ts";
import { checkSuggestion } from "../../../../core/review/note-input.ts";
import { asSuggestion } from "../../../../core/review/suggestion.ts";
import { placeName } from "../../../../core/text/wording.ts";
import { editText, keepText } from "../../../../io/git/editor.ts";
import { withRepository } from "../../../../io/git/repository.ts";
import { safeLine } from "../../../terminal/text.ts";

type NotedLines = Place & Pick<Anchor, "text">;

/** Lets the user rewrite the noted lines in git's editor. What they wrote outlives a `use` that fails. */
export async function withEditedSuggestion<Result>(
  anchor: NotedLines | null,
  earlier: string | null,
  use: (suggestion: string) => Promise<Result>,
): Promise<Result> {
  checkSuggestion("", anchor);
  const { text, ...place } = anchor as NotedLines;
  const noted = (text ?? "").split("\n");
  const edited = await editText({}, (earlier === null ? noted : splitLines(earlier)).join("\n"), [
    safeLine(`These lines will replace ${placeName(place)}. Leave none to suggest removing them.`),
  ]);
  const suggestion = asSuggestion(splitLines(edited));
  if (suggestion === asSuggestion(noted)) {
    throw new ReviewError("invalid_input", "the lines are as they were, so nothing is suggested", {
      hint: "change them in the editor, or pass --suggest TEXT",
    });
  }
  return use(suggestion).catch(async (error: unknown) => {
    if (!(error instanceof ReviewError)) throw error;
    const file = await withRepository({}, ({ gitDir }) =>
      Promise.resolve(keepText(gitDir, edited)),
    );
    throw error.alsoHint(`your lines are kept in ${file}`);
  });
}
