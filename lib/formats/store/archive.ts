// The names and texts in an archive's tree.
import { isReviewId } from "../../core/review/ids.ts";

/** What stands for the review in an archive's refs. No review is called so, as their ids end in a hash. */
export const ARCHIVE = "archive";
/** A release that reads only format 1 refuses the archive with a warning, and goes on. */
export const ARCHIVE_FORMAT = 2;
export const ARCHIVE_MANIFEST = `${JSON.stringify({ format: ARCHIVE_FORMAT, id: ARCHIVE })}\n`;

const SHARDS = 61;

/** The folder that has a review. The id's hash is left out, so that one folder has all generations of a name. */
export function shardOf(id: string): string {
  const end = id.lastIndexOf("-");
  let rest = 0;
  for (let at = 0; at < end; at++) rest = (rest * 256 + id.charCodeAt(at)) % SHARDS;
  return `${rest}`.padStart(2, "0");
}

export const isShard = (name: string) => /^\d\d$/.test(name);

/** The name of a review's tree in its folder. */
export const treeName = (id: string, index: number) => `${id}.${index + 1}`;

/** The review that an entry of a folder is for. Null for one that does not belong there. */
export function reviewIn(shard: string, name: string): string | null {
  const id = name.slice(0, Math.max(0, name.indexOf(".")));
  return isReviewId(id) && shardOf(id) === shard ? id : null;
}

/** A line of `branches`: what the message of one of a review's tips said. */
export interface BranchLine {
  id: string;
  branch: string;
  head: string | undefined;
}

export const encodeBranchLine = ({ id, head = "-", branch }: BranchLine) =>
  `${id} ${head} ${branch}\n`;

/** The lines with that branch, or with that head. The rest are not parsed, as there is one for every review. */
export function findBranchLines(text: string, branch: string, head: string | null): BranchLine[] {
  const found: BranchLine[] = [];
  for (const part of [` ${branch}\n`, ...(head ? [` ${head} `] : [])]) {
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
      const line = text.slice(text.lastIndexOf("\n", at) + 1, text.indexOf("\n", at));
      const [id = "", commit, name = ""] = line.split(" ");
      found.push({ id, branch: name, head: commit === "-" ? undefined : commit });
    }
  }
  return found;
}
