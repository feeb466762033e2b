import { plural } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { writeOptions, WRITING } from "../options.ts";
import { counted } from "../views/counts.ts";

export const refresh = command({
  name: "refresh",
  summary: "Record the current version, and where the notes are in it",
  description:
    "The hook and every write do this too, and `show` is right without it. If the commits and files are as they were, nothing is written.",
  options: {
    adopt: {
      type: "boolean",
      describe: "Take this history as the review's own, after even its root commits were rewritten",
    },
    ...WRITING,
  },
  async run(args, console) {
    const { refreshReview } = await import("../../../actions/refresh.ts");
    console.print(
      await refreshReview({ ...writeOptions(args, console), adopt: args.adopt }),
      ({ review, changed, commitsChanged, counts }) => {
        if (!review) return ["There is no review here to refresh"];
        const outcome = changed
          ? `Recorded a new version of review ${review.id}`
          : commitsChanged
            ? `Recorded new commits for the latest version of review ${review.id}`
            : `Review ${review.id} is up to date`;
        return [[outcome, counted(counts)].filter(Boolean).join(": ")];
      },
    );
  },
});

export const afterRewrite = command({
  name: "after-rewrite",
  // Git passes "amend" or "rebase" to a hook that is set up by `hook.NAME.command`.
  operands: "[CAUSE]",
  summary: "What the post-rewrite hook runs",
  hidden: true,
  options: {},
  async run() {
    const action = await import("../../../actions/after-rewrite.ts");
    const { readText } = await import("../input.ts");
    // A commit must never seem to have failed because of us, and `show` is right without this.
    const report = process.stdin.isTTY ? "" : await readText("-").catch(() => "");
    const refreshed = await action.afterRewrite({}, report).catch(() => []);
    const total = (field: "moved" | "lost") =>
      refreshed.reduce((sum, { sinceLastVersion }) => sum + sinceLastVersion[field], 0);
    const [moved, lost] = [total("moved"), total("lost")];
    const news = [
      moved > 0 ? `${plural(moved, "note")} moved` : "",
      lost > 0
        ? `${plural(lost, "note is", "notes are")} unplaced now (see \`git review show\`)`
        : "",
    ].filter(Boolean);
    if (news.length > 0) process.stderr.write(`git review: ${news.join(", ")}\n`);
  },
});
