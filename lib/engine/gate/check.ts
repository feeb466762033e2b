// Which change and which reviews a check is about.
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import {
  hasObjections,
  isSettled,
  isSourceDisputed,
  verdictsOf,
} from "../../core/gate/blockers.ts";
import { POLICY_FILE } from "../../core/gate/policy.ts";
import { type Reason, reason } from "../../core/review/gate.ts";
import { generations } from "../../core/review/ids.ts";
import { type Speaker, speakerKey } from "../../core/review/speaker.ts";
import { isRequest } from "../../core/review/verdicts.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { isAncestor, isCutOff, resolveCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { type Loaded, loadReview, mapReviews } from "../catalog/load.ts";
import { commonBase, fetchCommandFor, findBase, shallowError } from "../code/base.ts";
import { findBranch, tipOf } from "../code/branches.ts";
import { compare } from "../code/code.ts";
import { unpartedWorks } from "../open/namesakes.ts";
import { branchReviewName, openNew, openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { isSameWork } from "../open/same-work.ts";
import type { Workspace } from "../open/workspace.ts";
import { Change } from "./change.ts";
import { type Gate, readGate } from "./gate.ts";
import { History } from "./history.ts";
import { judgeCommits, type Judgement, judgeReview } from "./judge.ts";
import { hasPolicy, policyFaultAt, removalWarning } from "./policy.ts";
import { objectingReviews, reviewsSharing } from "./related.ts";
import { unhidden } from "./unhidden.ts";

/** The ends of the change, as the caller named them. */
export interface Ends {
  head?: string | undefined;
  base?: string | undefined;
}

export interface Check extends Judgement {
  /** The review, on the code that was judged. */
  open: OpenReview;
}

/** Chooses the review and the change, and judges it. */
export async function check(workspace: Workspace, gate: Gate, ends: Ends): Promise<Check> {
  const { repo } = workspace;
  const named = ends.head === undefined ? null : await requireHead(repo, ends.head);
  const chosen = await chooseReview(workspace, gate, ends.head, named);
  // A CI job is detached at what it is to judge. The branch's tip would let later edits through.
  const isDetached = workspace.head.kind === "detached" && chosen.source.kind === "branch";
  const head = named ?? (isDetached && "commit" in workspace.head ? workspace.head.commit : null);
  const open = await onChange(gate, chosen, head, ends.base !== undefined);
  await checkPolicyWasRead(workspace, gate, open);
  const tip = chosen.branch && tipOf(repo, chosen.branch);
  const isElsewhere = head !== null && tip !== null && !(await isAncestor(repo, tip, head));
  if (isElsewhere && named === null)
    workspace.warn(`HEAD is not on ${chosen.branch?.name}; HEAD is judged, at ${shortId(head)}`);
  const judgement = await judge(gate, open, !isElsewhere);
  const doubts = head === null ? await sourceDoubts(workspace, gate, open) : [];
  const { code } = judgement.open;
  const isEmpty = code.head !== null && code.base === code.head && judgement.paths.length === 0;
  if (isEmpty && (ends.head ?? ends.base) !== undefined)
    workspace.warn("there is nothing to judge: the head has no commit that the base lacks");
  const faults = await checkNextPolicy(workspace, judgement.open);
  return { ...judgement, reasons: [...judgement.reasons, ...doubts, ...faults], open };
}

/** As the server's hook does, refuses a change that makes the policy faulty, and warns of one that removes it. */
async function checkNextPolicy(workspace: Workspace, open: OpenReview): Promise<Reason[]> {
  const { repo } = workspace;
  const change = Change.of(open);
  if (!change) return [];
  const removal = await removalWarning(repo, change.base, change.head);
  if (removal) workspace.warn(removal);
  const fault = await broughtPolicyFault(open);
  return fault ? [reason("faulty_policy", fault)] : [];
}

/** Says how the committed change makes the policy faulty. Null if it does not. */
export async function broughtPolicyFault(open: OpenReview): Promise<string | null> {
  const [{ repo }, change] = [open, Change.of(open)];
  const fault = change && (await policyFaultAt(repo, change.head));
  // A fault that the base had is not this change's, and the target has mended it since.
  if (!fault || (change.base && fault === (await policyFaultAt(repo, change.base)))) return null;
  return `this change makes the policy faulty: ${fault}`;
}

/** Judges the code that the review is open on: under a policy, with all between it and the target. */
export async function judge(gate: Gate, open: OpenReview, requestsLapse = true): Promise<Check> {
  const own = [
    ...(open.review ? [await unhidden(gate, open)] : []),
    ...(await unsettledSiblings(gate, open)),
  ];
  const checked = await judgeWith(gate, open, own, requestsLapse);
  const doubts = await missingCodeDoubts(gate, checked.open, own);
  return { ...checked, reasons: [...checked.reasons, ...doubts] };
}

const isOpen = ({ review }: Loaded) => review?.state === "open";

async function judgeWith(
  gate: Gate,
  open: OpenReview,
  own: Loaded[],
  requestsLapse: boolean,
): Promise<Check> {
  const { repo, target } = gate;
  const head = open.source.kind === "staged" ? null : open.code.head;
  if (gate.strict && target && head !== null) {
    if (!open.code.new && open.code.missing) throw open.code.missing;
    const base = await commonBase(repo, head, [target.tip], target.name);
    if (base instanceof ReviewError) throw base;
    // What has landed is judged as it was reviewed.
    const below = base === head ? open.code.base : target.tip;
    const judgement = await judgeCommits(gate, { target: below, head }, own);
    const from = base === head ? below : base;
    const code =
      from === open.code.base && !open.code.missing
        ? open.code
        : await compare(repo, from, new Snapshot(repo, head));
    return { ...judgement, open: { ...open, code } };
  }
  if (gate.strict && open.code.missing) throw open.code.missing;
  const strays = own.some(isOpen) ? [] : await strayReviews(gate, open, own);
  return { ...(await judgeReview(gate, open, [...own, ...strays], requestsLapse)), open };
}

/** The reasons why the review does not meet the target's policy. Null if there is none. */
export async function stillMissing(open: OpenReview): Promise<Reason[] | null> {
  try {
    const gate = await readGate(open.repo);
    return gate.strict ? (await judge(gate, open)).reasons : null;
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
    return [reason("cannot_tell", error.message)];
  }
}

/** The ids of the speaker's requests for changes in other reviews of this code, if there are any. */
export async function requestsElsewhere(
  gate: Gate,
  open: OpenReview,
  speaker: Speaker,
): Promise<string[] | undefined> {
  const own = [open, ...(await unsettledSiblings(gate, open))];
  const change = Change.of(open);
  const history =
    gate.strict && change && (await History.read(gate, change.base, change.head, own));
  const all = history ? [...own, ...(await objectingReviews(gate, history, [change], own))] : own;
  const requests = await gate.decide((trusts) =>
    all.slice(1).flatMap((loaded) => verdictsOf(loaded, all, trusts)),
  );
  const mine = requests.filter((it) => isRequest(it) && speakerKey(it) === speakerKey(speaker));
  return mine.length > 0 ? mine.map(({ id }) => id) : undefined;
}

async function requireHead(repo: Repository, revision: string): Promise<string> {
  const branch = await findBranch(repo, revision);
  const commit = (await resolveCommit(repo, revision)) ?? (branch && tipOf(repo, branch));
  if (commit) return commit;
  throw new ReviewError("invalid_input", `'${revision}' is no branch or commit here`, {
    hint: phrase`check the spelling of ${option("head")}, or fetch that commit`,
  });
}

/** The review that is named, else that of the head. A commit that has none can still be judged by others'. */
async function chooseReview(
  given: Workspace,
  gate: Gate,
  revision: string | undefined,
  named: string | null,
): Promise<OpenReview> {
  const { repo, options } = given;
  const isBranch =
    revision !== undefined && revision !== "HEAD" && (await findBranch(repo, revision));
  if (options.review !== undefined) return openReview(given);
  if (isBranch) return openReview({ ...given, options: { ...options, review: revision } });
  const isHere = named === null || ("commit" in given.head && given.head.commit === named);
  const workspace: Workspace = isHere
    ? given
    : {
        ...given,
        // A live review keeps what it opened for its own HEAD.
        repo: { ...repo, held: undefined },
        head: { kind: "detached", commit: named },
        checkout: () => Promise.resolve(new Snapshot(repo, named)),
      };
  return openReview(workspace).catch((error: unknown) => {
    const isUnreviewed = error instanceof ReviewError && error.code === "review_not_found";
    if (!isUnreviewed || workspace.head.kind !== "detached") throw error;
    // The usual hint is to start a review, which would be empty and so pass.
    if (!gate.strict && !named)
      throw new ReviewError(error.code, error.sentences.message, {
        hint: phrase`fetch the reviews and name one with ${option("review", "ID|BRANCH")}, or judge the commits with ${option("head", "HEAD")} ${option("base", "REF")}`,
      });
    const branch = { name: workspace.head.commit, local: null };
    const source = { kind: "branch", branch: branch.name } as const;
    return openNew(workspace, branchReviewName(branch), source, branch);
  });
}

/** The review on the change that the caller's head and base make, where those differ from its own. */
async function onChange(
  { repo, target }: Gate,
  open: OpenReview,
  wanted: string | null,
  fromTarget: boolean,
): Promise<OpenReview> {
  const { source, review, code } = open;
  const head = wanted ?? code.head;
  if (!fromTarget && head === code.head && (wanted === null || code.new)) return open;
  if (head === null || source.kind === "staged" || source.kind === "patch") {
    const message = phrase`${option("head")} and ${option("base")} go with a review of commits`;
    throw new ReviewError("usage", message, { hint: "leave them out, or name another review" });
  }
  if (wanted === null && !code.new && code.missing) throw code.missing;
  const base =
    fromTarget && target
      ? await commonBase(repo, head, [target.tip], target.name)
      : await findBase(repo, {
          branch: open.branch ?? {
            name: source.kind === "branch" ? source.branch : "",
            local: null,
          },
          head,
          chosen: source.kind === "branch" ? source.base : undefined,
          versions: review?.versions ?? [],
          events: review?.events,
          hasTrackedEdits: () => Promise.resolve(false),
        });
  if (fromTarget && base instanceof ReviewError) throw base;
  return { ...open, code: await compare(repo, base, new Snapshot(repo, head)) };
}

/** Without the target there is no policy to read, which must not look like there being none. */
async function checkPolicyWasRead(workspace: Workspace, gate: Gate, { code }: OpenReview) {
  const { repo } = workspace;
  if (gate.target || code.head === null) return;
  const hint = phrase`fetch the branch that the change is for, as \`${fetchCommandFor(repo)}\` does, and name it with ${option("base", "REF")}`;
  if (await hasPolicy(repo, code.head)) {
    const message = `the code has a ${POLICY_FILE}, but this clone lacks the target to read it from`;
    throw new ReviewError("base_not_found", message, { hint });
  }
  if (repo.config.remotes.length > 0)
    workspace.warn(phrase`this clone lacks the target branch, so no policy was read; ${hint}`);
}

/** The branch's other reviews of the same work, but those that a person closed knowing all objections. */
async function unsettledSiblings(gate: Gate, open: OpenReview): Promise<Loaded[]> {
  const { repo, branch } = open;
  const ids = branch ? generations(branchReviewName(branch), catalogOf(repo.refs).tips).ids : [];
  const siblings: Loaded[] = [];
  for (const id of ids.filter((it) => it !== open.id)) {
    const loaded = await unhidden(gate, await loadReview(repo, id));
    const { stored, review: whole } = loaded;
    if (!whole) siblings.push(loaded);
    if (!whole || (await isPast(gate, loaded))) continue;
    for (const { review } of await unpartedWorks(repo, stored, whole))
      if (await isSameWork({ ...open, id, stored, review }, review))
        siblings.push(gate.signatures ? loaded : { stored, review });
  }
  return unique(siblings);
}

function isPast(gate: Gate, loaded: Loaded): Promise<boolean> {
  const agentsDecide = !gate.strict && gate.repo.config.isTrue("review.agentsdecide");
  return gate.decide((trusts) => isSettled(loaded, agentsDecide, trusts));
}

/** For code without an open review: those of its commits under another name, as after a rename. */
async function strayReviews(gate: Gate, open: OpenReview, own: Loaded[]): Promise<Loaded[]> {
  const change = Change.of(open);
  if (!change || catalogOf(gate.repo.refs).tips.size === own.length) return [];
  const history = await History.read(gate, change.base, change.head, own);
  const sharing = reviewsSharing(history, history.commitsOf(change));
  const objecting = await objectingReviews(gate, history, [change], [...own, ...sharing]);
  const strays: Loaded[] = [];
  for (const loaded of [...sharing, ...objecting])
    if (!own.includes(loaded) && !(await isPast(gate, loaded))) strays.push(loaded);
  return strays;
}

/**
 * Code that this clone lacks does not pass. With its head alone, as in a shallow clone, an open review can be
 * judged. But a policy needs every commit, and without such a review nothing tells that no other is about them.
 */
async function missingCodeDoubts(gate: Gate, { code }: OpenReview, own: Loaded[]) {
  const { repo, rules, strict, target } = gate;
  if (code.missing && !code.new) return [cannotTell(code.missing)];
  if (!strict && own.some(isOpen)) return [];
  const isCut = !code.missing && code.head !== null && (await isCutOff(repo, code.base, code.head));
  const gap = isCut ? shallowError(repo, target?.name) : code.missing;
  if (!gap) return [];
  if (strict) return [cannotTell(gap)];
  const objects = (it: Loaded) =>
    hasObjections(it, rules.severity) && !own.some(({ stored }) => stored.id === it.stored.id)
      ? it
      : undefined;
  for (const other of await mapReviews(repo, objects, () => {}))
    if (!(await isPast(gate, other)))
      return [cannotTell(gap, "cannot tell whether another review is about this code: ")];
  return [];
}

/** The reason for what this clone lacks, with how to get it. */
function cannotTell({ message, hint }: ReviewError, lead = ""): Reason {
  return reason("cannot_tell", `${lead}${message}${hint ? `; ${hint}` : ""}`);
}

/** Where signatures count, the code to judge is not taken from events that anyone could have written. */
async function sourceDoubts(workspace: Workspace, gate: Gate, open: OpenReview): Promise<Reason[]> {
  const { repo, head, options } = workspace;
  const isCheckedOut = "commit" in head && head.commit === open.code.head;
  const isNamedBranch =
    options.review !== undefined && (await findBranch(repo, options.review)) !== null;
  const isCommitted = open.source.kind !== "staged";
  if (!gate.signatures || (isCommitted && (isCheckedOut || isNamedBranch))) return [];
  const whole = await unhidden(gate, open);
  const isDisputed = await gate.decide((trusts) => isSourceDisputed(whole, trusts));
  if (open.code.current && !isDisputed) return [];
  return [
    reason("cannot_tell", "no signer vouches for which code this review is about; name its head"),
  ];
}
