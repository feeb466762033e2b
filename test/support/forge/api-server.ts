// An API on loopback that records what it is asked, and fails on demand.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export class Refusal extends Error {
  status;
  data;

  constructor(status, message, errors?) {
    super(JSON.stringify(message));
    this.status = status;
    this.data = { message, errors };
  }
}

/** Starts a server that does not keep the process alive, and gives its port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  server.on("connection", (socket) => socket.unref());
  return server.address().port;
}

/** A subclass has `answer(request, url)`. The token `token-of-NAME` logs in as NAME. */
export class ApiServer {
  url;
  requests = [];
  #faults = [];

  async start() {
    this.url = `http://127.0.0.1:${await listen(createServer(this.handler))}`;
    return this;
  }

  get handler() {
    return (request, response) => void this.#serve(request, response);
  }

  get writes() {
    return this.requests.filter(
      ({ line, body }) => !line.startsWith("GET") && !body?.query?.startsWith("query"),
    );
  }

  /**
   * Spoils the next `times` requests that match, after letting `skip` of them pass. `saved` lets each take
   * effect first, and `late` only when the same is asked again. A status of 0 drops the connection.
   */
  fail(pattern, fault) {
    this.#faults.push({ pattern, times: 1, skip: 0, headers: {}, ...fault });
  }

  mend() {
    this.#faults = [];
  }

  async #serve(incoming, response) {
    const url = new URL(incoming.url, this.url);
    const sent = await text(incoming);
    const request = {
      line: `${incoming.method} ${url.pathname}`,
      query: Object.fromEntries(url.searchParams),
      body: sent === "" ? undefined : JSON.parse(sent),
      login: /^Bearer token-of-(.+)$/.exec(incoming.headers.authorization)?.[1],
      at: performance.now(),
    };
    this.requests.push(request);
    const answer = async () => {
      try {
        return await this.answer(request, url);
      } catch (error) {
        if (error instanceof Refusal) return error;
        throw error;
      }
    };
    const overdue = this.#faults.find((it) => it.held === sent);
    if (overdue) await ((overdue.held = undefined), answer());
    const fault = this.#faults.find(
      (it) => it.pattern.test(request.line) && it.skip-- <= 0 && it.times-- > 0,
    );
    if (fault?.late) fault.held = sent;
    const real = !fault || fault.saved ? await answer() : undefined;
    await fault?.meanwhile?.();
    const { status, headers, data, raw } = fault ?? real;
    if (status === 0) return incoming.socket.destroy();
    response.writeHead(status, { "content-type": "application/json", ...headers });
    return response.end(raw ?? JSON.stringify(data ?? { message: "Failed" }));
  }
}
