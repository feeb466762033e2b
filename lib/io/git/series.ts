import { type CommitIdentity, commitIdentity } from "../../core/changeset/commit-identity.ts";
import type { CommitView } from "../../core/series/commit.ts";
import { gitText, records } from "./process.ts";
import type { Repository } from "./repository.ts";

export interface SeriesCommit {
  view: CommitView;
  tree: string;
  identity: CommitIdentity;
}

/** The commits from `base` to `head`, each after its parents. */
export function readCommits(repo: Repository, base: string | null, head: string) {
  return logged(repo, ["--topo-order", "--reverse", head, ...(base ? [`^${base}`] : [])]);
}

/** Those of the same commits that change any of these files. Their numbers say nothing. */
export function readCommitsTouching(
  repo: Repository,
  base: string | null,
  head: string,
  paths: readonly string[],
) {
  return logged(repo, ["--no-merges", "--no-follow", head, ...(base ? [`^${base}`] : [])], paths);
}

/** One commit, or undefined if this clone lacks it. Its number says nothing. */
export async function readCommit(repo: Repository, id: string): Promise<SeriesCommit | undefined> {
  return (await repo.objects.commit(id)) ? (await logged(repo, ["-1", id]))[0] : undefined;
}

async function logged(
  repo: Repository,
  range: string[],
  paths: readonly string[] = [],
): Promise<SeriesCommit[]> {
  const format = "--format=%H %T %P%n%an%n%ae%n%aI%n%s%n%B";
  const plain = ["-z", "--encoding=UTF-8", "--no-show-signature", "--no-notes"];
  const text = await gitText(repo, [
    "--literal-pathspecs",
    "log",
    format,
    ...plain,
    ...range,
    "--",
    ...paths,
  ]);
  return Promise.all(
    records(text).map(async (record, at) => {
      const [ids = "", name = "", email = "", authoredAt = "", subject = "", ...lines] =
        record.split("\n");
      const [id = "", tree = "", ...parents] = ids.trim().split(" ");
      const identity = commitIdentity((await repo.objects.read(id))?.data?.toString() ?? "");
      const view = {
        number: at + 1,
        id,
        subject,
        message: lines.join("\n").trimEnd(),
        author: { name, email },
        authoredAt,
        parents,
        changeId: identity.header ?? identity.trailer,
      };
      return { view, tree, identity };
    }),
  );
}
