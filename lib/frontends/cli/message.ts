import { ReviewError } from "../../core/error.ts";
import type { Args } from "./command.ts";
import type { TEXT } from "./options.ts";

type TextArgs = Args<typeof TEXT>;

/** What the editor opens with. Working it out also checks the note or place before anyone types. */
export type Template = () => Promise<{ initial?: string; guidance: string[] }>;

/** Gives `use` the text of `-m` or `-F`, or undefined if there is neither. */
export async function withGivenText<Result>(
  { message, file }: TextArgs,
  use: (text: string | undefined) => Promise<Result>,
): Promise<Result> {
  if (file === undefined) return use(message?.join("\n\n"));
  if (message)
    throw new ReviewError("usage", "-m and -F exclude each other", {
      hint: "give the text one way",
    });
  const { readText } = await import("./input.ts");
  const text = tidy(await readText(file, "bodyBytes"));
  return file === "-" ? keptOnFailure(text, use) : use(text);
}

/** As `withGivenText`, but asks in git's editor if no text was given. */
export function withText<Result>(
  args: TextArgs,
  template: Template,
  use: (text: string) => Promise<Result>,
): Promise<Result> {
  return withGivenText(args, async (given) => {
    if (given !== undefined) return use(given);
    const [{ editText }, { initial = "", guidance }] = await Promise.all([
      import("../../io/git/editor.ts"),
      template(),
    ]);
    return keptOnFailure(tidy(await editText({}, initial, guidance)), use);
  });
}

function tidy(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** Runs `use`, and if it fails saves the text in a file, as it exists nowhere else. */
async function keptOnFailure<Result>(
  text: string,
  use: (text: string) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(text);
  } catch (error) {
    if (text === "" || !(error instanceof ReviewError)) throw error;
    const [{ keepText }, { withRepository }] = await Promise.all([
      import("../../io/git/editor.ts"),
      import("../../io/git/repository.ts"),
    ]);
    const file = await withRepository({}, ({ gitDir }) =>
      Promise.resolve(keepText(gitDir, `${text}\n`)),
    ).catch(() => null);
    const kept =
      file === null
        ? `your text could not be saved; it was: ${text}`
        : `your text is kept: pass -F ${file}`;
    throw error.alsoHint(kept);
  }
}
