import { join } from "node:path";
import { checkReview } from "../../lib/actions/check.ts";
import { giveVerdict } from "../../lib/actions/verdict.ts";
import { fold } from "../../lib/core/review/fold.ts";
import { latest } from "../../lib/core/review/order.ts";
import { withRepository } from "../../lib/io/git/repository.ts";
import { readStoredReview } from "../../lib/io/store/read.ts";
import { findProgram, testIf } from "./needs.ts";
import { setLine } from "./rounds.ts";
import { emptyRepo, source } from "./sandbox.ts";

export const testWithSsh = testIf(findProgram("ssh-keygen") !== undefined, "ssh-keygen");

export const person = (name) => ({ name, email: `${name.toLowerCase()}@example.com` });

/** Options for writing as someone. With `key`, they sign with that person's. */
export function as(repo, name, key?) {
  const signing = key && {
    sign: true,
    env: {
      ...repo.env,
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "review.signingKey",
      GIT_CONFIG_VALUE_0: join(repo.env.HOME, `${key}.key`),
    },
  };
  return { ...repo.options, author: person(name), ...signing };
}

export const signed = (repo, name) => as(repo, name, name);

export const approve = (repo, name = "Reviewer", options = {}) =>
  giveVerdict("approve", { ...as(repo, name), ...options });

export const requestChanges = (repo, name = "Reviewer", options = {}) =>
  giveVerdict("request-changes", { ...as(repo, name), ...options });

/** The codes of the reasons against the change, in one string. Empty if it passes. */
export async function against(repo, options = {}) {
  const { reasons } = await checkReview({ ...repo.options, ...options });
  return reasons.map(({ code }) => code).join(" ");
}

/** Makes a key for each name, and gives their list of allowed signers. */
export function makeKeys(repo, names) {
  const lineOf = (name) => {
    repo.sh(`ssh-keygen -q -t ed25519 -N '' -C '' -f "$HOME/${name}.key"`);
    return `${person(name).email} ${repo.read(`../${name}.key.pub`)}`;
  };
  return names.map(lineOf).join("");
}

/** As `sharedFileRepo`, with these settings under `[check]` on `main`. */
export function policyRepo(settings, { files = {}, signers = [] } = {}) {
  const repo = emptyRepo().write("a.ts", source());
  const lines = ["[check]", ...(signers.length > 0 ? ["signers = .signers"] : []), settings];
  repo.write(".reviewconfig", `${lines.join("\n")}\n`);
  if (signers.length > 0) repo.write(".signers", makeKeys(repo, signers));
  for (const [path, text] of Object.entries(files)) repo.write(path, text);
  repo.commit("Base").sh("git switch -q -c topic");
  return repo.edit("a.ts", setLine(20, "mine")).write("b.ts", source(10, 2)).commit("Change");
}

/** A review's stored entries, their fold, and the ids that a new event would have as parents. */
export function stored(repo, id) {
  return withRepository(repo.options, async (opened) => {
    const { entries } = await readStoredReview(opened, id);
    return { entries, review: fold(id, entries), parents: latest(entries) };
  });
}

/** Puts any lines under a writer's ref, as a program other than ours could. */
export function putLines(repo, id, lines, writer = "other", format = 1) {
  const text = lines.map((it) => `${typeof it === "string" ? it : JSON.stringify(it)}\n`).join("");
  const file = (path, data) =>
    `M 100644 inline ${path}\ndata ${Buffer.byteLength(data)}\n${data}\n`;
  repo.sh(
    "git fast-import --quiet --force",
    `commit refs/reviews/${id}/${writer}\ncommitter Other <other@example.com> 1 +0000\ndata 0\n` +
      file("review.json", `${JSON.stringify({ format, id })}\n`) +
      file("events/all.jsonl", text),
  );
}

export const stampOf = (name, kind = "human") => ({
  at: "2020-01-01T00:00:00Z",
  author: person(name),
  provenance: { kind, producer: null },
});
