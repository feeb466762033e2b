import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { splitLines } from "../../core/changeset/content.ts";
import { ReviewError } from "../../core/error.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { decodeExact, encodeExact } from "../../core/text/raw-bytes.ts";
import { programPath } from "../programs.ts";
import { tryGit } from "./process.ts";
import { type Repository, type RepositoryLocation, withRepository } from "./repository.ts";
import { isWorkFile, readWorkFile } from "./work-files.ts";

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
    const editor = await editorOf(repo);
    if (editor === "")
      throw new ReviewError("usage", "no text was given, and there is no editor to ask in", {
        hint: phrase`pass ${option("body", "TEXT")} or ${option("bodyFile", "FILE")}`,
      });
    const below = ["Write above this line; everything from it on is dropped.", ...guidance].map(
      (line) => `# ${line}`.trimEnd(),
    );
    const file = keepText(repo.gitDir, [initial, SCISSORS, ...below, ""].join("\n"));
    if (!runEditor(repo, editor, [file]))
      throw new ReviewError("cancelled", `the editor '${editor}' failed`, {
        hint: `anything that it saved is in ${file}`,
      });
    const [text = ""] = decodeExact(readFileSync(file)).replaceAll("\r\n", "\n").split(SCISSORS);
    rmSync(file);
    return text;
  });
}

/** Opens a file of the work tree at a line, which is found again by its text if the file differs there. */
export function editFile(
  location: RepositoryLocation,
  { path, line, text }: { path: string; line: number; text: string },
): Promise<void> {
  return withRepository(location, async (repo) => {
    const isThere = repo.workTree !== null && isWorkFile(repo.cwd, path);
    const lines = isThere ? splitLines(decodeExact(readWorkFile(repo.cwd, path))) : [];
    const matches = lines.flatMap((it, at) => (it === text.replace(/\r$/, "") ? at + 1 : []));
    const [number, other] = matches.includes(line) ? [line] : matches;
    if (!number || other) {
      throw new ReviewError("location_not_found", `the work tree has no such line of ${path}`, {
        hint: "check out the code that is shown",
      });
    }
    const [editor, file] = [await editorOf(repo), join(repo.cwd, path)];
    const words = /\b(code|codium|cursor)\b/.test(editor)
      ? ["--goto", `${file}:${number}`]
      : /\b(subl|zed|hx)\b/.test(editor)
        ? [`${file}:${number}`]
        : [`+${number}`, file];
    if (editor === "" || !runEditor(repo, editor, words))
      throw new ReviewError("cancelled", `the editor '${editor}' failed`, {
        hint: "set core.editor",
      });
  });
}

/** Git's editor, as a command for the shell. Empty if none was chosen and there is no terminal. */
async function editorOf(repo: Repository): Promise<string> {
  const chosen =
    repo.env.GIT_EDITOR ?? repo.config.get("core.editor") ?? repo.env.VISUAL ?? repo.env.EDITOR;
  return chosen || isatty(0)
    ? (await tryGit(repo, ["var", "GIT_EDITOR"])).stdout.toString().trim()
    : "";
}

function runEditor({ env }: Repository, editor: string, words: string[]): boolean {
  const args = ["-c", `${editor} "$@"`, editor, ...words];
  return spawnSync(programPath("sh", env), args, { stdio: "inherit", env }).status === 0;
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
