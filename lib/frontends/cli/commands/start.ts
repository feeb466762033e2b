import { basename } from "node:path";
import { ReviewError } from "../../../core/error.ts";
import { sourceLabel } from "../../terminal/look.ts";
import { command } from "../command.ts";
import { withGivenText } from "../message.ts";
import { TEXT, writeOptions, WRITING } from "../options.ts";
import { drawHint } from "../views/review.ts";
import { PULL_REQUEST } from "./forge/options.ts";

export const start = command({
  name: "start",
  operands: "[BRANCH|A..B|COMMIT]",
  summary: "Start a review of a branch, a range, a commit, the index, a patch or a pull request",
  description:
    "A branch needs no start, but this is how its review gets a title, a summary (`-m`) or another base. A range runs from the merge base, and follows the branches that it names. With `--review`, that review turns to the new source, and its notes follow.",
  examples: [
    'git review start --base develop --title "Log in with a passkey"',
    "git review start --patch fix.diff",
    "git review start --pr 42",
  ],
  options: {
    ...WRITING,
    base: { type: "string", value: "REF", describe: "What the branch is based on" },
    title: { type: "string", value: "TEXT", describe: "The review's title" },
    ...TEXT,
    staged: { type: "boolean", describe: "Review the index" },
    patch: {
      type: "string",
      value: "FILE",
      describe: "Review a patch file, or with - standard input",
    },
    ...PULL_REQUEST,
    pr: { ...PULL_REQUEST.pr, describe: "Fetch a pull request's head, and review it" },
    stack: {
      type: "boolean",
      describe: "Review each branch from here down to the base, each on the one below",
    },
    new: { type: "boolean", describe: "Close the open review, and start the next" },
    apart: {
      type: "boolean",
      describe: "Give a branch that shares a review with other work its own, with its notes",
    },
  },
  async run(args, console) {
    const [{ startReview }, { readBytes }] = await Promise.all([
      import("../../../actions/start.ts"),
      import("../input.ts"),
    ]);
    const {
      operands: [target],
      base,
      title,
      staged,
      patch: file,
    } = args;
    const patch =
      file === undefined
        ? undefined
        : { content: await readBytes(file), label: file === "-" ? undefined : basename(file) };
    const options = {
      ...writeOptions(args, console),
      target,
      base,
      title,
      staged,
      patch,
      fresh: args.new,
      apart: args.apart,
      stack: args.stack,
    };
    const { pr, repo } = args;
    if (pr !== undefined && args.stack)
      throw new ReviewError("usage", "--stack and --pr exclude each other", { hint: "give one" });
    if (pr === undefined && repo !== undefined)
      throw new ReviewError("usage", "--repo goes with --pr", {
        hint: "name the pull request too",
      });
    const begin = async (summary: string | undefined) => {
      if (pr === undefined) return startReview({ ...options, summary });
      const { startPullRequest } = await import("../../../actions/start-pull-request.ts");
      return startPullRequest({ ...options, summary, pr, repo });
    };
    console.print(await withGivenText(args, begin), (started, look) => {
      const { paint } = look;
      const { review, created, changed, isDefault, copiedFrom } = started;
      const below = started.stack?.slice(0, -1) ?? [];
      return [
        ...below.map(
          (it) =>
            `${it.created ? "Started" : "Continuing"} review ${paint.strong(it.id)} of ${sourceLabel(it.source)}`,
        ),
        `${created ? "Started" : changed ? "Updated" : "Continuing"} review ${paint.strong(review.id)} of ${sourceLabel(review.source)}`,
        ...(copiedFrom
          ? [
              `Copied this branch's notes and verdicts from review ${copiedFrom}, which keeps them too`,
            ]
          : []),
        `Add a note: git review add ${isDefault ? "" : `--review ${review.id} `}PATH:LINE -m TEXT`,
        ...drawHint(look, started.hint),
      ];
    });
  },
});
