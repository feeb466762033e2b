import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute } from "node:path";
import { findProgram, isExecutable } from "../../../io/programs.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32 url.dll,FileProtocolHandler"],
};

/**
 * Opens an address with the first program in `BROWSER` that exists, else with the system's own.
 * @param onFailure hears if there is none, or it fails
 */
export function openBrowser(url: string, env: NodeJS.ProcessEnv, onFailure: () => void): void {
  // Without a display, xdg-open would start a text browser.
  const hasDisplay = env.DISPLAY || env.WAYLAND_DISPLAY;
  const system = OPENERS[process.platform] ?? ["wslview", ...(hasDisplay ? ["xdg-open"] : [])];
  for (const line of [...(env.BROWSER?.split(delimiter) ?? []), ...system]) {
    const [name = "", ...words] = isExecutable(line) ? [line] : line.split(" ");
    const program = isAbsolute(name) ? isExecutable(name) && name : findProgram(name, env);
    if (!program) continue;
    const args = words.includes("%s")
      ? words.map((it) => (it === "%s" ? url : it))
      : [...words, url];
    // Detached, so that stopping the server does not close a browser that it started.
    spawn(program, args, { env, cwd: homedir(), stdio: "ignore", detached: true })
      .on("error", onFailure)
      .on("exit", (status) => status && onFailure())
      .unref();
    return;
  }
  onFailure();
}
