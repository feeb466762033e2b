// Whom one can ask for a review, and whom one might.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Hunk } from "../../core/changeset/changeset.ts";
import { compareText, groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { Author } from "../../core/review/event.ts";
import { findPerson, type KnownPerson, personKey } from "../../core/team/people.ts";
import { readCommits } from "../../io/git/changes.ts";
import { lineAuthors, parseContact, readMailmap, recentAuthors } from "../../io/git/people.ts";
import type { Repository } from "../../io/git/repository.ts";
import { summariseReviews } from "../catalog/summaries.ts";
import { readOwners } from "../gate/policy.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { mapFew } from "./newest.ts";

/** The most files whose history is read, and the most people who are suggested for it. */
const MOST_FILES = 40;
const MOST_SUGGESTED = 5;

/** The people that were typed: by address, or by a unique part of a name that the repository knows. */
export async function findPeople(repo: Repository, typed: readonly string[]): Promise<Author[]> {
  const addressed = typed.map(
    (text) =>
      parseContact(text) ?? (/^[^\s<>@]+@[^\s<>@]+$/.test(text) && { name: "", email: text }),
  );
  const known = await knownPeople(
    repo,
    addressed.flatMap((it) => it || []),
  );
  return typed.map((text, at) => findPerson(known, (addressed[at] || null)?.email ?? text));
}

/** Everyone in the history, the mailmap and the reviews, once each. */
async function knownPeople(repo: Repository, more: readonly Author[]): Promise<KnownPerson[]> {
  const [authors, summaries, mailmap] = await Promise.all([
    recentAuthors(repo),
    summariseReviews(repo, {}),
    readFile(join(repo.cwd, ".mailmap"), "utf8").catch(() => ""),
  ]);
  const all = [
    ...authors,
    ...mailmap.split("\n").flatMap((line) => parseContact(line) ?? []),
    ...summaries.flatMap(({ parts }) => [
      ...parts.speakers,
      ...parts.requested.map((it) => it.person),
    ]),
    ...more,
  ].filter(({ email }) => email !== "");
  const usual = await readMailmap(repo, all);
  return [...groupBy(all, (it) => personKey(usual(it))).values()].map((aliases) => {
    const names = aliases.map(usual);
    return { ...(names.find(({ name }) => name) ?? (names[0] as Author)), aliases };
  });
}

export const SuggestedReviewer = z.object({
  person: Author,
  /** How many of the changed files they own, by the target's CODEOWNERS. */
  owns: z.int(),
  /** How many of the lines that the change replaces or adjoins they last changed. */
  lines: z.int(),
});
export type SuggestedReviewer = z.infer<typeof SuggestedReviewer>;

/** The owners of the changed files, then those who wrote the changed lines. Never `asker` or an author. */
export async function suggestReviewers(
  open: OpenReview,
  asker: Author | undefined,
  options: RepositoryOptions,
): Promise<SuggestedReviewer[]> {
  const { repo, code } = open;
  const { base, head } = code;
  const files = (await code.files()).filter(({ oldPath, hunks }) => oldPath && hunks.length > 0);
  const [ownersOf, commits, written] = await Promise.all([
    readOwners(repo).catch((error: unknown) => {
      if (!(error instanceof ReviewError) || error.code !== "invalid_input") throw error;
      warn(options, `no owners are suggested: ${error.message}`);
      return null;
    }),
    head === null ? null : readCommits(repo, [head], base),
    mapFew(base === null ? [] : files.slice(0, MOST_FILES), ({ oldPath, hunks }) =>
      lineAuthors(repo, base ?? "", oldPath ?? "", hunks.flatMap(oldLinesOf)),
    ),
  ]);
  const addressed = (email: string) => ({ name: "", email });
  const owners = code.changedPaths.flatMap((path) => ownersOf?.(path) ?? []).map(addressed);
  const authors = [...(commits?.values() ?? [])].map(({ authorEmail }) => addressed(authorEmail));
  const [writers, excluded] = [written.flat(), [asker ?? [], authors].flat()];
  const usual = await readMailmap(repo, [...writers, ...owners, ...excluded]);
  const keyOf = (person: Author) => personKey(usual(person));
  const people = groupBy([...writers, ...owners], keyOf);
  for (const person of excluded) people.delete(keyOf(person));
  const owned = groupBy(owners, keyOf);
  return [...people]
    .map(([key, all]) => {
      const owns = owned.get(key)?.length ?? 0;
      return { person: usual(all[0] as Author), owns, lines: all.length - owns };
    })
    .sort(
      (a, b) => b.owns - a.owns || b.lines - a.lines || compareText(a.person.email, b.person.email),
    )
    .filter(({ owns }, at) => owns > 0 || at < MOST_SUGGESTED);
}

/** The runs of lines that a hunk removes, or where it only adds, the lines around it. */
function oldLinesOf({ lines }: Hunk): [number, number][] {
  const removed = lines.filter(({ kind }) => kind === "removed");
  const runs: [number, number][] = [];
  for (const { old } of removed.length > 0 ? removed : lines) {
    const last = runs.at(-1);
    if (last && old === last[1] + 1) last[1] = old;
    else if (old !== null) runs.push([old, old]);
  }
  return runs;
}
