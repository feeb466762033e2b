import { isDeepStrictEqual } from "node:util";
import type { Anchor } from "../../../core/anchor/anchor.ts";
import { type Link, type Receipts, unsentDecision } from "../../../core/forge/links.ts";
import {
  pulledKey,
  type Saying,
  sayingsOf,
  type Words,
} from "../../../core/forge/local-comments.ts";
import type { Remark, Resolution } from "../../../core/forge/model.ts";
import { agrees } from "../../../core/forge/plan-post.ts";
import type { PullCounts } from "../../../core/forge/results.ts";
import type { Stamp } from "../../../core/review/event.ts";
import { keyedId } from "../../../core/review/ids.ts";
import { defaultKind } from "../../../core/review/suggestion.ts";
import { isTextOf, readWords } from "../../../formats/forge/words.ts";
import type { Transaction } from "../../write/transaction.ts";
import { findingBehind, linkAll } from "../vette-links.ts";

/** Who said it there, and when. */
export function pulledStamp(forge: string, { author, createdAt }: Remark): Stamp {
  return { at: createdAt, author, provenance: { kind: "import", producer: forge } };
}

/** Adds to a review what a pull request's comments have that it lacks. */
export class Intake {
  readonly counts: PullCounts = { notes: 0, replies: 0, edits: 0, decisions: 0, verdicts: 0 };
  /** The ids of our decisions that the forge turns out to agree with. */
  readonly agreed: string[] = [];
  readonly #transaction: Transaction;
  readonly #forge: string;
  readonly #receipts: Receipts;
  readonly #sayings: Map<string, Saying>;

  constructor(transaction: Transaction, forge: string, receipts: Receipts) {
    this.#transaction = transaction;
    this.#forge = forge;
    this.#receipts = receipts;
    this.#sayings = sayingsOf(transaction.open.review, forge);
  }

  async take(
    remarks: readonly Remark[],
    resolutions: ReadonlyMap<string, Resolution>,
    viewer: string | null,
    anchorOf: (remark: Remark) => Promise<Anchor | undefined>,
  ): Promise<void> {
    const links = linkAll(this.#sayings, remarks, this.#receipts, viewer);
    /** The note of each remark's thread. */
    const threads = new Map<string | null, string>();
    for (const saying of this.#sayings.values()) {
      const link = links.get(saying.id);
      if (!link) continue;
      // A note that was pulled before its original came by `sync` yields to that original.
      if (!threads.has(link.remark.id) || saying.source === null)
        threads.set(link.remark.id, saying.note.id);
      this.#takeEdit(saying, link);
    }
    const fresh = remarks
      .filter(({ id, text }) => !threads.has(id) && text !== "")
      .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    const listed = new Set<string | null>(remarks.map(({ id }) => id));
    const firsts = fresh.filter(({ parent }) => !listed.has(parent));
    const anchors = new Map(
      await Promise.all(firsts.map(async (it) => [it, await anchorOf(it)] as const)),
    );
    for (const remark of new Set([...firsts, ...fresh])) {
      const note = threads.get(remark.parent);
      if (note === undefined) threads.set(remark.id, this.#takeNote(remark, anchors.get(remark)));
      else this.#takeReply(remark, note);
      // Replies whose first comment was deleted stay together.
      if (remark.parent !== null && note === undefined)
        threads.set(remark.parent, threads.get(remark.id) as string);
    }
    for (const remark of remarks) {
      const [note, resolution] = [threads.get(remark.id), resolutions.get(remark.id)];
      if (note !== undefined && resolution) this.#takeResolution(note, remark, resolution);
    }
  }

  #origin(remark: Remark) {
    const foreign = { format: this.#forge, id: remark.id, fields: { url: remark.url } };
    return { ...pulledStamp(this.#forge, remark), key: pulledKey(this.#forge, remark.id), foreign };
  }

  #takeNote(remark: Remark, anchor: Anchor | undefined): string {
    const { body, suggestion } = wordsIn(wholeText(remark), anchor);
    const origin = this.#origin(remark);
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

  #takeReply(remark: Remark, note: string): void {
    this.#transaction.append({
      type: "reply",
      ...this.#origin(remark),
      note,
      body: wholeText(remark),
    });
    this.counts.replies++;
  }

  /** Compares with the words that both sides last had, so that an edit made here is not undone. */
  #takeEdit(saying: Saying, { remark, version }: Link): void {
    const { id, note, wordings, decision } = saying;
    const finding = findingBehind(saying);
    if (finding && isTextOf({ body: finding.text, suggestion: null }, remark.text)) return;
    const isHeardOf = version === undefined || wordings.some((it) => it.version === version);
    const shared = wordings.findLast((it) => it.pulled || it.version === version);
    if (!shared || !isHeardOf || decision || remark.marker.cut || remark.text === "") return;
    const text = version === undefined ? wholeText(remark) : remark.text;
    const words = wordsIn(text, id === note.id ? note.origin : null);
    const { body, suggestion } = shared;
    if (isTextOf(shared, text) || isDeepStrictEqual(words, { body, suggestion })) return;
    this.#transaction.append({
      type: "edit",
      ...pulledStamp(this.#forge, { ...remark, createdAt: remark.editedAt ?? remark.createdAt }),
      note: note.id,
      ...(id === note.id ? words : { reply: id, body: words.body }),
    });
    this.counts.edits++;
  }

  #takeResolution(id: string, remark: Remark, resolution: Resolution): void {
    const note = this.#sayings.get(id)?.note;
    const unsent = note ? unsentDecision(note, this.#receipts, this.#forge) : null;
    if (note ? agrees(note, resolution) : !resolution.resolved) {
      if (unsent !== null) this.agreed.push(unsent);
    } else if (unsent === null) {
      // The forge tells neither when this was done, nor who reopened a thread.
      this.#transaction.append({
        type: resolution.resolved ? "resolve" : "reopen",
        note: id,
        author: resolution.by ?? { name: this.#forge, email: "" },
        provenance: pulledStamp(this.#forge, remark).provenance,
      });
      this.counts.decisions++;
    }
  }
}

function wholeText({ heading, text }: Remark): string {
  return heading === null ? text : `${heading}\n\n${text}`;
}

/** Only a note on new lines can have a suggestion. Elsewhere the block stays a part of the text. */
function wordsIn(text: string, anchor: Anchor | null | undefined): Words {
  return anchor?.start && anchor.side === "new"
    ? readWords(text)
    : { body: text, suggestion: null };
}
