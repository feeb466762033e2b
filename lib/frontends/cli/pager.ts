import { spawn } from "node:child_process";
import { tryGit } from "../../io/git/process.ts";
import { gitContextOf } from "../../io/git/repository.ts";
import { programPath } from "../../io/programs.ts";

/** Shows text in git's pager. False if there is none, or it could not be started. */
export async function page(text: string): Promise<boolean> {
  const pager = (await tryGit(gitContextOf({}), ["var", "GIT_PAGER"])).stdout.toString().trim();
  if (pager === "" || pager === "cat") return false;
  const child = spawn(programPath("sh"), ["-c", pager], {
    stdio: ["pipe", "inherit", "inherit"],
    env: { LESS: "FRX", LV: "-c", ...process.env },
  });
  // Ctrl-C is the pager's to handle, and it may quit before it has read everything.
  process.on("SIGINT", () => {});
  child.stdin.on("error", () => {}).end(text);
  const notFound = 127;
  return new Promise((resolve) =>
    child.on("error", () => resolve(false)).on("close", (status) => resolve(status !== notFound)),
  );
}
