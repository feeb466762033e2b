import { complaint, records, tryGit } from "./process.ts";
import { promisorRemote } from "./promisor.ts";
import { despiteLocks } from "./refs.ts";
import type { Repository } from "./repository.ts";

export interface Transfer {
  /** A remote's name, or an address. */
  remote: string;
  /** Hears git's own progress. */
  onProgress?: ((text: string) => void) | undefined;
}

/** The most lines of a server's or a hook's message that are passed on. */
const MOST_LINES_SAID = 12;

/**
 * Fetches what `refspecs` name and touches nothing else. Null on success, else git's reason. With
 * `objectsOnly`, no ref moves.
 */
export async function fetchRefs(
  repo: Repository,
  { remote, onProgress }: Transfer,
  refspecs: string[],
  { objectsOnly = false } = {},
): Promise<string | null> {
  const options =
    "--no-tags --no-prune --no-write-fetch-head --no-recurse-submodules --no-auto-gc --refmap=".split(
      " ",
    );
  // With a partial clone's filter, each file of events would later be fetched on its own.
  if (promisorRemote(repo.config) === remote) options.push("--no-filter");
  if (objectsOnly) options.push("--dry-run");
  options.push(onProgress ? "--progress" : "--quiet");
  const { status, stderr } = await despiteLocks(
    repo,
    ["fetch", ...options, "--", remote, ...refspecs],
    {
      onStderr: onProgress,
    },
  );
  return status === 0 ? null : complaint(stderr);
}

export interface Pushed {
  /** The remote's refs that changed. */
  updated: string[];
  /** Null on success, else git's reason. */
  failure: string | null;
  /** Whether the remote was reached and turned refs down, so that another try may go through. */
  rejected: boolean;
}

/** Pushes without force, unless `flags` say otherwise. */
export async function pushRefs(
  repo: Repository,
  { remote, onProgress }: Transfer,
  refspecs: string[],
  { verify = true, flags = [] }: { verify?: boolean | undefined; flags?: string[] } = {},
): Promise<Pushed> {
  const settings = repo.config.remotes.includes(remote)
    ? ["-c", `remote.${remote}.mirror=false`]
    : [];
  const options = [
    "--porcelain",
    "--no-follow-tags",
    "--recurse-submodules=no",
    "--no-set-upstream",
    ...flags,
  ];
  if (!verify) options.push("--no-verify");
  if (onProgress) options.push("--progress");
  const args = [...settings, "push", ...options, "--", remote, ...refspecs];
  const { status, stdout, stderr } = await tryGit(repo, args, { onStderr: onProgress });
  const rows = records(stdout, "\n").map((line) => line.split("\t"));
  const updated = rows
    .filter(([flag = ""]) => /^[ *-]$/.test(flag))
    .map(([, refs = ""]) => refs.split(":")[1] ?? "");
  const refusals = rows.flatMap(([flag, , why = ""]) => (flag === "!" ? why : []));
  const refusal = refusals.find((why) => !why.includes("atomic push fail")) ?? refusals[0];
  const reason =
    refusal === undefined
      ? whyNotPushed(stderr)
      : [refusal, wordsOf(stderr.match(/(?<=^remote: ).*/gm) ?? [])].filter(Boolean).join(": ");
  return { updated, failure: status === 0 ? null : reason, rejected: refusal !== undefined };
}

/** Git says only that it failed where the `pre-push` hook refused, and the hook's words come before that. */
function whyNotPushed(stderr: string): string {
  const before = stderr.slice(0, Math.max(0, stderr.indexOf("error: failed to push some refs")));
  return wordsOf(before.split("\n")) || complaint(stderr);
}

/** A message of several lines as one, without progress, empty lines and rules. */
function wordsOf(lines: string[]): string {
  return lines
    .map((line) =>
      line
        .replaceAll("\x1b[K", "")
        .replace(/^\s*(error|fatal):/i, "")
        .trim(),
    )
    .filter(
      (line) => /[\p{L}\p{N}]/u.test(line) && !/^\w+ (objects|deltas|connectivity):/.test(line),
    )
    .slice(0, MOST_LINES_SAID)
    .join(" ")
    .replace(/(\w+:\/\/)[^/@\s]+@/g, "$1");
}

/** The object ids of a remote's refs below any of `prefixes`, by name, or git's reason for not knowing. */
export async function listRemoteRefs(
  repo: Repository,
  remote: string,
  ...prefixes: string[]
): Promise<Map<string, string> | { failure: string }> {
  const args = ["ls-remote", "--refs", "--", remote, ...prefixes.map((prefix) => `${prefix}*`)];
  const { status, stdout, stderr } = await tryGit(repo, args);
  if (status !== 0) return { failure: complaint(stderr) };
  const rows = records(stdout, "\n").map((line) => line.split("\t") as [string, string]);
  return new Map(
    rows.flatMap(([oid, ref]) => (prefixes.some((it) => ref.startsWith(it)) ? [[ref, oid]] : [])),
  );
}
