import { isDeepStrictEqual } from "node:util";
import { unique } from "../../core/collections.ts";
import { checkLimit, limitExceeded } from "../../core/limits.ts";
import type { NewEvent, Stamp } from "../../core/review/event.ts";
import { latest } from "../../core/review/order.ts";
import type { Permissions } from "../../core/review/permissions.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import {
  encodeEvent,
  exceededLimit,
  hasLine,
  schemaFor,
  type StoredEntry,
} from "../../formats/store/stored-review.ts";
import { validate } from "../../formats/text/validate.ts";
import type { StoredReview } from "../../io/store/read.ts";
import type { OpenReview } from "../open/open-review.ts";

const FULL_REVIEW_HINT = phrase`close this review and go on in a new one, with ${action("start", option("fresh"))}`;

/** The events of one write. Nothing is stored until the plan has returned, and nothing if it adds none. */
export class Transaction {
  readonly open: OpenReview;
  readonly stamp: Stamp;
  readonly entries: StoredEntry[] = [];
  /** Those of the entries that the speaker says now. One that brings its own stamp is a copy, in any name. */
  readonly composed: StoredEntry[] = [];
  /** Content to store and share with the review, beyond the committed files that anchors name. */
  readonly attachments: (string | Uint8Array)[] = [];
  /** Paths whose content this clone keeps though they are untracked, as it does that of noted files. */
  readonly heldPaths: string[] = [];
  /** What a new review starts with, besides its source. */
  heading: Partial<
    Pick<Extract<NewEvent, { type: "start" }>, "title" | "summary" | "foreign" | keyof Stamp>
  > = {};
  /** What the new tip is built on: all that is stored, unless `erase` took something out. */
  basis: StoredReview;
  /** Binds the branch to the review even if no event is added. */
  binds = false;
  readonly #version: NewEvent | null;
  readonly #signs: boolean;
  #begun = false;
  #parents: string[];
  #bytes: number;
  #notes: number;

  constructor(open: OpenReview, stamp: Stamp, version: NewEvent | null, signs = false) {
    this.open = open;
    this.stamp = stamp;
    this.basis = open.stored;
    this.#version = version;
    this.#signs = signs;
    this.#parents = latest(open.own ?? open.stored.entries).sort();
    this.#bytes = open.stored.bytes;
    this.#notes = open.review?.notes.length ?? 0;
  }

  get permissions(): Permissions {
    return {
      provenance: this.stamp.provenance,
      agentsDecide: this.open.repo.config.isTrue("review.agentsdecide"),
      signs: this.#signs,
    };
  }

  /** Adds what comes first in any write: the review's start or new source, and a version that is new. */
  begin(): void {
    if (this.#begun) return;
    this.#begun = true;
    const { review, source, code, repo } = this.open;
    // A shallow clone can take notes without its base. Elsewhere the user can name one, and should.
    if (!review && code.missing && !repo.shallow) throw code.missing;
    if (!review) this.append({ type: "start", source, ...this.heading });
    else if (!isDeepStrictEqual(source, review.source)) this.append({ type: "describe", source });
    if (this.#version) this.append(this.#version);
  }

  /** Builds on `basis`, which lacks the lines of some events. */
  erase(basis: StoredReview): void {
    this.basis = basis;
    // A release that knows nothing of erasing cannot follow an erased parent, so those before it are named too.
    this.#parents = unique([...this.#parents, ...latest(basis.entries.filter(hasLine))]).sort();
  }

  /** Refuses notes that would not fit, before any work is spent on them. */
  checkRoomFor(notes: number): void {
    checkLimit("notes", this.#notes + notes, "the review", FULL_REVIEW_HINT);
  }

  /** Adds an event after those before it, and gives its id. */
  append(newEvent: NewEvent): string {
    this.begin();
    // Validated as a reader will, so that nothing is acknowledged that could not be read back.
    const data = { ...this.stamp, ...newEvent, parents: this.#parents };
    const entry = encodeEvent(validate(schemaFor(data), data, `the ${newEvent.type} event`));
    const limit = exceededLimit(data, entry.line);
    if (limit) throw limitExceeded(limit, `the ${newEvent.type} event`, "shorten it");
    this.#bytes += entry.bytes;
    checkLimit("eventBytes", this.#bytes, "the review", FULL_REVIEW_HINT);
    if (newEvent.type === "note") this.#notes++;
    this.checkRoomFor(0);
    this.entries.push(entry);
    if (!newEvent.author && !newEvent.at && !newEvent.foreign) this.composed.push(entry);
    this.#parents = [entry.id];
    return entry.id;
  }
}
