import type { Source } from "../../core/changeset/changeset.ts";
import type { Request } from "../../formats/appraise/notes.ts";
import type { CommitGraph } from "../../io/git/commit-graph.ts";
import { listRefs } from "../../io/git/notes.ts";
import type { Repository } from "../../io/git/repository.ts";
import { remoteTips } from "../code/branches.ts";

export interface AppraiseSource {
  source: Source;
  /** The latest commit under review. */
  head: string;
  /** Why the review is over. Null while it is open. */
  ending: "Submitted" | "Abandoned" | null;
}

/** The commits that a ref stands for here. */
export type TipsOf = (ref: string | null | undefined) => string[];

function branchName(ref: string | null | undefined): string | undefined {
  return ref?.startsWith("refs/heads/") ? ref.slice("refs/heads/".length) : undefined;
}

/**
 * Reads every ref. A clone may have a branch only from its remote, and reviews also name refs such as a
 * pull request's.
 */
export async function readTips(repo: Repository): Promise<TipsOf> {
  const refs = await listRefs(repo, "refs/");
  return (ref) => {
    const name = branchName(ref);
    return [refs.get(ref ?? "") ?? [], name ? remoteTips(repo, name) : []].flat();
  };
}

/**
 * Which code a review is about, which git-appraise does not store but works out.
 * @param commented the commits that its comments name
 */
export function appraiseSourceOf(
  tipsOf: TipsOf,
  graph: CommitGraph,
  commit: string,
  request: Request | undefined,
  commented: readonly string[],
): AppraiseSource {
  const first = request?.alias && graph.has(request.alias) ? request.alias : commit;
  const targets = tipsOf(request?.targetref);
  const isMerged = targets.some((tip) => graph.contains(tip, first));
  const ending = request && !request.targetref ? "Abandoned" : isMerged ? "Submitted" : null;
  const [branch, base] = [branchName(request?.reviewref), branchName(request?.targetref)];
  const tip = tipsOf(request?.reviewref).find((it) => graph.contains(it, first));
  if (!ending && branch && tip)
    return {
      source: { kind: "branch", branch, ...(base && targets.length > 0 && { base }) },
      head: tip,
      ending,
    };

  const head =
    (!ending && tip) ||
    (graph.newest(commented.filter((it) => graph.contains(it, first))) ?? first);
  const given = request?.basecommit;
  const isUsable = given && graph.has(given) && !graph.contains(given, first) && first === commit;
  const from = isUsable ? given : graph.parents(first).at(-1);
  return {
    source: from ? { kind: "range", from, to: head } : { kind: "commit", commit: head },
    head,
    ending,
  };
}
