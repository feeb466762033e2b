import { emptyRepo, type Repo, source } from "./sandbox.ts";

/** A branch `topic` of three commits, each of which adds a file: a.ts, b.ts and c.ts. */
export function seriesRepo() {
  const repo = emptyRepo().write("base.txt", source(20, 1)).commit("Base");
  repo.sh("git switch -q -c topic");
  for (const [at, name] of ["a", "b", "c"].entries())
    repo.write(`${name}.ts`, source(10, at + 2)).commit(`Add ${name}\n\nIt is needed.`);
  return repo;
}

/** An interactive rebase onto main, whose list of steps `script` edits with sed. */
export function rebase(repo: Repo, script: string) {
  const editor = `sh -c 'sed -e "${script}" "$0" > "$0.new"; mv "$0.new" "$0"'`;
  return repo
    .at(".", { GIT_SEQUENCE_EDITOR: editor, GIT_EDITOR: "true" })
    .sh("git rebase -qi main");
}

/** Stops at the commit of that number, runs `change`, and goes on. */
export function amendCommit(repo: Repo, number: number, change: string) {
  rebase(repo, `${number}s/^pick/edit/`);
  repo.sh(`${change}; GIT_EDITOR=true git rebase --continue`);
}
