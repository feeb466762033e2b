import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { Origin } from "../../core/import/incoming.ts";
import type { Repository } from "../git/repository.ts";
import { writeLocalFile } from "./local-file.ts";

// leanreview drops the field that says where a file came from, so this clone keeps a note of it, by a
// digest of what does survive. The note is only a help: without it an import is more cautious.

const folder = ({ commonDir }: Repository) => join(commonDir, "review-exchanges");

/** The export that a file came from. Null if it is known to come from none, and undefined if it is not known. */
export function recallOrigin(repo: Repository, digest: string): Origin | null | undefined {
  try {
    return z.nullable(Origin).parse(JSON.parse(readFileSync(join(folder(repo), digest), "utf8")));
  } catch {
    return undefined;
  }
}

export function rememberOrigin(repo: Repository, digest: string, origin: Origin | null): void {
  try {
    writeLocalFile(repo, join(folder(repo), digest), JSON.stringify(origin));
  } catch {
    // A repository that cannot be written to can still be exported from.
  }
}
