import { addNote, showReview } from "../../lib/index.ts";
import { Editor } from "./lsp.ts";

const REVIEWER = { name: "Reviewer", email: "reviewer@example.com" };

/** Adds the reviewer's note, by default on a.ts, and gives its id. */
export async function note(repo, start, body, more = {}) {
  const input = { path: "a.ts", start, body, ...more };
  return (await addNote(input, { ...repo.options, author: REVIEWER })).notes[0].id;
}

export async function notesOf(repo) {
  return (await showReview(repo.options)).notes;
}

/** Runs `use` with an editor on the repository, and stops its server. */
export async function withEditor(repo, use, params = {}) {
  const editor = await Editor.start(repo, params);
  try {
    return await use(editor);
  } finally {
    await editor.stop();
  }
}
