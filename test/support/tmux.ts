import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = 90_000;
export const PROMPT = "ready>";
let started = 0;

/** A real terminal with a shell in a sandbox, on a tmux server of its own. */
class Tmux {
  #repo;
  #socket;

  constructor(repo, { columns = 120, rows = 30, settings = "" } = {}) {
    this.#repo = repo;
    this.#socket = join(repo.env.HOME, `tmux-${++started}`);
    const config = `${this.#socket}.conf`;
    repo
      .at("..")
      .write(`tmux-${started}.conf`, `set -g status off\nset -s escape-time 0\n${settings}\n`);
    const size = ["-x", `${columns}`, "-y", `${rows}`];
    const shell = `exec env PS1='${PROMPT} ' sh -i`;
    this.run("-f", config, "new-session", "-d", ...size, "-c", repo.cwd, shell);
  }

  run(...args) {
    return execFileSync("tmux", ["-u", "-S", this.#socket, ...args], {
      ...this.#repo.options,
      encoding: "utf8",
    });
  }

  /** By tmux's names: `j`, `Enter`, `C-s`. */
  press(...keys) {
    this.run("send-keys", ...keys);
  }

  type(text) {
    this.run("send-keys", "-l", "--", text);
  }

  paste(text) {
    this.run("set-buffer", "--", text, ";", "paste-buffer", "-p", "-d");
  }

  screen(...flags) {
    return this.run("capture-pane", "-p", ...flags);
  }

  /** One of tmux's formats, such as `#{alternate_on}`. */
  ask(format) {
    return this.run("display-message", "-p", format).trim();
  }

  /** Waits until the screen has this text or passes this test, and gives the screen. */
  async sees(wanted, ...flags) {
    const passes = (screen) =>
      typeof wanted === "string"
        ? screen.includes(wanted)
        : (wanted.test?.(screen) ?? wanted(screen));
    for (const deadline = Date.now() + PATIENCE_MS; ; await pause(25)) {
      const screen = this.screen(...flags);
      if (passes(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`The screen never showed ${wanted}:\n${screen}`);
    }
  }

  /** Types a command line once the shell is ready for it. */
  async enter(line) {
    await this.sees(new RegExp(`${PROMPT}\\s*$`));
    this.type(line);
    this.press("Enter");
  }

  close() {
    this.run("kill-server");
  }
}

export async function withTmux(repo, options, use) {
  const tmux = new Tmux(repo, options);
  try {
    return await use(tmux);
  } finally {
    tmux.close();
  }
}
