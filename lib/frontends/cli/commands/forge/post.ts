import { EXIT_STATUS, ReviewError } from "../../../../core/error.ts";
import { command } from "../../command.ts";
import { writeOptions } from "../../options.ts";
import { report } from "../../report.ts";
import { NO_TEXT, POSTING } from "./options.ts";
import { withProgress } from "./progress.ts";
import { givesPayload, reportAsVette } from "./vette-failure.ts";

export const post = command({
  name: "post",
  operands: "[NUMBER|URL|BRANCH]",
  summary: "Post the review, or a vette payload, to a pull request",
  description:
    "It works with GitHub, GitLab, Gitea and Forgejo. Nothing is posted twice, so after a failure just post again. The token comes from `GH_TOKEN`, `GITLAB_TOKEN` or `GITEA_TOKEN`, else from `gh`, `glab` or `tea`. For a server of your own, set `review.forge` and `review.forgeUrl`.\n\nWith `--file`, `--stdin` or `--json TEXT` it posts a vette payload instead, with that tool's flags, output and exit codes. The pull request must then be named, except with `--dry-run`.",
  examples: ["git review post --dry-run", "git review post --pr 42 --file findings.json"],
  options: POSTING,
  report: (error, words, console) =>
    givesPayload(words) ? reportAsVette(error, words, console) : undefined,
  async run(args, console) {
    const [pr, another] = [...(args.pr ?? []), ...args.operands];
    if (another !== undefined)
      throw new ReviewError("usage", "the pull request is named twice", { hint: "name it once" });
    if (args.file || args.stdin || args.json?.some((text) => text !== NO_TEXT)) {
      const { postPayload } = await import("./post-payload.ts");
      return postPayload(pr, args, console);
    }
    if (args["head-sha"] !== undefined || args["run-dir"] !== undefined) {
      throw new ReviewError("usage", "--head-sha and --run-dir go with a vette payload", {
        hint: "a review's notes go to the pull request's head",
      });
    }
    const [{ postReview }, { drawPosted }] = await Promise.all([
      import("../../../../actions/post.ts"),
      import("./posted-view.ts"),
    ]);
    const options = {
      ...writeOptions(args, console),
      pr,
      repo: args.repo,
      dryRun: args["dry-run"],
    };
    const posted = await withProgress(console, (onProgress) =>
      postReview({ ...options, onProgress }),
    );
    console.print(posted, drawPosted);
    const { error } = posted;
    if (!error) return 0;
    if (console.json) return EXIT_STATUS[error.code];
    return report(new ReviewError(error.code, error.message, error), console);
  },
});
