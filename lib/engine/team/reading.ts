// How one reader stands to a review's code.
import type { Speaker } from "../../core/review/speaker.ts";
import type { ViewedState } from "../../core/review/viewed.ts";
import { authorEmail } from "../../io/git/recent-commits.ts";
import type { OpenReview } from "../open/open-review.ts";
import { changedFileNames, viewedStates } from "../rounds/viewed.ts";

export async function filesByState(open: OpenReview, reader: Speaker | null) {
  const [paths, stateOf] = await Promise.all([
    changedFileNames(open.code),
    viewedStates(open, reader),
  ]);
  const files: Record<ViewedState, string[]> = { viewed: [], changed: [], unread: [] };
  for (const path of paths) files[stateOf(path)].push(path);
  return files;
}

export async function wroteTheChange(
  { repo, code }: OpenReview,
  reader: Speaker,
): Promise<boolean> {
  const email =
    code.head === code.base || code.head === null ? null : await authorEmail(repo, code.head);
  return email === null
    ? code.uncommitted && code.current
    : email.toLowerCase() === reader.author.email.toLowerCase();
}
