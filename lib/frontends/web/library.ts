import type { WebOptions, WebServer } from "./server/serve.ts";

export type { WebOptions, WebServer };

/** Serves the page on 127.0.0.1 until it is closed. The server's code is loaded only then. */
export async function serveWeb(options: WebOptions = {}): Promise<WebServer> {
  const server = await import("./server/serve.ts");
  return server.serveWeb(options);
}
