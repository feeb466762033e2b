import { isDeepStrictEqual } from "node:util";
import type { Anchor } from "../../../core/anchor/anchor.ts";
import { type Link, type Receipts, unsentDecision } from "../../../core/forge/links.ts";
import { type LocalComment, localCommentsOf } from "../../../core/forge/local-comments.ts";
import type { ForgeComment, Resolution } from "../../../core/forge/model.ts";
import { agrees } from "../../../core/forge/plan-post.ts";
import type { PullCounts } from "../../../core/forge/results.ts";
import type { Stamp } from "../../../core/review/event.ts";
import { eventsOf } from "../../../core/review/fold.ts";
import { keyedId } from "../../../core/review/ids.ts";
import { pulledKey } from "../../../core/review/pulled-copies.ts";
import { defaultKind } from "../../../core/review/suggestion.ts";
import { isTextOf, readWords } from "../../../formats/forge/words.ts";
import type { Transaction } from "../../write/transaction.ts";
import { linkAll, vettePostBehind } from "../vette-links.ts";

/** Who said it there, and when. */
export function pulledStamp(forge: string, { author, createdAt }: ForgeComment): Stamp {
  return { at: createdAt, author, provenance: { kind: "import", producer: forge } };
}

/** Adds to a review what a pull request's comments have that it lacks. */
export class ThreadPuller {
  readonly counts: PullCounts = { notes: 0, replies: 0, edits: 0, decisions: 0, verdicts: 0 };
  /** Our decisions that the forge turns out to agree with, each with its thread's first comment there. */
  readonly agreed: { id: string; thread: string }[] = [];
  readonly #transaction: Transaction;
  readonly #forge: string;
  readonly #receipts: Receipts;
  readonly #localComments: Map<string, LocalComment>;

  constructor(transaction: Transaction, forge: string, receipts: Receipts) {
    this.#transaction = transaction;
    this.#forge = forge;
    this.#receipts = receipts;
    this.#localComments = localCommentsOf(transaction.open.review, forge);
  }

  async take(
    forgeComments: readonly ForgeComment[],
    resolutions: ReadonlyMap<string, Resolution>,
    viewer: string | null,
    anchorOf: (forgeComment: ForgeComment) => Promise<Anchor | undefined>,
  ): Promise<void> {
    const links = linkAll(this.#localComments, forgeComments, this.#receipts, viewer);
    /** By the id of each forge comment, the note whose thread it belongs to. */
    const threads = new Map<string | null, string>();
    for (const local of this.#localComments.values()) {
      const link = links.get(local.id);
      if (!link) continue;
      // A note that was pulled before its original came by `sync` yields to that original.
      if (!threads.has(link.forgeComment.id) || local.source === null)
        threads.set(link.forgeComment.id, local.note.id);
      this.#takeEdit(local, link);
    }
    const isEcho = this.#echoes();
    const shown = forgeComments.filter((it) => threads.has(it.id) || !isEcho(it));
    const fresh = shown
      .filter(({ id, text }) => !threads.has(id) && text !== "")
      .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    const listed = new Set<string | null>(shown.map(({ id }) => id));
    const firsts = fresh.filter(({ parent }) => !listed.has(parent));
    const anchors = new Map(
      await Promise.all(firsts.map(async (it) => [it, await anchorOf(it)] as const)),
    );
    for (const forgeComment of new Set([...firsts, ...fresh])) {
      const note = threads.get(forgeComment.parent);
      if (note === undefined)
        threads.set(forgeComment.id, this.#takeNote(forgeComment, anchors.get(forgeComment)));
      else this.#takeReply(forgeComment, note);
      // Replies whose first comment was deleted stay together.
      if (forgeComment.parent !== null && note === undefined)
        threads.set(forgeComment.parent, threads.get(forgeComment.id) as string);
    }
    for (const forgeComment of forgeComments) {
      const [note, resolution] = [threads.get(forgeComment.id), resolutions.get(forgeComment.id)];
      if (note !== undefined && resolution) this.#takeResolution(note, forgeComment, resolution);
    }
  }

  /** A test for what was posted from here and is no comment here: a decision in words, or what was withdrawn. */
  #echoes(): (forgeComment: ForgeComment) => boolean {
    const events = this.#transaction.open.review?.events ?? [];
    const withdrawn = eventsOf(events, "withdraw").map(({ note, reply }) => reply ?? note);
    const ids = new Set<string | undefined>(events.map(({ id }) => id));
    const sent = new Set(withdrawn.map((id) => this.#receipts.localComments.get(id)?.forgeComment));
    return ({ id, marker }) =>
      sent.has(id) || ids.has(marker.decision) || withdrawn.includes(marker.id ?? "");
  }

  #origin(forgeComment: ForgeComment) {
    const foreign = { format: this.#forge, id: forgeComment.id, fields: { url: forgeComment.url } };
    return {
      ...pulledStamp(this.#forge, forgeComment),
      key: pulledKey(this.#forge, forgeComment.id),
      foreign,
    };
  }

  #takeNote(forgeComment: ForgeComment, anchor: Anchor | undefined): string {
    const { body, suggestion } = readWords(wholeText(forgeComment), anchor);
    const origin = this.#origin(forgeComment);
    this.#transaction.append({
      type: "note",
      ...origin,
      body,
      severity: "note",
      kind: defaultKind(suggestion),
      suggestion: suggestion ?? undefined,
      anchor,
    });
    this.counts.notes++;
    return keyedId(this.#transaction.open.id, origin.key);
  }

  #takeReply(forgeComment: ForgeComment, note: string): void {
    this.#transaction.append({
      type: "reply",
      ...this.#origin(forgeComment),
      note,
      body: wholeText(forgeComment),
    });
    this.counts.replies++;
  }

  /**
   * Takes an edit that was made on the forge. It compares with the words that both sides last had, so that
   * an edit made here is not undone.
   */
  #takeEdit(local: LocalComment, { forgeComment, version }: Link): void {
    const { id, note, wordings, decision } = local;
    if (note.withdrawn && id === note.id) return;
    const vettePost = vettePostBehind(local);
    if (vettePost && isTextOf({ body: vettePost.text, suggestion: null }, forgeComment.text))
      return;
    const isHeardOf = version === undefined || wordings.some((it) => it.version === version);
    const shared = wordings.findLast((it) => it.pulled || it.version === version);
    if (!shared || !isHeardOf || decision || forgeComment.marker.cut || forgeComment.text === "")
      return;
    const text = version === undefined ? wholeText(forgeComment) : forgeComment.text;
    const words = readWords(text, id === note.id ? note.origin : null);
    const { body, suggestion } = shared;
    if (isTextOf(shared, text) || isDeepStrictEqual(words, { body, suggestion })) return;
    this.#transaction.append({
      type: "edit",
      ...pulledStamp(this.#forge, {
        ...forgeComment,
        createdAt: forgeComment.editedAt ?? forgeComment.createdAt,
      }),
      note: note.id,
      ...(id === note.id ? words : { reply: id, body: words.body }),
    });
    this.counts.edits++;
  }

  #takeResolution(id: string, forgeComment: ForgeComment, resolution: Resolution): void {
    if (resolution.isAutomatic) return;
    const note = this.#localComments.get(id)?.note;
    const unsent = note ? unsentDecision(note, this.#receipts, this.#forge) : null;
    if (note ? agrees(note, resolution) : !resolution.resolved) {
      if (unsent !== null) this.agreed.push({ id: unsent.id, thread: forgeComment.id });
    } else if (unsent === null) {
      // The forge tells neither when this was done, nor who reopened a thread.
      this.#transaction.append({
        type: resolution.resolved ? "resolve" : "reopen",
        note: id,
        author: resolution.by ?? { name: this.#forge, email: "" },
        provenance: pulledStamp(this.#forge, forgeComment).provenance,
      });
      this.counts.decisions++;
    }
  }
}

function wholeText({ heading, text }: ForgeComment): string {
  return heading === null ? text : `${heading}\n\n${text}`;
}
