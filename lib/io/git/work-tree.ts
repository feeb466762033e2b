import { accessSync, constants, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/digest.ts";
import { LIMITS } from "../../core/limits.ts";
import { quotePath } from "../../formats/patch/quoted-path.ts";
import { MODES } from "./object-reader.ts";
import { askGit, gitText, records, type RunOptions } from "./process.ts";
import { emptyTree, objectId, type Repository } from "./repository.ts";
import { entryOf, rawChanges, sameEntry, Snapshot } from "./snapshot.ts";
import { readStatus, statusPath } from "./status.ts";
import { fileOnDisk } from "./work-files.ts";

/**
 * How often the work tree is read, as an editor or a build may remove a file between our listing and
 * reading it.
 */
const ATTEMPTS = 3;

/** A file whose content on disk git has not seen. `mode` is null if it is untracked. */
interface Dirty {
  path: string;
  mode: string | null;
}

/** The index, laid over the commit that is checked out. */
export async function indexSnapshot(repo: Repository, head: string | null): Promise<Snapshot> {
  const changes = await rawChanges(
    repo,
    ["diff-index", "--cached", "--ita-invisible-in-index"],
    [head ?? emptyTree(repo)],
  );
  return new Snapshot(repo, head, new Map(changes.map((change) => [change.path, change.new])));
}

/** The files on disk, untracked ones included. Neither the index nor the object store is written. */
export async function workTreeSnapshot(
  repo: Repository,
  head: string | null,
  attempt = 1,
): Promise<Snapshot> {
  const snapshot = new Snapshot(repo, head);
  const status = (attempt === 1 && repo.held?.state?.status) || (await readStatus(repo));
  const dirty = applyStatus(snapshot, status);
  try {
    await layDirtyFiles(repo, snapshot, dirty);
  } catch (error) {
    if (attempt === ATTEMPTS) throw error;
    return workTreeSnapshot(repo, head, attempt + 1);
  }
  await Promise.all(
    [...snapshot.overlay].map(async ([path, entry]) => {
      if (sameEntry(entry, await snapshot.committedEntry(path))) snapshot.overlay.delete(path);
    }),
  );
  return snapshot;
}

/** The ids of files on disk after git's conversions. With `store`, their content is kept too. */
export async function hashFiles(
  repo: Repository,
  paths: string[],
  store: boolean,
  options?: RunOptions,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = [
    "-c",
    "core.safecrlf=false",
    "hash-object",
    ...(store ? ["-w"] : []),
    "--stdin-paths",
  ];
  const input = paths.map((path) => `${quotePath(path)}\n`).join("");
  return records(await gitText(repo, args, { ...options, input }), "\n");
}

/** Lays what the index already knows over the snapshot, and returns the rest. */
function applyStatus({ overlay }: Snapshot, status: readonly string[]): Dirty[] {
  const dirty: Dirty[] = [];
  for (const line of status) {
    const [fields, path] = [line.split(" "), statusPath(line)];
    const [type, states = ""] = fields;
    if (type === "?") dirty.push({ path, mode: null });
    else if (type === "u") dirty.push({ path, mode: fields[6] ?? MODES.file });
    else if (states.endsWith(".")) overlay.set(path, entryOf(fields[4], fields[7]));
    else dirty.push({ path, mode: fields[5] ?? MODES.file });
  }
  return dirty;
}

async function layDirtyFiles(repo: Repository, snapshot: Snapshot, dirty: Dirty[]): Promise<void> {
  const files: (Dirty & { stats: Stats })[] = [];
  const layContent = (file: Dirty, mode: string, data: Buffer) => {
    const [oid, tracked] = [objectId(repo, "blob", data), file.mode !== null];
    const load = () => Promise.resolve(data);
    snapshot.overlay.set(file.path, { mode, oid });
    snapshot.unstored.set(oid, { size: data.length, tracked, onDisk: false, load });
  };
  for (const { path, mode } of dirty) {
    const tracked = mode !== null;
    const file = fileOnDisk(repo.cwd, path);
    const stats = mode === "000000" ? undefined : readableStats(file);
    if (mode === MODES.submodule) {
      const oid = await submoduleHead(repo, path);
      if (oid) snapshot.overlay.set(path, { mode, oid });
    } else if (stats?.isSymbolicLink()) {
      layContent({ path, mode }, MODES.link, readlinkSync(file, "buffer"));
    } else if (!stats?.isFile()) {
      if (tracked) snapshot.overlay.set(path, null);
    } else if (!tracked && stats.size > LIMITS.fileBytes.most) {
      snapshot.unread.set(path, { id: digest(path), kind: "too-large", runs: [] });
    } else if (typeof file !== "string") {
      layContent({ path, mode }, mode ?? MODES.file, readFileSync(file));
    } else files.push({ path, mode, stats });
  }
  const oids = await hashFiles(
    repo,
    files.map(({ path }) => path),
    false,
  );
  files.forEach(({ path, mode, stats }, index) => {
    const oid = oids[index] ?? "";
    const executable = (stats.mode & 0o100) !== 0 && repo.config.get("core.filemode") !== "false";
    const tracked = mode !== null || snapshot.unstored.get(oid)?.tracked === true;
    snapshot.overlay.set(path, { mode: mode ?? (executable ? MODES.executable : MODES.file), oid });
    snapshot.unstored.set(oid, {
      size: stats.size,
      tracked,
      onDisk: true,
      load: () => loadConverted(repo, path, oid),
    });
  });
}

function readableStats(file: string | Buffer): Stats | undefined {
  try {
    const stats = lstatSync(file);
    if (stats.isFile()) accessSync(file, constants.R_OK);
    return stats;
  } catch {
    return undefined;
  }
}

function submoduleHead(repo: Repository, path: string): Promise<string | null> {
  const env = {
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_COMMON_DIR: undefined,
  };
  return askGit(
    { cwd: join(repo.cwd, path), env: repo.env },
    ["rev-parse", "--quiet", "--verify", "HEAD"],
    { env },
  );
}

/** The file as git would store it. Only a filter other than line-end conversion needs git itself. */
async function loadConverted(repo: Repository, path: string, oid: string): Promise<Buffer | null> {
  const raw = readFileSync(join(repo.cwd, path));
  if (objectId(repo, "blob", raw) === oid) return raw;
  const withLineFeeds = Buffer.from(raw.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  if (objectId(repo, "blob", withLineFeeds) === oid) return withLineFeeds;
  const [stored = oid] = await hashFiles(repo, [path], true);
  return repo.objects.blob(stored);
}
