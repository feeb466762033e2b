import { addNote, showReview, type Synced, syncReviews } from "../../lib/index.ts";
import { topicRepo } from "./sandbox.ts";

export const note = async (repo, body, options = {}, place = {}) =>
  addNote({ body, ...place }, { ...repo.options, ...options });

export const bodies = async (repo, options = {}) =>
  (await showReview({ ...repo.options, ...options })).notes.map(({ body }) => body).sort();

/** Syncs in process, and gives the result with the warnings, or with the error. */
export async function sync(repo, options = {}) {
  const warnings: string[] = [];
  const onWarning = (text) => warnings.push(text);
  const result = await syncReviews({ ...repo.options, onWarning, ...options }).catch((error) => ({
    error,
  }));
  return { ...result, warnings: warnings.join("\n") } as Synced & {
    warnings: string;
    error: { code: string; message: string; hint: string };
  };
}

/** The ids of the reviews that a remote has. */
export const reviewsOn = (repo, remote = "origin") => [
  ...new Set(repo.sh(`git ls-remote ${remote}`).match(/(?<=refs\/reviews\/)[^/\n]+/g)),
];

/** Runs the commands that a message gives between backticks, as its reader would. */
export function follow(repo, message, which = /./) {
  for (const [, command] of message.matchAll(/`(.*?)`/g)) if (which.test(command)) repo.sh(command);
}

/** An author and a reviewer who both have a review with one note, "first". */
export async function sharedReview() {
  const author = topicRepo().publish();
  const { review, notes } = await note(author, "first", {}, { path: "a.ts", start: 20 });
  await sync(author);
  const reviewer = author.clone("Reviewer");
  await sync(reviewer);
  const ref = author.sh("git for-each-ref --format='%(refname)' refs/reviews").trim();
  return {
    author,
    reviewer,
    server: author.at("../origin.git"),
    id: review.id,
    first: notes[0].id,
    ref,
  };
}
