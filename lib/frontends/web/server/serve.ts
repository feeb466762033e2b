import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import * as z from "zod/mini";
import { Callback, checkOptions, Flag, READER_OPTIONS } from "../../../actions/arguments.ts";
import { openLiveReview } from "../../../actions/live.ts";
import { startingReview } from "../../../actions/web.ts";
import { ReviewError } from "../../../core/error.ts";
import { option, phrase } from "../../../core/text/phrase.ts";
import { type ReaderOptions, warn } from "../../../engine/options.ts";
import { withRepository } from "../../../io/git/repository.ts";
import { readWebSessions } from "../../../io/local/web-sessions.ts";
import { reviewPath } from "../protocol.ts";
import { Access } from "./access.ts";
import { createApp, type Listeners } from "./app.ts";

export interface WebOptions extends ReaderOptions {
  /** Signs what the page writes. Defaults to `review.sign`. */
  sign?: boolean | undefined;
  /** 0 takes any that is free. Defaults to the last one, if it is free, so that open pages go on. */
  port?: number | undefined;
  /** Hears a new address whenever `url`, or the last that it heard, has been used. */
  onAddress?: ((url: string) => void) | undefined;
}

export interface WebServer {
  /** The address to open. It lets in one browser, once. */
  url: string;
  /** Another such address. */
  newAddress(): string;
  close(): Promise<void>;
}

const Port = z.int().check(z.minimum(0), z.maximum(65_535));

/** Serves the page on 127.0.0.1 until it is closed. */
export async function serveWeb(options: WebOptions = {}): Promise<WebServer> {
  const { port, onAddress, review, ...common } = checkOptions(
    { ...READER_OPTIONS, sign: Flag, port: Port, onAddress: Callback },
    options,
  );
  const live = await openLiveReview(common);
  const server = createServer();
  const close = async () => {
    live.close();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  try {
    const listeners: Listeners = new Set();
    const [repo, start] = await Promise.all([
      withRepository(live.options, ({ gitDir, config }) => Promise.resolve({ gitDir, config })),
      startingReview({ ...live.options, review }).catch((error: unknown) => {
        if (review !== undefined || !(error instanceof ReviewError)) throw error;
        warn(options, phrase`opening on the inbox: ${error.sentences.message}`);
        return null;
      }),
      live.watch((change) => listeners.forEach((tell) => tell(change))),
    ]);
    if (port !== undefined) await listen(server, port);
    else await listen(server, readWebSessions(repo)?.port ?? 0).catch(() => listen(server, 0));

    const access = new Access(repo, (server.address() as AddressInfo).port);
    const { fetch } = createApp(live, access, listeners);
    const answer = getRequestListener(fetch, { overrideGlobalObjects: false });
    server.on("request", (request, response) => void answer(request, response));

    const page = `http://${access.host}${start === null ? "/" : reviewPath(start)}`;
    const address = (onUsed?: () => void) => `${page}#ticket=${access.newTicket(onUsed)}`;
    const announced = (): string => address(() => onAddress?.(announced()));
    return { url: announced(), newAddress: () => address(), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const why = code === "EADDRINUSE" ? "is in use" : `cannot be used: ${message}`;
    throw new ReviewError("invalid_input", `port ${port} ${why}`, {
      hint: phrase`name another with ${option("port")}, or leave it out`,
      cause,
    });
  }
}
