import { warn } from "../../../engine/options.ts";
import { openBrowser } from "./open-browser.ts";
import { serveWeb, type WebOptions } from "./serve.ts";

const ENDING_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

/** Serves until a signal ends it, which is how it is meant to end. */
export async function runWeb(
  options: WebOptions,
  opens: boolean,
  announce: (url: string, isFirst: boolean) => void,
): Promise<void> {
  const server = await serveWeb({ ...options, onAddress: (url) => announce(url, false) });
  const ended = new Promise((resolve) => ENDING_SIGNALS.forEach((it) => process.once(it, resolve)));
  announce(server.url, true);
  if (opens) {
    openBrowser(server.newAddress(), process.env, () =>
      warn(options, "no browser could be opened; open the address yourself, or set BROWSER"),
    );
  }
  await ended;
  await server.close();
}
