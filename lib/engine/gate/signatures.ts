import { unique } from "../../core/collections.ts";
import type { Trust, Weighed } from "../../core/gate/blockers.ts";
import {
  type Signature,
  SIGNATURE_NAMESPACE,
  signatureFinder,
  signedText,
} from "../../core/gate/signature.ts";
import { memoize } from "../../core/memoize.ts";
import type { Event } from "../../core/review/event.ts";
import type { Proof } from "../../core/review/speaker.ts";
import { namedSigners } from "../../formats/gate/allowed-signers.ts";
import type { Repository } from "../../io/git/repository.ts";
import { verify } from "../../io/ssh-keygen.ts";

/** Verifies reviews' signatures against one list of signers, each at most once. */
export class Signatures {
  readonly #repo: Repository;
  readonly #signers: string;
  readonly #named: Set<string>;
  readonly #finderFor = memoize(signatureFinder);
  /** An event's object belongs to one review, so a copy in another is verified afresh. */
  readonly #results = new Map<Signature, boolean>();

  constructor(repo: Repository, signers: string) {
    this.#repo = repo;
    this.#signers = signers;
    this.#named = namedSigners(signers);
  }

  /**
   * Runs a pure rule, and verifies only the signatures that it asks about. Each is first taken to be good,
   * and the rule runs again if one was not.
   */
  async decide<Result>(rule: (trusts: Trust) => Result): Promise<Result> {
    for (;;) {
      const assumed = new Map<Signature, string>();
      const result = rule((weighed, event) => {
        const claims = this.#finderFor(weighed)(event);
        if (claims.some((it) => this.#results.get(it))) return true;
        const unverified = claims.filter((it) => !this.#results.has(it));
        for (const signature of unverified) assumed.set(signature, weighed.stored.id);
        return unverified.length > 0;
      });
      if (assumed.size === 0 || (await this.#verify([...assumed]))) return result;
    }
  }

  /** The proof of each event that has or should have one, by its id. */
  proofs(weighed: Weighed, events: readonly Event[]): Promise<Map<string, Proof>> {
    return this.decide((trusts) => {
      const proofOf = (event: Event): Proof | null => {
        if (trusts(weighed, event)) return "verified";
        if (this.#finderFor(weighed)(event).length > 0) return "false";
        return this.#principal(event.author.email) === undefined ? null : "unsigned";
      };
      const proofs = events.map((event) => [event.id, proofOf(event)] as const);
      return new Map(proofs.flatMap(([id, proof]) => (proof ? [[id, proof]] : [])));
    });
  }

  /** Whether one signature is by a key that the signers list for its author. */
  accepts(signature: Signature, review: string): Promise<boolean> {
    return this.#verify([[signature, review]]);
  }

  /** The address as the signers spell it. `ssh-keygen` minds the case, and we do not. */
  #principal(email: string): string | undefined {
    if (this.#named.has(email)) return email;
    return unique(this.#named).find((it) => it.toLowerCase() === email.toLowerCase());
  }

  /** Whether all are good. The text names the review that holds the signature, whichever one that names. */
  async #verify(signatures: [Signature, review: string][]): Promise<boolean> {
    const claims = signatures.map(([{ author, lines, signature }, review]) => ({
      principal: this.#principal(author.email) ?? author.email,
      text: signedText(review, lines),
      signature,
    }));
    const results = await verify(this.#repo, this.#signers, SIGNATURE_NAMESPACE, claims);
    signatures.forEach(([signature], at) => this.#results.set(signature, results[at] ?? false));
    return results.every(Boolean);
  }
}
