import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { writeFileAtomically } from "../../io/atomic-file.ts";

/** A hash of the bundle, which the build fills in. */
declare const BUNDLE_ID: string;

const SEAL_BYTES = 20;
const STALE_AFTER_MS = 24 * 60 * 60 * 1000;

/**
 * Runs the bundled command line from V8's compiled code, which saves about a third of a small command.
 * Node 20 has no such cache of its own. Each command gets one on its first run; any can be deleted.
 */
export function launch(bundle: string, require: NodeJS.Require): void {
  const { mtimeMs, size } = statSync(bundle);
  // The size and the time also catch a bundle that was patched after it was built.
  const build = [BUNDLE_ID, size, Math.trunc(mtimeMs), process.versions.v8, process.arch].join("-");
  const folder = cacheFolder();
  const name = `${build}.${/^[a-z-]{1,16}$/.exec(process.argv[2] ?? "")?.[0] ?? "status"}`;
  const cachedData = folder === null ? undefined : quietly(() => load(join(folder, name)));

  const source = readFileSync(bundle, "latin1");
  const script = new Script(source, { filename: bundle, ...(cachedData && { cachedData }) });
  if (folder !== null && (!cachedData || script.cachedDataRejected)) {
    process.once(
      "exit",
      (status) => status === 0 && quietly(() => save(folder, name, build, script)),
    );
  }
  (script.runInThisContext() as (require: NodeJS.Require, filename: string) => void)(
    require,
    bundle,
  );
}

function cacheFolder(): string | null {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const root = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
  return root ? join(root, "git-review") : null;
}

/** A cache file starts with a hash of the rest. V8 checks none itself, and crashes on damaged code. */
function sealOf(code: Buffer): Buffer {
  return hash("sha1", code, "buffer");
}

function load(file: string): Buffer | undefined {
  const data = readFileSync(file);
  const code = data.subarray(SEAL_BYTES);
  return sealOf(code).equals(data.subarray(0, SEAL_BYTES)) ? code : undefined;
}

/** Saves this command's code, and removes that of other builds once it is a day old. */
function save(folder: string, name: string, build: string, script: Script): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const code = script.createCachedData();
  writeFileAtomically(join(folder, name), Buffer.concat([sealOf(code), code]), { flush: false });
  for (const other of readdirSync(folder).filter((file) => !file.startsWith(build))) {
    if (Date.now() - statSync(join(folder, other)).mtimeMs > STALE_AFTER_MS)
      rmSync(join(folder, other));
  }
}

/** Gives undefined in place of any failure, as the cache is never worth one. */
function quietly<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
