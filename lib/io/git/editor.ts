import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { ReviewError } from "../../core/error.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { decodeExact, encodeExact } from "../../core/text/raw-bytes.ts";
import { programPath } from "../programs.ts";
import { tryGit } from "./process.ts";
import { type RepositoryLocation, withRepository } from "./repository.ts";

/**
 * Git's scissors line, below which text is dropped. A leading `#` cannot mark a comment here, as it is a
 * heading in Markdown.
 */
const SCISSORS = "# ------------------------ >8 ------------------------";

/** Lets the user write in git's editor. `guidance` is shown below the text, and is not part of it. */
export function editText(
  location: RepositoryLocation,
  initial: string,
  guidance: readonly string[],
): Promise<string> {
  return withRepository(location, async (repo) => {
    const chosen =
      repo.env.GIT_EDITOR ?? repo.config.get("core.editor") ?? repo.env.VISUAL ?? repo.env.EDITOR;
    const editor =
      chosen || isatty(0)
        ? (await tryGit(repo, ["var", "GIT_EDITOR"])).stdout.toString().trim()
        : "";
    if (editor === "")
      throw new ReviewError("usage", "no text was given, and there is no editor to ask in", {
        hint: phrase`pass ${option("body", "TEXT")} or ${option("bodyFile", "FILE")}`,
      });
    const below = ["Write above this line; everything from it on is dropped.", ...guidance].map(
      (line) => `# ${line}`.trimEnd(),
    );
    const file = keepText(repo.gitDir, [initial, SCISSORS, ...below, ""].join("\n"));
    const { status } = spawnSync(
      programPath("sh", repo.env),
      ["-c", `${editor} "$@"`, editor, file],
      {
        stdio: "inherit",
        env: repo.env,
      },
    );
    if (status !== 0)
      throw new ReviewError("cancelled", `the editor '${editor}' failed`, {
        hint: `anything that it saved is in ${file}`,
      });
    const [text = ""] = decodeExact(readFileSync(file)).replaceAll("\r\n", "\n").split(SCISSORS);
    rmSync(file);
    return text;
  });
}

/** Saves text in a file of its own, in the git directory or, if that refuses, with the temporary files. */
export function keepText(gitDir: string, text: string): string {
  const save = (file: string) => {
    writeFileSync(file, encodeExact(text));
    return file;
  };
  try {
    return save(join(gitDir, `REVIEW_EDITMSG.${process.pid}.md`));
  } catch {
    return save(join(mkdtempSync(join(tmpdir(), "git-review-")), "REVIEW_EDITMSG.md"));
  }
}
