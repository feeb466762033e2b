// Short ways to work on a review in process, as the stand-in must stay free to answer.
import { addNote } from "../../../lib/actions/add.ts";
import { postReview } from "../../../lib/actions/post.ts";
import { pullReview } from "../../../lib/actions/pull.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { emptyRepo, source } from "../sandbox.ts";

export async function note(repo, location, body, more = {}, options = {}) {
  return (await addNote({ body, ...more }, { ...repo.options, location, ...options })).notes[0].id;
}

export const post = (repo, options = {}) => postReview({ ...repo.options, ...options });
export const pull = (repo, options = {}) => pullReview({ ...repo.options, ...options });
export const shown = async (repo, options = {}) =>
  (await showReview({ ...repo.options, ...options })).notes;

/** How many of the pull request's bodies hold `text`. */
export const count = (pr, text) => pr.bodies.filter((body) => body.includes(text)).length;

/** A body as readers see it. */
export const visible = ({ body }) => body.replace(/\n\n<!-- git-review .* -->$/, "");

/** The error of a promise that must fail. */
export const failure = (promise) =>
  promise.then(
    () => ({ code: "none" }),
    (error) => error,
  );

/** `big.ts` changes at lines 10 and 50, `old.ts` is renamed and loses line 5, and `same.ts` stays. */
export function twoHunks() {
  const repo = emptyRepo().write("big.ts", source(60)).write("same.ts", source(9, 1));
  repo
    .write("old.ts", source(30, 2))
    .commit("Base")
    .sh("git switch -qc topic; git mv old.ts new.ts; sed -i 5d new.ts");
  return repo.edit("big.ts", (text) => text.replace(/, (10|50)\);/g, ", $1, true);")).commit();
}
