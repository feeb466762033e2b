import { ReviewError } from "../../core/error.ts";
import type { Trust } from "../../core/gate/blockers.ts";
import { type GivenThresholds, type Policy, withThresholds } from "../../core/gate/policy.ts";
import { phrase, type Sentence } from "../../core/text/phrase.ts";
import { type Repository, whileUnchanged } from "../../io/git/repository.ts";
import { findTarget, readPolicy, type Target } from "./policy.ts";
import { Signatures } from "./signatures.ts";

/** The rules that a change is judged by. */
export interface Gate {
  repo: Repository;
  target: Target | null;
  /** The target's policy or the defaults, with the caller's thresholds. */
  rules: Policy;
  /** Whether the stricter rules of a policy apply. */
  strict: boolean;
  /** Null where names are taken on trust. */
  signatures: Signatures | null;
  /** Why the policy could not be read, in a gate that does without it. */
  fault?: ReviewError;
  /** Runs a rule that depends on which events are their speakers' own. */
  decide<Result>(rule: (trusts: Trust) => Result): Promise<Result>;
}

export function gateOf(
  repo: Repository,
  target: Target | null,
  policy: Policy | null,
  given: GivenThresholds = {},
): Gate {
  const signatures = policy?.signers ? new Signatures(repo, policy.signers) : null;
  return {
    repo,
    target,
    rules: withThresholds(policy, given),
    strict: policy !== null,
    signatures,
    decide: (rule) => signatures?.decide(rule) ?? Promise.resolve(rule(() => true)),
  };
}

export async function readGate(
  repo: Repository,
  given: GivenThresholds & { base?: string | undefined } = {},
): Promise<Gate> {
  const target = await findTarget(repo, given.base);
  return gateOf(repo, target, target && (await readPolicy(repo, target)), given);
}

/** What is wrong with the default target's policy, and how to mend it. Null if nothing is. */
export async function usualPolicyFault(repo: Repository): Promise<Sentence | null> {
  const { fault } = await usualGate(repo);
  return fault ? phrase`${fault.sentences.message}; ${fault.sentences.hint ?? ""}` : null;
}

const usualGates = new WeakMap<Repository, Promise<Gate>>();

/** The default target's gate, for showing a review. A faulty policy does not stop that. */
export function usualGate(repo: Repository): Promise<Gate> {
  const read = () =>
    readGate(repo).catch((error: unknown) => {
      if (!(error instanceof ReviewError) || error.code !== "invalid_input") throw error;
      return { ...gateOf(repo, null, null), fault: error };
    });
  if (repo.held) return whileUnchanged(repo, "gate", null, read);
  if (!usualGates.has(repo)) usualGates.set(repo, read());
  return usualGates.get(repo) as Promise<Gate>;
}
