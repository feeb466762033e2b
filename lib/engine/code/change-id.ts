import { isUtf8 } from "node:buffer";
import { changeId } from "../../core/changeset/change-id.ts";
import type { ChangedFile } from "../../core/changeset/changeset.ts";
import type { Judged } from "../../core/review/verdicts.ts";
import { parsePatch } from "../../formats/patch/parse.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type Code, compare } from "./code.ts";

/** A patch's files for hashing. Bytes that are not UTF-8 stay distinct, so that no edit goes unseen. */
export function exactFiles(patch: Buffer): ChangedFile[] {
  if (isUtf8(patch)) return parsePatch(patch.toString()).files;
  const lines = patch.toString("latin1").split("\n");
  const decoded = lines.map((line) => {
    const bytes = Buffer.from(line, "latin1");
    if (isUtf8(bytes) || !/^[ +-]/.test(line)) return bytes.toString();
    return line.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  });
  return parsePatch(decoded.join("\n")).files;
}

/** The change id of the commits from `base` to `head`, both of which this clone must have. */
export async function changeIdOfRange(
  repo: Repository,
  base: string | null,
  head: string | null,
): Promise<string> {
  return changeIdOf(await compare(repo, base, new Snapshot(repo, head)));
}

/** What a verdict is about: the committed work, or all of a review of the index or of a patch. */
export async function judgedChange({ repo, source, code }: OpenReview): Promise<Judged> {
  const { base, head } = code;
  if (code.missing) return { changeId: null, head };
  const whole = !code.uncommitted || source.kind === "staged";
  return { changeId: await (whole ? changeIdOf(code) : changeIdOfRange(repo, base, head)), head };
}

export async function changeIdOf(code: Code): Promise<string> {
  return changeId(exactFiles(await code.patch()));
}
