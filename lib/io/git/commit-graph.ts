import { records, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The history of some commits, read once, for questions that would each take a git process. */
export class CommitGraph {
  /** Newest first, and no parent before its child. */
  readonly #commits = new Map<string, { rank: number; parents: string[] }>();

  /** Reads the history of the named commits. Whatever is no id of a commit here is passed over. */
  static async read(repo: Repository, named: readonly string[]): Promise<CommitGraph> {
    const oids = [...new Set(named)].filter((it) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(it));
    const commits = await Promise.all(oids.map((oid) => repo.objects.commit(oid)));
    const input = oids.flatMap((oid, at) => (commits[at] ? `${oid}\n` : [])).join("");
    const graph = new CommitGraph();
    if (input === "") return graph;
    const output = await runGit(repo, ["rev-list", "--date-order", "--parents", "--stdin"], {
      input,
    });
    records(output, "\n").forEach((line, rank) => {
      const [oid = "", ...parents] = line.split(" ");
      graph.#commits.set(oid, { rank, parents });
    });
    return graph;
  }

  has(commit: string): boolean {
    return this.#commits.has(commit);
  }

  parents(commit: string): string[] {
    return this.#commits.get(commit)?.parents ?? [];
  }

  newest(commits: readonly string[]): string | undefined {
    return commits.toSorted((a, b) => this.#rank(a) - this.#rank(b))[0];
  }

  /** Whether `ancestor` is `commit` or in its history. */
  contains(commit: string, ancestor: string): boolean {
    if (!this.has(ancestor)) return false;
    const seen = new Set([commit]);
    for (const at of seen) {
      if (at === ancestor) return true;
      for (const parent of this.parents(at))
        if (this.#rank(parent) <= this.#rank(ancestor)) seen.add(parent);
    }
    return false;
  }

  #rank(commit: string): number {
    return this.#commits.get(commit)?.rank ?? Infinity;
  }
}
