// The settings of `.reviewconfig`. Git parses its syntax. An unknown setting is an error, as a misspelt
// one would otherwise loosen the rules unnoticed.
import { DEFAULT_POLICY, POLICY_FILE } from "../../core/gate/policy.ts";
import { RepositoryPath } from "../../core/path.ts";
import { SEVERITIES, Severity } from "../../core/review/event.ts";
import type { Thresholds } from "../../core/review/gate.ts";
import { policyFault } from "./fault.ts";

export interface PolicyFile extends Thresholds {
  /** Where `owners` is true, the line that says so. */
  owners: { line: number | null } | null;
  signers: { path: string; line: number | null } | null;
  /** The addresses of each handle and team, all in lower case. */
  handles: Map<string, string[]>;
}

export const isAddress = (text: string) => /^[^@\s<>,]+@[^@\s<>,]+$/.test(text);

/** @param settings as `git config --list` gives them, in order. A key without a value has null. */
export function parsePolicyFile(
  text: string,
  settings: readonly (readonly [key: string, value: string | null])[],
): PolicyFile {
  const { severity, approvals } = DEFAULT_POLICY;
  const file: PolicyFile = { severity, approvals, owners: null, signers: null, handles: new Map() };
  const lineOf = lineFinder(text);
  for (const [key, value] of settings) {
    const fault = applySetting(file, key, value, lineOf(key));
    if (fault) throw policyFault(POLICY_FILE, fault.line, fault.message);
  }
  return file;
}

function applySetting(file: PolicyFile, key: string, given: string | null, line: number | null) {
  const value = given ?? "";
  const takes = (what: string) => ({ line, message: `${key} takes ${what}, not '${value}'` });
  const handle = /^owner\.(@.+)\.address$/.exec(key)?.[1]?.toLowerCase();
  if (handle !== undefined) {
    const addresses = value.toLowerCase().match(/[^\s,]+/g);
    if (!addresses?.every(isAddress)) return takes("email addresses");
    file.handles.set(handle, [...(file.handles.get(handle) ?? []), ...addresses]);
  } else if (key === "check.approvals") {
    if (!/^\d{1,9}$/.test(value)) return takes("a whole number");
    file.approvals = Number(value);
  } else if (key === "check.severity") {
    const severity = Severity.safeParse(value.toLowerCase()).data;
    if (!severity) return takes(`one of ${SEVERITIES.join(", ")}`);
    file.severity = severity;
  } else if (key === "check.owners") {
    const isOn = given === null || /^(true|yes|on|1)$/i.test(value);
    if (!isOn && !/^(false|no|off|0)$/i.test(value)) return takes("true or false");
    file.owners = isOn ? { line } : null;
  } else if (key === "check.signers") {
    const path = RepositoryPath.safeParse(value.replace(/^\.\//, "")).data;
    if (!path) return takes("a path from the repository's root");
    file.signers = { path, line };
  } else {
    const known =
      '[check] has approvals, severity, owners and signers, and [owner "@NAME"] address';
    return { line, message: `there is no setting ${key}; ${known}` };
  }
  return null;
}

/** Gives the line of each setting in turn, which git does not tell. */
function lineFinder(text: string): (key: string) => number | null {
  const names = text
    .split("\n")
    .map((line) => /^\s*(?:\[.*?\]\s*)?([a-z][a-z0-9-]*)\s*(?:[=;#]|$)/i.exec(line)?.[1]);
  let next = 0;
  return (key) => {
    const name = key.slice(key.lastIndexOf(".") + 1);
    const at = names.findIndex((it, index) => index >= next && it?.toLowerCase() === name);
    return at < 0 ? null : (next = at + 1);
  };
}
