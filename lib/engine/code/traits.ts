import { posix } from "node:path";
import type { FileTraits } from "../../core/changeset/changeset.ts";
import { readAttributes } from "../../io/git/attributes.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

/** What attributes say of the changed files, for those of which they say anything. */
export async function readTraits({ repo, code }: ReviewOnCode): Promise<Map<string, FileTraits>> {
  // A change that edits the attributes must not be able to put its own files out of sight.
  const editsAttributes = code.changedPaths.some((it) => posix.basename(it) === ".gitattributes");
  const traits = new Map<string, FileTraits>();
  for (const [path, it] of await readAttributes(repo, code.changedPaths)) {
    const own = {
      ...(it.filter && { filter: it.filter }),
      ...(it.textconv && { textconv: it.textconv }),
      ...(it.generated && !editsAttributes && { generated: true as const }),
    };
    if (Object.keys(own).length > 0) traits.set(path, own);
  }
  return traits;
}
