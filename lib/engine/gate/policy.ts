// The policy, and the files that it names, as the tip of the target branch has them.
import { ReviewError } from "../../core/error.ts";
import type { OwnersOf } from "../../core/gate/owners.ts";
import { type Policy, POLICY_FILE } from "../../core/gate/policy.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { checkSigners } from "../../formats/gate/allowed-signers.ts";
import { policyFault } from "../../formats/gate/fault.ts";
import { parsePolicyFile, type PolicyFile } from "../../formats/gate/policy-file.ts";
import { branchTip } from "../../io/git/head.ts";
import { isAncestor } from "../../io/git/history.ts";
import { MODES } from "../../io/git/object-reader.ts";
import { complaint, records, tryGit } from "../../io/git/process.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { fetchCommandFor, namedTarget } from "../code/base.ts";
import { defaultBranch, remoteTips } from "../code/branches.ts";

/** The branch that a change is meant for. */
export interface Target {
  name: string;
  tip: string;
}

/**
 * The target that the caller or this clone's settings name, never an event. Null if this clone has none.
 * A remote's tip goes before the local one, unless only that has a policy.
 */
export async function findTarget(repo: Repository, given?: string): Promise<Target | null> {
  if (given !== undefined) return givenTarget(repo, given);
  const name = repo.config.get("review.base") ?? defaultBranch(repo)?.name;
  if (name === undefined) return null;
  const branchTips = [remoteTips(repo, name), branchTip(repo, name) ?? []].flat();
  const tips = branchTips.length > 0 ? branchTips : ((await namedTarget(repo, name))?.tips ?? []);
  for (const tip of tips) if (await hasPolicy(repo, tip)) return { name, tip };
  return tips[0] === undefined ? null : { name, tip: tips[0] };
}

/** A local branch that merely lags behind its remote stands for the remote's. */
async function givenTarget(repo: Repository, name: string): Promise<Target> {
  const [first, second] = (await namedTarget(repo, name))?.tips ?? [];
  if (first === undefined) {
    throw new ReviewError("base_not_found", `'${name}' is no branch or commit here`, {
      hint: phrase`check the spelling of ${option("base")}, or fetch that branch: \`${fetchCommandFor(repo, name)}\``,
    });
  }
  return { name, tip: second && (await isAncestor(repo, first, second)) ? second : first };
}

export async function hasPolicy(repo: Repository, commit: string): Promise<boolean> {
  return (await new Snapshot(repo, commit).entry(POLICY_FILE)) !== null;
}

/** Null if the target has no policy. A faulty one is an `invalid_input` that names its line. */
export async function readPolicy(repo: Repository, { name, tip }: Target): Promise<Policy | null> {
  try {
    return await policyAt(repo, tip);
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code !== "invalid_input") throw error;
    throw error.alsoHint(`that is the policy of ${name}, at ${shortId(tip)}; mend it there`);
  }
}

/** What is wrong with the policy that a commit would bring, with its file and line. Null if nothing is. */
export async function policyFaultAt(repo: Repository, commit: string): Promise<string | null> {
  try {
    await policyAt(repo, commit);
    return null;
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code !== "invalid_input") throw error;
    return error.message;
  }
}

/** The warning for a change that takes the policy away. Null for any other. */
export async function removalWarning(repo: Repository, base: string | null, head: string) {
  if (base === null || !(await hasPolicy(repo, base)) || (await hasPolicy(repo, head))) return null;
  return `this change removes ${POLICY_FILE}, so later ones will need no approval or signature`;
}

async function policyAt(repo: Repository, commit: string): Promise<Policy | null> {
  const text = await readFile(repo, commit, POLICY_FILE);
  if (text === null) return null;
  const file = parsePolicyFile(text, await settingsIn(repo, text));
  const [ownersOf, signers] = await Promise.all([
    readCodeowners(repo, commit, file),
    readSigners(repo, commit, file),
  ]);
  return { severity: file.severity, approvals: file.approvals, ownersOf, signers };
}

/** Who owns each path, by the target's CODEOWNERS, whether or not the policy asks for their approval. */
export async function readOwners(repo: Repository, base?: string): Promise<OwnersOf | null> {
  const target = await findTarget(repo, base);
  if (!target) return null;
  const text = (await readFile(repo, target.tip, POLICY_FILE)) ?? "";
  const { handles } = parsePolicyFile(text, await settingsIn(repo, text));
  return findCodeowners(repo, target.tip, handles);
}

async function readFile(repo: Repository, commit: string, path: string): Promise<string | null> {
  const entry = await new Snapshot(repo, commit).entry(path);
  if (!entry) return null;
  const isPlain = entry.mode === MODES.file || entry.mode === MODES.executable;
  const data = isPlain && (await repo.objects.blob(entry.oid));
  if (!data) throw policyFault(path, null, "it is not a plain file that this clone has");
  return data.toString().replace(/^\uFEFF/, "");
}

async function settingsIn(repo: Repository, text: string) {
  const { status, stdout, stderr } = await tryGit(
    repo,
    ["config", "--no-includes", "--file", "-", "--list", "-z"],
    { input: text, env: { LC_ALL: "C" } },
  );
  if (status !== 0) {
    const line = /bad config line (\d+)/.exec(stderr)?.[1];
    throw line
      ? policyFault(POLICY_FILE, Number(line), "this is not git's config syntax")
      : policyFault(POLICY_FILE, null, complaint(stderr));
  }
  return records(stdout).map((record) => {
    const [key = "", ...value] = record.split("\n");
    return [key, value.length > 0 ? value.join("\n") : null] as const;
  });
}

async function readCodeowners(repo: Repository, tip: string, { owners, handles }: PolicyFile) {
  if (!owners) return null;
  const ownersOf = await findCodeowners(repo, tip, handles);
  if (ownersOf) return ownersOf;
  throw policyFault(
    POLICY_FILE,
    owners.line,
    "there is no CODEOWNERS in .github, the root or docs",
  );
}

async function findCodeowners(repo: Repository, tip: string, handles: PolicyFile["handles"]) {
  const { CODEOWNERS_PATHS, parseCodeowners } = await import("../../formats/gate/codeowners.ts");
  for (const path of CODEOWNERS_PATHS) {
    const text = await readFile(repo, tip, path);
    if (text !== null) return parseCodeowners(path, text, handles);
  }
  return null;
}

async function readSigners(repo: Repository, tip: string, { signers }: PolicyFile) {
  if (!signers) return null;
  const text = await readFile(repo, tip, signers.path);
  if (text === null) throw policyFault(POLICY_FILE, signers.line, `there is no ${signers.path}`);
  checkSigners(signers.path, text);
  return text;
}
