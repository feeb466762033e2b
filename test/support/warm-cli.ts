// Runs a shell line's `git review` commands in one waiting Node, as starting a new one takes most of a test's time.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./needs.ts";

/** Shell that feeds a command, runs it beside another or changes its process. Such a line gets real processes. */
const NEEDS_A_PROCESS = /<|[^|]\|\s*git review|[^&>]&(?!&)|\b(umask|ulimit|PATH=|NODE_OPTIONS=)/;

/** Options that keep a Node small, as it copies its page tables for every git that it starts. */
export const LEAN = ["--max-semi-space-size=2"];

export class WarmCli {
  #folder;
  #started = false;

  constructor(folder) {
    this.#folder = folder;
  }

  /** The line, with a `git` function before it that hands `git review` over, where that makes no difference. */
  wrap(line) {
    if (process.env.REAL_PROCESSES || !line.includes("git review") || NEEDS_A_PROCESS.test(line))
      return line;
    this.#start();
    const folder = `'${this.#folder}'`;
    return `git() {
  [ "$1" = review ] || { command git "$@"; return; }
  { printf '%s\\0' "$PWD" "$#" "$@"; env -0; } >${folder}/command
  echo >${folder}/requests
  read -r review_reply <${folder}/replies
  eval "$review_reply"
}
${line}`;
  }

  #start() {
    if (this.#started) return;
    this.#started = true;
    mkdirSync(this.#folder);
    execFileSync("mkfifo", ["requests", "replies"], { cwd: this.#folder });
    // Held open for good, so that the waiting Node ends when this process does, however that is.
    openSync(join(this.#folder, "requests"), "r+");
    const node = [process.execPath, ...LEAN, join(PROJECT, "test/support/warm-cli-server.cjs")];
    // A crash fails the command that is waiting, and the next one gets a new Node.
    const script = `until "$@"; do echo 'echo Node crashed >&2; return 70' >replies || exit; done`;
    spawn("/bin/sh", ["-c", script, "sh", ...node, this.#folder], {
      cwd: this.#folder,
      env: {},
      stdio: "ignore",
    }).unref();
  }
}
