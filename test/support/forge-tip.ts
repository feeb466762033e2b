/** Writes a review's tip with plain git, as another program or a later release might. */
export function writeTip(repo, ref, files) {
  const index = repo.at(".", { GIT_INDEX_FILE: `${repo.env.HOME}/forged-index` });
  index.sh("git read-tree --empty");
  for (const [path, text] of Object.entries(files)) {
    index.sh(
      `git update-index --add --cacheinfo "100644,$(git hash-object -w --stdin),${path}"`,
      text,
    );
  }
  index.sh(`git update-ref ${ref} "$(git commit-tree -m forged "$(git write-tree)")"`);
}

/** Adds lines to a review under another writer's name. */
export function writeEvents(repo, review, lines, format = 1) {
  writeTip(repo, `refs/reviews/${review}/other`, {
    "review.json": JSON.stringify({ format, id: review }),
    "events/nested/more.jsonl": lines
      .map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`)
      .join(""),
  });
}

export const STAMP = {
  parents: [],
  at: "2026-01-01T00:00:00Z",
  author: { name: "Other", email: "other@example.com" },
  provenance: { kind: "human", producer: null },
};
