import type { Archived } from "../../../actions/archive.ts";
import { command } from "../command.ts";
import { wholeNumber } from "../options.ts";

export const archive = command({
  name: "archive",
  summary: "Fold closed and landed reviews into one ref, here and on a remote",
  description:
    "Each writer of each review costs a ref, which every fetch and push lists. Archived reviews work as before, but cannot be deleted. Everyone who uses the remote should upgrade first, as a release without `archive` does not see archived reviews.",
  examples: ["git review archive --older-than 90 --dry-run", "git review archive --yes"],
  options: {
    "older-than": {
      type: "string",
      value: "DAYS",
      coerce: wholeNumber("older-than"),
      describe: "Only reviews that have been quiet for this long",
    },
    remote: {
      type: "string",
      value: "REMOTE",
      describe: "The remote to archive on, in place of where `git push` goes",
    },
    "dry-run": {
      type: "boolean",
      alias: "n",
      describe: "Say what would be archived, and change nothing",
    },
    yes: { type: "boolean", alias: "y", describe: "Do not ask first" },
    verify: { type: "boolean", negated: true, describe: "Skip the pre-push hook" },
  },
  async run({ "older-than": olderThan, remote, "dry-run": dryRun, yes, verify }, console) {
    const [{ archiveReviews }, { archiveQuestion, drawArchived }] = await Promise.all([
      import("../../../actions/archive.ts"),
      import("../views/archive.ts"),
    ]);
    const ask = async (planned: Archived) =>
      (await import("../input.ts")).confirm(...archiveQuestion(planned));
    const archived = await archiveReviews({
      ...console.actionOptions,
      olderThan,
      remote,
      dryRun,
      verify,
      confirm: yes ? undefined : ask,
      onProgress: console.progress,
    });
    console.print(archived, drawArchived);
  },
});
