import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file of this package, wherever the running code lies in it: as source, compiled or bundled. */
export function packageFile(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder))
    folder = dirname(folder);
  return join(folder, ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string })
    .version;
}

/** A hash of the built program. Caches are tied to it, as a version may be built twice. */
export function buildId(): string {
  return readFileSync(packageFile("dist", "build-id"), "utf8");
}
