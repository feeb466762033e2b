import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { ReviewError } from "../../core/error.ts";
import { programPath } from "../programs.ts";

export interface GitContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface RunOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Hears standard error as it arrives, for git's own progress. */
  onStderr?: ((text: string) => void) | undefined;
}

export interface Outcome {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export function startGit(
  context: GitContext,
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): ChildProcessWithoutNullStreams {
  return spawnGit(context, args, env, "pipe") as ChildProcessWithoutNullStreams;
}

function spawnGit(
  context: GitContext,
  args: readonly string[],
  env: NodeJS.ProcessEnv | undefined,
  stdin: "pipe" | "ignore",
): ChildProcess {
  const child = spawn(programPath("git", context.env), args, {
    argv0: "git",
    cwd: context.cwd,
    env: { ...context.env, ...env },
    stdio: [stdin, "pipe", "pipe"],
    windowsHide: true,
  });
  // A git that stops reading has failed, and its exit status says why.
  child.stdin?.on("error", () => {});
  return child;
}

/** Runs git to its end, whatever its exit status. */
export function tryGit(
  context: GitContext,
  args: readonly string[],
  { input, env, onStderr }: RunOptions = {},
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(context, args, env, input === undefined ? "ignore" : "pipe");
    const stdout: Buffer[] = [];
    let stderr = "";
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr += chunk.toString();
      onStderr?.(chunk.toString());
    });
    child.on("error", (cause) => reject(cannotRun(context, cause)));
    child.on("close", (status) =>
      resolve({ status: status ?? 128, stdout: Buffer.concat(stdout), stderr }),
    );
    child.stdin?.end(input);
  });
}

export async function runGit(
  context: GitContext,
  args: readonly string[],
  options?: RunOptions,
): Promise<Buffer> {
  const outcome = await tryGit(context, args, options);
  if (outcome.status !== 0) throw gitFailed(args, outcome.stderr);
  return outcome.stdout;
}

/** Git's output without its last line feed. */
export async function gitText(
  context: GitContext,
  args: readonly string[],
  options?: RunOptions,
): Promise<string> {
  return (await runGit(context, args, options)).toString().replace(/\n$/, "");
}

/** Git's output, or null where git answers "no" with exit status 1. */
export async function askGit(
  context: GitContext,
  args: readonly string[],
  options?: RunOptions,
): Promise<string | null> {
  const { status, stdout, stderr } = await tryGit(context, args, options);
  if (status > 1) throw gitFailed(args, stderr);
  return status === 0 ? stdout.toString().replace(/\n$/, "") : null;
}

/** The arguments that set `KEY=VALUE` for one run of git. */
export function settings(...pairs: string[]): string[] {
  return pairs.flatMap((pair) => ["-c", pair]);
}

/** The items of output that ends each with `terminator`. */
export function records(output: Buffer | string, terminator = "\0"): string[] {
  return output.toString().split(terminator).filter(Boolean);
}

/** The line of git's standard error that says what went wrong. */
export function complaint(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const line = lines.find((it) => /^(fatal|error): /.test(it)) ?? lines.at(-1) ?? "no reason given";
  return line.replace(/^(fatal|error): /, "").replace(/(\w+:\/\/)[^/@\s]+@/g, "$1");
}

export function cannotSave(reason: string, cause?: unknown): ReviewError {
  return new ReviewError("write_failed", `the review could not be saved: ${reason}`, {
    hint: "check that the repository is writable and the disk is not full",
    cause,
  });
}

export function gitFailed(args: readonly string[], stderr: string): ReviewError {
  if (/insufficient permission|No space left|Read-only file system|quota exceeded/.test(stderr))
    return cannotSave(complaint(stderr));
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  return new ReviewError("git_failed", `git ${command} failed: ${complaint(stderr)}`, {
    hint: "`git status` and `git fsck` show whether the repository itself is sound",
  });
}

export function cannotRun({ cwd }: GitContext, cause: Error): ReviewError {
  return new ReviewError(
    "git_failed",
    `git could not be run in ${cwd}: ${cause.message.replace(/^spawn .*git\b/, "spawn git")}`,
    {
      hint: "check that the directory exists and that git is on PATH",
      cause,
    },
  );
}
