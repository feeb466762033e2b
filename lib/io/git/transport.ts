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

/** Fetches what `refspecs` name and touches nothing else. Null on success, else git's reason. */
export async function fetchRefs(
  repo: Repository,
  { remote, onProgress }: Transfer,
  refspecs: string[],
): Promise<string | null> {
  const options =
    "--no-tags --no-prune --no-write-fetch-head --no-recurse-submodules --no-auto-gc --refmap=".split(
      " ",
    );
  // With a partial clone's filter, each file of events would later be fetched on its own.
  if (promisorRemote(repo.config) === remote) options.push("--no-filter");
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

/** Pushes without force. `tracking` is a fetch refspec that records here what the remote took. */
export async function pushRefs(
  repo: Repository,
  { remote, onProgress }: Transfer,
  refspecs: string[],
  { tracking, verify = true }: { tracking?: string; verify?: boolean | undefined } = {},
): Promise<Pushed> {
  const settings = repo.config.remotes.includes(remote)
    ? [
        "-c",
        `remote.${remote}.mirror=false`,
        ...(tracking ? ["-c", `remote.${remote}.fetch=${tracking}`] : []),
      ]
    : [];
  const options = [
    "--porcelain",
    "--no-follow-tags",
    "--recurse-submodules=no",
    "--no-set-upstream",
  ];
  if (!verify) options.push("--no-verify");
  if (onProgress) options.push("--progress");
  const args = [...settings, "push", ...options, "--", remote, ...refspecs];
  const { status, stdout, stderr } = await tryGit(repo, args, { onStderr: onProgress });
  const rows = records(stdout, "\n").map((line) => line.split("\t"));
  const updated = rows
    .filter(([flag = ""]) => /^[ *-]$/.test(flag))
    .map(([, refs = ""]) => refs.split(":")[1] ?? "");
  const refusal = rows.find(([flag]) => flag === "!")?.[2];
  const said = /^remote: (?!\w+ (?:objects|deltas):)(.*\S)/m.exec(stderr)?.[1];
  const reason =
    refusal === undefined ? complaint(stderr) : [refusal, said].filter(Boolean).join(": ");
  return { updated, failure: status === 0 ? null : reason, rejected: refusal !== undefined };
}

/** The names of the remote's refs below `prefix`, or git's reason for not knowing. */
export async function listRemoteRefs(
  repo: Repository,
  remote: string,
  prefix: string,
): Promise<string[] | { failure: string }> {
  const { status, stdout, stderr } = await tryGit(repo, [
    "ls-remote",
    "--refs",
    "--",
    remote,
    `${prefix}*`,
  ]);
  if (status !== 0) return { failure: complaint(stderr) };
  return records(stdout, "\n")
    .map((line) => line.split("\t")[1] ?? "")
    .filter((ref) => ref.startsWith(prefix));
}
