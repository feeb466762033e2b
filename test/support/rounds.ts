import { diffReview } from "../../lib/actions/diff.ts";
import { emptyRepo, source } from "./sandbox.ts";

/** Changes the number at the end of one of `source`'s lines. */
export const setLine = (number, value) => (text) =>
  text.replace(new RegExp(`(const [a-z]+${number} = .*), \\w+\\);`), `$1, ${value});`);

/** `topic` edits line 20 of `a.ts`, which `main` has too, and adds `b.ts`. */
export function sharedFileRepo(args = "") {
  const repo = emptyRepo(args).write("a.ts", source()).commit("Base");
  repo.sh("git switch -q -c topic");
  return repo.edit("a.ts", setLine(20, "mine")).write("b.ts", source(10, 2)).commit("Change");
}

/** Commits to `main` whatever `change` does, and comes back. */
export function upstream(repo, change) {
  repo.sh("git switch -q main");
  change();
  repo.commit("Upstream").sh("git switch -q -");
  return repo;
}

/** The added and removed lines of a diff by path, each cut down to its sign and its last argument. */
export async function edits(repo, options = {}) {
  const { files } = await diffReview({ ...repo.options, ...options });
  const brief = ({ kind, text }) =>
    kind === "context" ? [] : (kind === "added" ? "+" : "-") + text.replace(/.*, (\w+)\);$/, "$1");
  return Object.fromEntries(
    files.map(({ path, hunks }) => [path, hunks.flatMap(({ lines }) => lines.flatMap(brief))]),
  );
}

/** The error that a promise is rejected with. */
export function refusal(promise) {
  return promise.then(
    () => Promise.reject(new Error("it was not refused")),
    (error) => error,
  );
}
