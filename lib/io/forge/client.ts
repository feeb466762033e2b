import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, request } from "undici";
import * as z from "zod/mini";
import { plural } from "../../core/text/wording.ts";
import { isLoopback } from "../../formats/forge/address.ts";
import { examine } from "../../formats/text/validate.ts";
import { complaintIn, explain, type Failure, secondsToWait } from "./failure.ts";
import { ForgeError } from "./forge.ts";
import type { Endpoint, Token } from "./token.ts";

const TIMEOUT_MS = 60_000;
/** The unit of the pauses before something is tried again. */
const BEAT_MS = 1000;
const READ_ATTEMPTS = 3;
const MOST_WAITS = 5;
const MOST_REDIRECTS = 5;
const LONGEST_WAIT_SECONDS = 600;

/** How one forge's API differs from the others'. */
export interface Dialect {
  title: string;
  accept: string;
  /** The query that asks for the first page of a list, as large as may be. */
  firstPage: Record<string, string>;
  /** The least time between two writes. */
  paceMs: number;
  /** What a token needs in order to write. */
  rights: string;
}

export interface Answer {
  status: number;
  headers: Failure["headers"];
  text: string;
  /** Undefined if the text is not JSON. */
  data: unknown;
}

export interface Request {
  method: string;
  url: URL;
  fields?: object | undefined;
  writing: boolean;
  /** The status that an answer stands for, where a failure comes with 200. */
  statusOf?: (answer: Answer) => number;
}

interface ClientSettings {
  endpoint: Endpoint;
  token: Token;
  dialect: Dialect;
  dispatcher: Dispatcher;
  warn: (message: string) => void;
}

/**
 * Requests to one API, with its rate limits heeded. The token goes to that origin alone, and no write is
 * repeated that may have gone through. The forges' own client libraries promise neither.
 */
export class Client {
  readonly endpoint: Endpoint;
  readonly #settings: ClientSettings;
  /** On this machine there is no need to go slowly. */
  readonly #isLocal: boolean;
  #nextWrite = 0;

  constructor(settings: ClientSettings) {
    this.endpoint = settings.endpoint;
    this.#settings = settings;
    this.#isLocal = isLoopback(new URL(settings.endpoint.api));
  }

  /** @param route a method and a path, such as `GET /user` */
  async call<Schema extends z.ZodMiniType>(schema: Schema, route: string, fields?: object) {
    const [method = "", path = ""] = route.split(" ");
    const writing = method !== "GET";
    const { data } = await this.send({ method, url: this.#url(path), fields, writing });
    return this.parse(schema, data, writing);
  }

  async text(path: string): Promise<string> {
    return (await this.send({ method: "GET", url: this.#url(path), writing: false })).text;
  }

  async list<Item extends z.ZodMiniType>(
    item: Item,
    path: string,
    query: Record<string, string> = {},
  ) {
    const items: z.infer<Item>[] = [];
    let url: URL | null = this.#url(path);
    url.search = new URLSearchParams({ ...query, ...this.#settings.dialect.firstPage }).toString();
    for (let last = ""; url;) {
      const { data, headers, text } = await this.send({ method: "GET", url, writing: false });
      const page = this.parse(z.array(item), data, false);
      // Some lists ignore paging, and come whole each time.
      if (page.length > 0 && text === last) break;
      last = text;
      items.push(...page);
      const hasMore = page.length > 0 && items.length < Number(headers["x-total-count"]);
      url = nextPage(url, headers, hasMore);
    }
    return items;
  }

  /** Repeats what was turned away by a rate limit, and reads that failed. */
  async send(asked: Request): Promise<Answer> {
    const { endpoint, token, dialect, warn } = this.#settings;
    const { host } = endpoint;
    const { writing } = asked;
    for (let waits = 0, attempts = 1; ;) {
      if (writing && !this.#isLocal) await sleep(Math.max(0, this.#nextWrite - performance.now()));
      const outcome = await this.#follow(asked);
      if (writing) this.#nextWrite = performance.now() + dialect.paceMs;
      if (!("message" in outcome)) return outcome;
      const seconds = secondsToWait(outcome, waits, Date.now());
      if (seconds === null) {
        const error = explain(outcome, writing, { host, token, rights: dialect.rights });
        if (writing || error.kind !== "uncertain" || attempts === READ_ATTEMPTS) throw error;
        await this.pause(attempts++);
      } else if (seconds > LONGEST_WAIT_SECONDS || waits++ === MOST_WAITS) {
        const hint = `try again in ${plural(Math.ceil(seconds / 60) || 1, "minute")}`;
        throw new ForgeError("blocked", writing, `the rate limit of ${host} is used up`, hint);
      } else {
        warn(`waiting ${plural(seconds, "second")} for the rate limit of ${host}`);
        await sleep(seconds * 1000);
      }
    }
  }

  parse<Schema extends z.ZodMiniType>(schema: Schema, data: unknown, writing: boolean) {
    const result = examine(schema, data);
    if ("value" in result) return result.value;
    const [fault] = result.faults;
    throw this.#unexpected(writing, `${fault?.path} ${fault?.error.message}`.trim());
  }

  pause(beats: number): Promise<void> {
    return sleep(beats * (this.#isLocal ? BEAT_MS / 10 : BEAT_MS));
  }

  #url(path: string): URL {
    return new URL(this.endpoint.api + path);
  }

  /** Makes a request. A read follows redirects within the origin, as that of a renamed repository is. */
  async #follow({ url, ...asked }: Request): Promise<Answer | Failure> {
    const { origin } = new URL(this.endpoint.api);
    if (url.origin !== origin) throw this.#unexpected(false, "its next page is on another host");
    for (let redirects = 0; ; redirects++) {
      const answer = await this.#fetch({ ...asked, url }).catch((error: Error) => error);
      if (answer instanceof Error) return { status: null, headers: {}, message: reasonOf(answer) };
      const { headers } = answer;
      const status = answer.status < 300 ? (asked.statusOf?.(answer) ?? 200) : answer.status;
      if (status < 300) return answer;
      const moved =
        status < 400 && headers.location && URL.parse(String(headers.location), url.href);
      if (!moved) return { status, headers, message: complaintIn(answer.data) };
      if (asked.writing || moved.origin !== origin || redirects === MOST_REDIRECTS)
        return { status, headers, message: `it redirects to ${moved.origin}${moved.pathname}` };
      url = moved;
    }
  }

  async #fetch({ method, url, fields }: Request): Promise<Answer> {
    const { token, dialect, dispatcher } = this.#settings;
    const { statusCode, headers, body } = await request(url, {
      method,
      dispatcher,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      body: fields ? JSON.stringify(fields) : null,
      headers: {
        authorization: `Bearer ${token.secret}`,
        accept: dialect.accept,
        "user-agent": "git-review",
        ...(fields && { "content-type": "application/json" }),
      },
    });
    const text = await body.text();
    return { status: statusCode, headers, text, data: jsonIn(text) };
  }

  #unexpected(writing: boolean, reason: string): ForgeError {
    const { endpoint, dialect } = this.#settings;
    const message = `the answer of ${endpoint.host} is not that of ${dialect.title}'s API: ${reason}`;
    const hint = `check the remote, review.forge and review.forgeUrl; the API was sought at ${endpoint.api}`;
    return new ForgeError("uncertain", writing, message, hint);
  }
}

/** The address of a list's next page, by whichever header the server sends. A short page need not be the last. */
function nextPage(url: URL, headers: Answer["headers"], hasMore: boolean): URL | null {
  const numbered = (page: unknown) => {
    const next = new URL(url);
    next.searchParams.set("page", String(page));
    return next;
  };
  const named = headers["x-next-page"];
  if (named !== undefined) return named === "" ? null : numbered(named);
  if (hasMore) return numbered(Number(url.searchParams.get("page") ?? 1) + 1);
  const link = /<([^>]+)>;\s*rel="next"/.exec(String(headers.link))?.[1];
  return link === undefined ? null : URL.parse(link, url.href);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function reasonOf(error: Error): string {
  return error.message || (error as NodeJS.ErrnoException).code || error.name;
}
