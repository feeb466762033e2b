// Who git knows: commits' authors, the mailmap, and who last changed a line.
import { unique } from "../../core/collections.ts";
import type { Author } from "../../core/review/event.ts";
import { records, runGit, tryGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** How far back history is read for names. */
const MOST_COMMITS = 20_000;

/** The `Name <address>` at the start of a line. */
export function parseContact(line: string): Author | null {
  const [, name, email] = /^([^<>#]*)<([^<>]*)>/.exec(line) ?? [];
  return name === undefined || email === undefined ? null : { name: name.trim(), email };
}

function formatContact({ name, email }: Author): string {
  const plain = (text: string) => text.replace(/[<>\p{Cc}]/gu, "");
  return `${plain(name)} <${plain(email)}>`;
}

/** A commit's author, or null if this clone lacks the commit. */
export async function commitAuthor(repo: Repository, commit: string): Promise<Author | null> {
  const text = (await repo.objects.read(commit))?.data?.toString() ?? "";
  return parseContact(/^author (.*)/m.exec(text)?.[1] ?? "");
}

/** The authors of the commits on all branches, as the commits name them, the latest first. */
export async function recentAuthors(repo: Repository): Promise<Author[]> {
  const format = ["--no-commit-header", "--encoding=UTF-8", "--format=%an <%ae>"];
  const args = ["rev-list", `--max-count=${MOST_COMMITS}`, ...format, "--branches", "--remotes"];
  return unique(records(await runGit(repo, args), "\n")).flatMap((it) => parseContact(it) ?? []);
}

/** Gives any of `people` as the mailmap names them. */
export async function readMailmap(
  repo: Repository,
  people: readonly Author[],
): Promise<(person: Author) => Author> {
  const asked = unique(people.map(formatContact));
  const input = asked.map((it) => `${it}\n`).join("");
  const answers = records(await runGit(repo, ["check-mailmap", "--stdin"], { input }), "\n");
  const usual = new Map(asked.map((it, at) => [it, parseContact(answers[at] ?? "")]));
  return (person) => usual.get(formatContact(person)) ?? person;
}

/** Who last changed each of the lines, white space aside. Empty if git cannot tell. */
export async function lineAuthors(
  repo: Repository,
  commit: string,
  path: string,
  spans: readonly (readonly [start: number, end: number])[],
): Promise<Author[]> {
  const ranges = spans.map(([start, end]) => `-L${start},${end}`);
  const args = ["blame", "--line-porcelain", "--no-textconv", "-w", ...ranges, commit, "--", path];
  const { stdout } = await tryGit(repo, args);
  const found = stdout.toString().matchAll(/^author (.*)\nauthor-mail <(.*)>$/gm);
  return [...found].map(([, name = "", email = ""]) => ({ name, email }));
}
