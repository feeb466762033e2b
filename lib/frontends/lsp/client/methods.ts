// The names that a client needs at run time. They are apart from the schemas, which it need not load.

/** The server's experimental capability `gitReview`. It grows when a client and a server of different builds could misread each other. */
export const PROTOCOL_VERSION = 2;

/** What each request's name in `protocol.ts` follows. */
export const PREFIX = "gitReview/";

/** From the server, with a `Changed`, to a client that has the experimental capability `gitReview`. */
export const CHANGED = "gitReview/changed";

export interface Changed {
  root: string;
  /** `text` is the editor's own, which moves threads and nothing else. */
  change: "notes" | "code" | "text" | "closed";
}

/** From the server, with a `Question`. The answer is a boolean. */
export const CONFIRM = "gitReview/confirm";

export interface Question {
  title: string;
  detail: string;
  /** The word for agreeing. */
  yes: string;
}
