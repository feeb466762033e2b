import { createHmac, randomBytes } from "node:crypto";
import { digest } from "../../../core/digest.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { readWebSessions, saveWebSessions } from "../../../io/local/web-sessions.ts";
import { greeting } from "../protocol.ts";

/** How long a browser is let in again by a later run of the server. */
const REMEMBERED_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_REMEMBERED = 20;

const secret = () => randomBytes(32).toString("base64url");

/**
 * Who may call the server. An address carries a ticket, which one browser trades for a token: other
 * users can read a browser's arguments, so what is passed there must work only once. Secrets are looked
 * up by their digests, so the time that takes tells nothing of them.
 */
export class Access {
  readonly port: number;
  readonly #repo: Pick<Repository, "gitDir" | "config">;
  /** Each with what to do once it is used. */
  readonly #tickets = new Map<string, () => void>();
  readonly #tokens: Set<string>;

  constructor(repo: Pick<Repository, "gitDir" | "config">, port: number) {
    this.#repo = repo;
    this.port = port;
    this.#tokens = new Set(this.#remembered().map((it) => it.digest));
  }

  get host(): string {
    // A browser leaves the default port out.
    return new URL(`http://127.0.0.1:${this.port}`).host;
  }

  newTicket(onUsed = () => {}): string {
    const ticket = secret();
    this.#tickets.set(digest(ticket), onUsed);
    return ticket;
  }

  /** A new token, or null if the ticket is unknown or used. */
  redeem(ticket: string): string | null {
    const onUsed = this.#tickets.get(digest(ticket));
    if (!onUsed) return null;
    this.#tickets.delete(digest(ticket));
    const token = secret();
    const session = { digest: digest(token), expires: Date.now() + REMEMBERED_MS };
    this.#tokens.add(session.digest);
    const sessions = [...this.#remembered(), session].slice(-MOST_REMEMBERED);
    saveWebSessions(this.#repo, { port: this.port, sessions });
    onUsed();
    return token;
  }

  admits(authorization: string | undefined): boolean {
    const token = /^Bearer (\S+)$/.exec(authorization ?? "")?.[1];
    return token !== undefined && this.#tokens.has(digest(token));
  }

  /** One signature for each known token. Anyone may take the port of a stopped server, but cannot make these. */
  proofs(nonce: string): string[] {
    const text = greeting(this.host, nonce);
    return [...this.#tokens].map((key) => createHmac("sha256", key).update(text).digest("hex"));
  }

  #remembered() {
    const { sessions = [] } = readWebSessions(this.#repo) ?? {};
    return sessions.filter(({ expires }) => expires > Date.now());
  }
}
