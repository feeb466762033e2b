import { cpSync, rmSync } from "node:fs";
import { archiveReviews, closeReview, listReviews } from "../../lib/index.ts";
import { source, topicRepo } from "./sandbox.ts";
import { note, sync } from "./sharing.ts";

/** Archives in process, and gives the result with its reviews' ids. */
export async function archive(repo, options = {}) {
  const result = await archiveReviews({ ...repo.options, ...options });
  return { ...result, ids: result.reviews.map(({ id }) => id) };
}

/** The refs below `refs/reviews`, or another folder, without their writers. */
export const refsIn = (repo, folder = "refs/reviews") =>
  repo
    .sh(`git for-each-ref --format='%(refname)' ${folder}`)
    .split("\n")
    .filter(Boolean)
    .map((ref) => ref.slice(folder.length + 1).replace(/\/[^/]*$/, ""));

export const listed = async (repo, options = { all: true }) =>
  (await listReviews({ ...repo.options, ...options })).reviews;

/** A branch off `main` that adds a file and has one note, "On NAME". It stays checked out. */
export async function reviewed(repo, name, seed) {
  repo.sh(`git switch -q -c ${name} main`);
  repo.write(`${name}.ts`, source(10, seed)).commit(`Add ${name}`);
  const { review, notes } = await note(repo, `On ${name}`, {}, { path: `${name}.ts`, start: 3 });
  return { id: review.id, note: notes[0].id };
}

let made: Awaited<ReturnType<typeof finishReview>> | undefined;

/**
 * An author and a reviewer have both written to `done`, which was merged and closed. `topic` is open. It is made
 * once, and each call puts it back as it was.
 */
export async function finishedReview() {
  const isNew = !made;
  made ??= await finishReview();
  const { HOME } = made.author.env;
  const [from, to] = isNew ? [HOME, `${HOME}.copy`] : [`${HOME}.copy`, HOME];
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true });
  return made;
}

async function finishReview() {
  const author = topicRepo();
  const open = (await note(author, "On topic")).review.id;
  const done = await reviewed(author, "done", 2);
  await sync(author.publish());
  const reviewer = author.clone("Reviewer", "-b done");
  await sync(reviewer);
  await note(reviewer, "Agreed");
  await sync(reviewer);
  await sync(author);
  await closeReview(author.options);
  author.sh("git switch -q main; git merge -q done; git push -q");
  await sync(author);
  await sync(reviewer);
  return { author, reviewer, server: author.at("../origin.git"), open, ...done };
}
