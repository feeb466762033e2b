// A tip's message says which branch and commit the review is about, so that a branch that was renamed
// finds its review without reading every other.
import type { Source } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import { type BranchLine, findBranchLines } from "../../formats/store/archive.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf, type Tip } from "../../io/store/tips.ts";

export interface TipTrailers {
  branch: string | undefined;
  head: string | undefined;
}

/** @param head the branch's tip, if it has commits of its own */
export function tipMessage(
  review: string,
  what: string,
  source: Source | undefined,
  head: string | null = null,
): string {
  const trailers =
    source?.kind === "branch" ? `\n${head ? `Head: ${head}\n` : ""}Branch: ${source.branch}\n` : "";
  return `Review ${review}: ${what}\n${trailers}`;
}

export async function readTrailers(
  repo: Repository,
  { oid }: Pick<Tip, "oid">,
): Promise<TipTrailers> {
  const message = (await repo.objects.commit(oid))?.message ?? "";
  return { branch: /^Branch: (.*)$/m.exec(message)?.[1], head: /^Head: (.*)$/m.exec(message)?.[1] };
}

/** What the messages of archived reviews said, for those that named this branch or this head. */
export async function archivedBranches(
  repo: Repository,
  branch: string,
  head: string | null = null,
): Promise<BranchLine[]> {
  const { archives, tips } = catalogOf(repo.refs);
  const blobs = unique(archives.flatMap(({ archive }) => archive.branches ?? []));
  const texts = await Promise.all(blobs.map((oid) => repo.objects.blob(oid)));
  return texts
    .flatMap((text) => findBranchLines(text?.toString() ?? "", branch, head))
    .filter(({ id }) => tips.has(id));
}
