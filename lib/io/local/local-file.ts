import { dirname } from "node:path";
import { type FileOptions, writeFileAtomically } from "../atomic-file.ts";
import type { Repository } from "../git/repository.ts";
import { makeSharedFolder, sharedMode } from "../git/sharing-mode.ts";

/** Writes one of this clone's own files in the git directory, open to whoever shares the repository. */
export function writeLocalFile(
  { config }: Pick<Repository, "config">,
  path: string,
  content: string,
  options: FileOptions = {},
): void {
  const shared = sharedMode(config);
  makeSharedFolder(dirname(path), shared);
  writeFileAtomically(path, content, { flush: false, sharedMode: shared & 0o666, ...options });
}
