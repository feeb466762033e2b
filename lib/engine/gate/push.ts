// What a server lets a push do.
import { ReviewError } from "../../core/error.ts";
import { DEFAULT_POLICY } from "../../core/gate/policy.ts";
import { shortId } from "../../core/text/wording.ts";
import { branchName, branchTip, readHead } from "../../io/git/head.ts";
import { isAncestor } from "../../io/git/history.ts";
import { type Repository, withArchives } from "../../io/git/repository.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { droppedEvents } from "./dropped-events.ts";
import { gateOf } from "./gate.ts";
import { judgeCommits } from "./judge.ts";
import { policyFaultAt, readPolicy, removalWarning } from "./policy.ts";

/** Where a push would put each ref. Null deletes it. */
export type Push = ReadonlyMap<string, string | null>;

export interface Refusal {
  ref: string;
  message: string;
  details: string[];
}

/** The names in `review.protect`, which may have a `*`, else HEAD's branch. */
export async function protectedNames(repo: Repository): Promise<string[]> {
  const named = repo.config.all("review.protect").flatMap((it) => it.match(/[^\s,]+/g) ?? []);
  if (named.length > 0) return named.map(branchName);
  const head = await readHead(repo);
  return head.kind === "detached" ? [] : [head.branch];
}

/** Warns where `review.protect` protects less than it may seem to. */
export async function warnOfUnprotected(repo: Repository, options: RepositoryOptions) {
  if (repo.config.all("review.protect").length === 0) return;
  const [names, head] = await Promise.all([protectedNames(repo), readHead(repo)]);
  if (head.kind !== "detached" && !names.some((it) => matches(it, head.branch)))
    warn(options, `HEAD's branch ${head.branch} is not protected; add it to review.protect`);
  const branches = [...repo.refs.oids.keys(), ...repo.refs.targets.keys()].filter((ref) =>
    ref.startsWith("refs/heads/"),
  );
  for (const name of names)
    if (!branches.some((ref) => matches(name, branchName(ref))))
      warn(options, `'${name}' in review.protect matches no branch yet`);
}

function matches(pattern: string, branch: string): boolean {
  const literals = pattern.split("*").map((it) => it.replace(/\W/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(branch);
}

/** Every reason to refuse the push. Where each ref is now is read here, and not taken from the pusher. */
export async function refusalsOf(
  opened: Repository,
  given: Push,
  options: RepositoryOptions,
): Promise<Refusal[]> {
  const resolved = (ref: string) => opened.refs.targets.get(ref) ?? ref;
  const push: Push = new Map([...given].map(([ref, to]) => [resolved(ref), to]));
  const [before, after] = [await withRefs(opened, new Map()), await withRefs(opened, push)];
  const names = (await protectedNames(opened)).map((it) =>
    branchName(resolved(`refs/heads/${it}`)),
  );
  const dropped = await droppedEvents(before, after);
  const refusals = dropped.map((drop): Refusal => ({ ...drop, details: [] }));
  for (const [ref, to] of push) {
    const isProtected =
      ref.startsWith("refs/heads/") && names.some((it) => matches(it, branchName(ref)));
    const refusal = isProtected && (await judgeUpdate(before, after, branchName(ref), to));
    if (refusal) refusals.push({ ref, ...refusal });
    if (!isProtected || refusal || to === null) continue;
    const removal = await removalWarning(after, branchTip(before, branchName(ref)), to);
    if (removal) warn(options, `${ref}: ${removal}`);
  }
  return refusals;
}

/** The repository after the push, with only the refs that clones fetch: no other can be said to hold an event. */
function withRefs(repo: Repository, push: Push): Promise<Repository> {
  const shared = [...new Map([...repo.refs.oids, ...push])].flatMap(([ref, oid]) =>
    oid !== null && /^refs\/(heads|reviews)\//.test(ref) ? [[ref, oid] as const] : [],
  );
  return withArchives(repo, { ...repo.refs, oids: new Map(shared) });
}

async function judgeUpdate(
  before: Repository,
  after: Repository,
  name: string,
  head: string | null,
): Promise<Omit<Refusal, "ref"> | null> {
  const refusal = (message: string, ...details: string[]) => ({ message, details });
  const old = branchTip(before, name);
  if (head === old) return null;
  if (head === null) return refusal("a protected branch cannot be deleted");
  if (old !== null && !(await isAncestor(before, old, head)))
    return refusal("a protected branch cannot be rewound; fetch it, and merge or rebase");
  // A new branch is judged as a change to HEAD's. The first of all has nothing to be judged by.
  const main = await readHead(before);
  const tip = old ?? ("commit" in main ? main.commit : null);
  try {
    if (tip !== null && !(await isAncestor(before, head, tip))) {
      const target = { name, tip };
      const gate = gateOf(after, target, (await readPolicy(after, target)) ?? DEFAULT_POLICY);
      const { reasons, blockers } = await judgeCommits(gate, { target: tip, head });
      const notes = new Map(blockers.flatMap((it) => it.notes).map((it) => [it.id, it.body]));
      const details = reasons.flatMap(({ message, ids }) => [
        message,
        ...ids.flatMap((id) => {
          const body = notes.get(id);
          return body === undefined
            ? []
            : `  ${shortId(id)}  ${body.split("\n", 1)[0]?.slice(0, 60)}`;
        }),
      ]);
      if (reasons.length > 0)
        return refusal(`${shortId(tip)}..${shortId(head)} does not pass review`, ...details);
    }
    // A faulty policy would refuse every later push, the one that mends it too.
    const fault = await policyFaultAt(after, head);
    if (fault === null) return null;
    const hint = `that is in the pushed commit ${shortId(head)}; mend it, and push again`;
    return refusal("this change makes the policy faulty", fault, hint);
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code !== "invalid_input") throw error;
    return refusal("the policy is faulty", error.message, error.hint ?? "");
  }
}
