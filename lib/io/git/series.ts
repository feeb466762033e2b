import { type CommitIdentity, commitIdentity } from "../../core/changeset/commit-identity.ts";
import type { CommitView } from "../../core/series/commit.ts";
import { gitText, records } from "./process.ts";
import type { Repository } from "./repository.ts";

export interface SeriesCommit {
  view: CommitView;
  tree: string;
  identity: CommitIdentity;
}

type LoggedCommit = Omit<CommitView, "number" | "changeId">;

/** The commits from `base` to `head`, each after its parents. */
export function readSeriesCommits(repo: Repository, base: string | null, head: string) {
  return logged(repo, ["--topo-order", "--reverse", head, ...(base ? [`^${base}`] : [])]);
}

/**
 * Those commits of a long range that `isWanted`, without merges. Their numbers say nothing.
 * @param range with `paths`, only commits that change one of those files
 */
export function readCommitsLike(
  repo: Repository,
  { base, head, paths = [] }: { base: string | null; head: string; paths?: readonly string[] },
  isWanted: (view: LoggedCommit) => boolean,
) {
  const range = ["--no-merges", "--no-follow", head, ...(base ? [`^${base}`] : [])];
  return logged(repo, range, paths, isWanted);
}

/** One commit, or undefined if this clone lacks it. Its number says nothing. */
export async function readCommit(repo: Repository, id: string): Promise<SeriesCommit | undefined> {
  return (await repo.objects.commit(id)) ? (await logged(repo, ["-1", id]))[0] : undefined;
}

async function logged(
  repo: Repository,
  range: string[],
  paths: readonly string[] = [],
  isWanted: (view: LoggedCommit) => boolean = () => true,
): Promise<SeriesCommit[]> {
  const format = "--format=%H %T %P%n%an%n%ae%n%aI%n%s%n%B";
  const plain = ["-z", "--encoding=UTF-8", "--no-show-signature", "--no-notes"];
  const args = ["--literal-pathspecs", "log", format, ...plain, ...range, "--", ...paths];
  const commits = records(await gitText(repo, args)).map(parseRecord);
  return Promise.all(
    commits
      .filter(({ view }) => isWanted(view))
      .map(async ({ view, tree }, at) => {
        const identity = commitIdentity((await repo.objects.read(view.id))?.data?.toString() ?? "");
        const changeId = identity.header ?? identity.trailer;
        return { view: { number: at + 1, ...view, changeId }, tree, identity };
      }),
  );
}

function parseRecord(record: string): { view: LoggedCommit; tree: string } {
  const [ids = "", name = "", email = "", authoredAt = "", subject = "", ...lines] =
    record.split("\n");
  const [id = "", tree = "", ...parents] = ids.trim().split(" ");
  const message = lines.join("\n").trimEnd();
  return { view: { id, subject, message, author: { name, email }, authoredAt, parents }, tree };
}
