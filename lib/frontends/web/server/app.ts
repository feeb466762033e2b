// The server's routes, and the checks that keep other pages and other users out.
import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { compress } from "hono/compress";
import { streamSSE } from "hono/streaming";
import * as z from "zod/mini";
import { checkArgument } from "../../../actions/arguments.ts";
import { asReviewError, ReviewError } from "../../../core/error.ts";
import type { LiveChange, LiveReview } from "../../../engine/live-review.ts";
import { packageFile } from "../../../io/package-files.ts";
import type { Access } from "./access.ts";
import { CALLS } from "./calls.ts";
import { HeldCode } from "./held-code.ts";
import { SentThreads } from "./sent-threads.ts";

const MOST_BODY_BYTES = 4 * 1024 * 1024;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

/** Every file that is served, by its route. No request names a file. */
const FILES: Record<string, [name: string, type: string]> = {
  "/": ["index.html", "text/html"],
  "/review/*": ["index.html", "text/html"],
  "/page.js": ["page.js", "text/javascript"],
  "/page.css": ["page.css", "text/css"],
};

export type Listeners = Set<(change: LiveChange) => void>;

function refuse(c: Context, status: 401 | 403 | 404 | 413 | 415, code: string, message: string) {
  return c.json({ error: { code, message } }, status);
}

async function bodyOf(c: Context): Promise<unknown> {
  return c.req.json<unknown>().catch(() => {
    throw new ReviewError("invalid_input", "the request is not JSON");
  });
}

export function createApp(live: LiveReview, access: Access, listeners: Listeners): Hono {
  const app = new Hono();
  const [held, sent] = [new HeldCode(), new SentThreads()];

  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const own = `http://${access.host}`;
    if (c.req.header("Host") !== access.host || (c.req.header("Origin") ?? own) !== own)
      return refuse(c, 403, "forbidden", `this server answers only its own page, at ${own}`);
    return next();
  });
  app.use("/api/*", async (c, next) =>
    access.admits(c.req.header("Authorization"))
      ? next()
      : refuse(c, 401, "unauthorized", "this browser has not been let in"),
  );
  app.post(
    "*",
    async (c, next) =>
      /^application\/json\s*(;|$)/i.test(c.req.header("Content-Type") ?? "")
        ? next()
        : refuse(c, 415, "invalid_input", "the request is not JSON"),
    bodyLimit({
      maxSize: MOST_BODY_BYTES,
      onError: (c) => refuse(c, 413, "limit_exceeded", "the request is too large"),
    }),
  );
  app.use(compress());

  for (const [route, [name, type]] of Object.entries(FILES)) {
    app.get(route, async (c) => {
      const text = await readFile(packageFile("dist", "web", name), "utf8");
      return c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` });
    });
  }

  app.post("/session", async (c) => {
    const { ticket } = checkArgument("request", z.object({ ticket: z.string() }), await bodyOf(c));
    const token = access.redeem(ticket);
    return token
      ? c.json({ result: token })
      : refuse(c, 401, "unauthorized", "the address is used");
  });
  app.post("/greeting", async (c) => {
    const { nonce } = checkArgument("request", z.object({ nonce: z.string() }), await bodyOf(c));
    return c.json({ result: access.proofs(nonce) });
  });

  app.get("/api/events", (c) =>
    streamSSE(c, async (stream) => {
      const tell = (data: string) => void stream.writeSSE({ data });
      listeners.add(tell);
      tell("ready");
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      listeners.delete(tell);
    }),
  );

  for (const [name, { input, run }] of Object.entries(CALLS)) {
    app.post(`/api/${name}`, async (c) => {
      const given = checkArgument("request", input, await bodyOf(c));
      const warned = new Set<string>();
      const options = { ...live.options, onWarning: (it: string) => warned.add(it) };
      try {
        const result: unknown = await run(given as never, { options, held, sent });
        return c.json({ result: result ?? null, warnings: [...warned] });
      } catch (failure) {
        return c.json({ error: asReviewError(failure), warnings: [...warned] }, 422);
      }
    });
  }

  app.notFound((c) => refuse(c, 404, "not_found", "there is nothing at this address"));
  app.onError((failure, c) => {
    const error = asReviewError(failure);
    return c.json({ error }, failure instanceof ReviewError ? 400 : 500);
  });
  return app;
}
