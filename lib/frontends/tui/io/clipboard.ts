import { spawn } from "node:child_process";
import { programPath } from "../../../io/programs.ts";
import type { Terminal } from "./terminal.ts";

/**
 * Copies by asking the terminal, which works over SSH. Some terminals refuse, and so does tmux as it
 * comes, so the text also goes to whichever clipboard program belongs here.
 */
export async function copyText(terminal: Terminal, text: string): Promise<void> {
  terminal.send(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  await Promise.all(programs(process.env).map((command) => feed(command, text)));
}

function programs({ TMUX, SSH_CONNECTION, WAYLAND_DISPLAY, DISPLAY }: NodeJS.ProcessEnv): string[] {
  const desktop =
    process.platform === "darwin"
      ? "pbcopy"
      : (WAYLAND_DISPLAY && "wl-copy") || (DISPLAY && "xclip -selection clipboard");
  return [TMUX && "tmux load-buffer -w -", !SSH_CONNECTION && desktop].flatMap((it) => it || []);
}

/** Gives the text to a clipboard program. A failure costs nothing, as the terminal was asked too. */
function feed(command: string, text: string): Promise<void> {
  const [program = "", ...args] = command.split(" ");
  return new Promise((resolve) => {
    const child = spawn(programPath(program), args, {
      stdio: ["pipe", "ignore", "ignore"],
      timeout: 2000,
    });
    child.on("error", () => resolve()).on("exit", () => resolve());
    child.stdin.on("error", () => {}).end(text);
  });
}
