import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/**
 * Runs the bundled command line from V8's compiled code, which saves about a third of a small command.
 * Node 20 has no such cache of its own. Each command gets one on its first run; any can be deleted.
 */
export function launch(bundle: string, require: NodeJS.Require): void {
  const { mtimeMs, size } = statSync(bundle);
  const build = `${size}-${Math.trunc(mtimeMs)}-${process.versions.v8}-${process.arch}`;
  const folder = cacheFolder();
  const name = `${build}.${/^[a-z-]{1,16}$/.exec(process.argv[2] ?? "")?.[0] ?? "status"}`;
  const cachedData = folder === null ? undefined : quietly(() => readFileSync(join(folder, name)));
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

const STALE_AFTER_MS = 24 * 60 * 60 * 1000;

function save(folder: string, name: string, build: string, script: Script): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const temporary = join(folder, `${name}.${process.pid}`);
  writeFileSync(temporary, script.createCachedData(), { flush: true });
  renameSync(temporary, join(folder, name));
  for (const other of readdirSync(folder).filter((file) => !file.startsWith(build))) {
    if (Date.now() - statSync(join(folder, other)).mtimeMs > STALE_AFTER_MS)
      rmSync(join(folder, other));
  }
}

/** The cache is never worth a failure. */
function quietly<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
