import { SEVERITIES } from "../review/event.ts";
import type { Thresholds } from "../review/gate.ts";
import type { OwnersOf } from "./owners.ts";

export const POLICY_FILE = ".reviewconfig";

/** What a branch asks of the changes that go into it. */
export interface Policy extends Thresholds {
  /** Null unless each changed path needs an owner's approval. */
  ownersOf: OwnersOf | null;
  /** The allowed signers, in the format of `ssh-keygen`. Null if names are taken on trust. */
  signers: string | null;
}

export const DEFAULT_POLICY: Policy = {
  severity: "high",
  approvals: 0,
  ownersOf: null,
  signers: null,
};

export type GivenThresholds = { [Name in keyof Thresholds]?: Thresholds[Name] | undefined };

/** The policy with the thresholds that a caller gave. They replace the defaults, but only tighten a policy. */
export function withThresholds(policy: Policy | null, given: GivenThresholds): Policy {
  const { severity, approvals } = policy ?? DEFAULT_POLICY;
  const wanted = given.severity ?? severity;
  const loosens = policy !== null && SEVERITIES.indexOf(wanted) > SEVERITIES.indexOf(severity);
  return {
    ...(policy ?? DEFAULT_POLICY),
    severity: loosens ? severity : wanted,
    approvals: Math.max(approvals, given.approvals ?? 0),
  };
}
