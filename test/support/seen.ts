import { showReview } from "../../lib/index.ts";

/** What `show` gives in process, with the notes' texts and all that it warned of. */
export async function seen(repo, options = {}) {
  const warnings: string[] = [];
  const onWarning = (warning) => void warnings.push(warning);
  const shown = await showReview({ ...repo.options, ...options, onWarning });
  // Untyped, as the sandbox's JSON is, so that a test need not rule out each null.
  const { review, notes } = JSON.parse(JSON.stringify(shown));
  return {
    review,
    notes,
    bodies: shown.notes.map(({ body }) => body),
    warnings: warnings.join("\n"),
  };
}
