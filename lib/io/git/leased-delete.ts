// Deleting thousands of a remote's refs, each by compare-and-swap.
//
// Git compares each refspec and each `--force-with-lease=REF:OID` with every ref of the remote, which takes hours
// for tens of thousands. Patterns with `--prune` are quick, and so is a lease that a remote-tracking ref gives. The
// remote's own tracking refs will not do, as a fetch could move them. So the push goes through a copy of the remote,
// whose tracking refs are the leases.
import { digest } from "../../core/digest.ts";
import { gitText, records } from "./process.ts";
import { swapRefs } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { type Pushed, pushRefs, type Transfer } from "./transport.ts";

const COPY = "git-review-archive";
/** The settings that say how a remote is reached. */
const COPIED = ["url", "pushurl", "receivepack", "proxy", "proxyauthmethod", "vcs"];

/**
 * Empties folders of a remote's refs. It fails if one has a ref that is not as expected, and then changes none
 * where the host can do that.
 * @param expected object ids by the remote's name for each ref
 */
export async function deleteFolders(
  repo: Repository,
  transfer: Transfer,
  expected: ReadonlyMap<string, string>,
  { verify }: { verify?: boolean | undefined },
): Promise<Pushed> {
  const leases = `refs/review-leases/${digest(transfer.remote).slice(0, 8)}/`;
  const folders = new Set([...expected.keys()].map((ref) => ref.slice(0, ref.lastIndexOf("/"))));
  const refspecs = [...folders].map((folder) => `refs/none/${folder}/*:${folder}/*`);
  const through = { ...repo, env: withCopy(repo, transfer.remote, leases) };
  const push = (...more: string[]) =>
    pushRefs(through, { ...transfer, remote: COPY }, refspecs, {
      verify,
      flags: ["--prune", "--force-with-lease", "--no-force-if-includes", ...more],
    });
  await setLeases(repo, leases, expected);
  try {
    // Without --atomic, the remote rewrites its file of packed refs for each one.
    const pushed = await push("--atomic");
    return /does not support --atomic/.test(pushed.failure ?? "") ? await push() : pushed;
  } finally {
    await setLeases(repo, leases, new Map());
  }
}

/** Makes these the only leases. A run that was killed may have left others. */
async function setLeases(
  repo: Repository,
  folder: string,
  expected: ReadonlyMap<string, string>,
): Promise<void> {
  const wanted = new Map([...expected].map(([ref, oid]) => [folder + ref, oid]));
  const listed = await gitText(repo, ["for-each-ref", "--format=%(refname) %(objectname)", folder]);
  const now = new Map(records(listed, "\n").map((line) => line.split(" ") as [string, string]));
  const updates = [...new Set([...now.keys(), ...wanted.keys()])]
    .map((ref) => ({ ref, from: now.get(ref) ?? null, to: wanted.get(ref) ?? null }))
    .filter(({ from, to }) => from !== to);
  // If another run moves them meanwhile, a lease is missing and the push is refused.
  await swapRefs(repo, updates);
}

/** The environment in which git knows the copy. An address may hold a token, so it is not given as an argument. */
function withCopy({ config, env }: Repository, remote: string, leases: string): NodeJS.ProcessEnv {
  const settings = config.remotes.includes(remote)
    ? COPIED.flatMap((name) => config.all(`remote.${remote}.${name}`).map((it) => [name, it]))
    : [["url", remote]];
  settings.push(["fetch", `+refs/*:${leases}refs/*`]);
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([name, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, `remote.${COPY}.${name}`],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return {
    ...env,
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: `${first + settings.length}`,
  };
}
