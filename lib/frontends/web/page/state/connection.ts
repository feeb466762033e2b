// The page's side of the API: the token, the calls, and the stream of changes.
import type * as z from "zod/mini";
import type { LiveChange } from "../../../../engine/live-review.ts";
import { type Answer, type Failure, greeting } from "../../protocol.ts";
import type { Calls } from "../../server/calls.ts";
import { tell } from "./notices.ts";
import { redraw } from "./redraw.ts";
import { recall, remember } from "./storage.ts";

export type Input<Name extends keyof Calls> = z.infer<Calls[Name]["input"]>;
export type Output<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]["run"]>>;

const RETRY_MS = 1000;

/** `refused`: a server answers, but does not know this browser. */
export const connection: { status: "online" | "offline" | "refused" } = { status: "online" };

// A tab keeps its own token, as another repository may be served on this port later.
let token = (recall("token", "sessionStorage") ?? recall("token") ?? "") as string;

class CallFailed extends Error implements Failure {
  readonly code: string;
  readonly hint: string | undefined;

  constructor({ code, message, hint }: Failure) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

function setStatus(status: typeof connection.status): void {
  connection.status = status;
  redraw();
}

async function post<Result>(path: string, body: unknown, headers = {}): Promise<Answer<Result>> {
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
  return (await response.json()) as Answer<Result>;
}

/** Trades the address's ticket for a token, and takes it out of the address. Says whether there was one. */
export async function redeemTicket(): Promise<boolean> {
  const ticket = /^#ticket=(.+)/.exec(location.hash)?.[1];
  if (!ticket) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const answer = await post<string>("/session", { ticket }).catch(() => null);
  if (answer && "result" in answer) remember("token", (token = answer.result));
  remember("token", token, "sessionStorage");
  return true;
}

/** @param onWarning hears what the action skipped or assumed */
export async function call<Name extends keyof Calls>(
  name: Name,
  input: Input<Name>,
  onWarning = (warning: string) => tell(warning, "caution"),
): Promise<Output<Name>> {
  const hint = "start `git review web` again";
  if (connection.status !== "online")
    throw new CallFailed({ code: "offline", message: "the server is not running", hint });
  const answer = await post<Output<Name>>(`/api/${name}`, input, authorization()).catch(() => {
    throw new CallFailed({ code: "offline", message: "the server did not answer", hint });
  });
  for (const warning of answer.warnings ?? []) onWarning(warning);
  if ("result" in answer) return answer.result;
  if (answer.error.code === "unauthorized") setStatus("refused");
  throw new CallFailed(answer.error);
}

const authorization = () => ({ Authorization: `Bearer ${token}` });

/** Reports each change, and "ready" whenever some may have been missed. It never ends. */
export async function follow(onChange: (change: LiveChange | "ready") => void): Promise<never> {
  for (let isFirst = true; ; isFirst = false) {
    // A browser has few connections for one server, so a hidden tab gives its own up.
    while (document.hidden)
      await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
    const hiding = new AbortController();
    const { signal } = hiding;
    addEventListener("visibilitychange", () => hiding.abort(), { signal });
    const isKnown = await (isFirst ? Promise.resolve(true) : knowsToken()).catch(() => null);
    const wasRefused = isKnown
      ? await listen(signal, onChange).catch(() => false)
      : isKnown === false;
    if (signal.aborted) continue;
    hiding.abort();
    setStatus(wasRefused ? "refused" : "offline");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Reads the stream until it ends. Says whether it was refused. */
async function listen(signal: AbortSignal, onChange: (change: LiveChange | "ready") => void) {
  const { status, body } = await fetch("/api/events", { headers: authorization(), signal });
  if (status !== 200 || !body) return status === 401;
  setStatus("online");
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) onChange(event.replace("data: ", "") as LiveChange | "ready");
  }
  return false;
}

/** Whether what answers at this port has our token's digest. Anyone may take the port of a stopped server. */
async function knowsToken(): Promise<boolean> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const hex = (data: ArrayBuffer) =>
    Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const nonce = crypto.randomUUID();
  const answer = await post<string[]>("/greeting", { nonce });
  const digest = hex(await crypto.subtle.digest("SHA-256", bytes(token)));
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(digest), hmac, false, ["sign"]);
  const proof = hex(await crypto.subtle.sign(hmac, key, bytes(greeting(location.host, nonce))));
  return "result" in answer && answer.result.includes(proof);
}
