import type { Author } from "../../core/review/event.ts";
import { runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

export const NOTES_REF = "refs/notes/reviews";

/** Adds lines to a commit's git note, after whatever it holds. */
export async function appendNote(
  repo: Repository,
  commit: string,
  lines: readonly string[],
  { name, email }: Author,
): Promise<void> {
  await runGit(repo, ["notes", `--ref=${NOTES_REF}`, "append", "-F", "-", commit], {
    input: `${lines.join("\n")}\n`,
    env: {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    },
  });
}
