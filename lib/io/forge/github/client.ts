import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { composePaginateRest } from "@octokit/plugin-paginate-rest";
import * as z from "zod/mini";
import { plural } from "../../../core/text/wording.ts";
import { examine } from "../../../formats/text/validate.ts";
import { ForgeError } from "../forge.ts";
import type { Endpoint } from "./endpoint.ts";
import { complaintIn, explain, type Failure, secondsToWait } from "./failure.ts";
import type { Token } from "./token.ts";

const TIMEOUT_MS = 60_000;
/** GitHub asks for a second between writes. */
const PACE_MS = 1000;
const READ_ATTEMPTS = 3;
const MOST_WAITS = 5;
const LONGEST_WAIT_SECONDS = 600;

type Answer = Awaited<ReturnType<Octokit["request"]>>;

const GraphqlAnswer = z.object({
  errors: z.optional(z.array(z.object({ type: z.optional(z.string()) }))),
});

/**
 * Requests to one API, with its rate limits heeded. Octokit's own plugins for this would not do: one
 * repeats writes that went through, and the other heeds `retry-after` only beside certain words.
 */
export class Client {
  readonly #endpoint: Endpoint;
  readonly #token: Token;
  readonly #warn: (message: string) => void;
  readonly #octokit: Octokit;
  #nextWrite = 0;

  constructor(endpoint: Endpoint, token: Token, warn: (message: string) => void) {
    this.#endpoint = endpoint;
    this.#token = token;
    this.#warn = warn;
    this.#octokit = new Octokit({ baseUrl: endpoint.rest, userAgent: "git-review" });
    this.#octokit.hook.wrap("request", (request, options) => {
      // The address of a next page is the server's word, and the token goes to one origin only.
      if (new URL(options.url, endpoint.rest).origin !== new URL(endpoint.rest).origin)
        throw this.#unexpected(false, "its next page is on another host");
      options.headers.authorization = `Bearer ${token.secret}`;
      options.headers.accept = "application/vnd.github+json";
      const writing = options.method !== "GET" && !String(options.query).startsWith("query");
      return this.#persist(writing, async () => {
        options.request.signal = AbortSignal.timeout(TIMEOUT_MS);
        return graphqlChecked(await request(options));
      });
    });
  }

  /** @param route a method and a path, such as `GET /user` */
  async call<Schema extends z.ZodMiniType>(schema: Schema, route: string, fields: object = {}) {
    const { data } = await this.#octokit.request(route, { ...fields });
    return this.#parse(schema, data, !route.startsWith("GET"));
  }

  async list<Schema extends z.ZodMiniType>(item: Schema, path: string, query: object = {}) {
    const parameters = { ...query, per_page: 100 };
    const items = await composePaginateRest(this.#octokit, `GET ${path}`, parameters).catch(
      (error: unknown) => {
        throw error instanceof ForgeError ? error : this.#unexpected(false, "it is not a list");
      },
    );
    return this.#parse(z.array(item), items, false);
  }

  async graphql<Schema extends z.ZodMiniType>(schema: Schema, query: string, variables: object) {
    const answer = await this.#octokit.request(`POST ${this.#endpoint.graphql}`, {
      query,
      variables,
    });
    const { data } = (answer.data ?? {}) as { data?: unknown };
    return this.#parse(schema, data, !query.startsWith("query"));
  }

  pause(beats: number): Promise<void> {
    return sleep(beats * (this.#endpoint.loopback ? PACE_MS / 10 : PACE_MS));
  }

  /** Repeats what was turned away by a rate limit, and reads that failed. */
  async #persist(writing: boolean, send: () => Promise<Answer>): Promise<Answer> {
    const { host, loopback } = this.#endpoint;
    for (let waits = 0, attempts = 1; ;) {
      if (writing && !loopback) await sleep(Math.max(0, this.#nextWrite - performance.now()));
      let failure: Failure;
      try {
        return await send();
      } catch (error) {
        failure = failureOf(error);
      } finally {
        if (writing) this.#nextWrite = performance.now() + PACE_MS;
      }
      const seconds = secondsToWait(failure, waits, Date.now());
      if (seconds === null) {
        const error = explain(failure, writing, host, this.#token);
        if (writing || error.kind !== "uncertain" || attempts === READ_ATTEMPTS) throw error;
        await this.pause(attempts++);
      } else if (seconds > LONGEST_WAIT_SECONDS || waits++ === MOST_WAITS) {
        const hint = `try again in ${plural(Math.ceil(seconds / 60) || 1, "minute")}`;
        throw new ForgeError("blocked", writing, `the rate limit of ${host} is used up`, hint);
      } else {
        this.#warn(`waiting ${plural(seconds, "second")} for the rate limit of ${host}`);
        await sleep(seconds * 1000);
      }
    }
  }

  #parse<Schema extends z.ZodMiniType>(schema: Schema, data: unknown, writing: boolean) {
    const result = examine(schema, data);
    if ("value" in result) return result.value;
    const [fault] = result.faults;
    throw this.#unexpected(writing, `${fault?.path} ${fault?.error.message}`.trim());
  }

  #unexpected(writing: boolean, reason: string): ForgeError {
    const message = `the answer of ${this.#endpoint.host} is not that of GitHub's API: ${reason}`;
    return new ForgeError("uncertain", writing, message, "check the remote and GITHUB_API_URL");
  }
}

/** Throws for a failed GraphQL call, which comes with status 200. */
function graphqlChecked(answer: Answer): Answer {
  const [error] = GraphqlAnswer.safeParse(answer.data).data?.errors ?? [];
  if (!error) return answer;
  const isLimit = error.type === "RATE_LIMITED" || /rate limit/i.test(complaintIn(answer.data));
  const status = isLimit ? 429 : ({ FORBIDDEN: 403, NOT_FOUND: 404 }[error.type ?? ""] ?? 422);
  throw Object.assign(new Error(), { response: { ...answer, status } });
}

function failureOf(error: unknown): Failure {
  const { message, response } = error as Error & { response?: Answer };
  if (!response) return { status: null, headers: {}, message };
  return {
    status: response.status,
    headers: response.headers,
    message: complaintIn(response.data),
  };
}
