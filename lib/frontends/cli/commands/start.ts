import { basename } from "node:path";
import { sourceLabel } from "../../terminal/look.ts";
import { command } from "../command.ts";
import { withGivenText } from "../message.ts";
import { TEXT, writeOptions, WRITING } from "../options.ts";

export const start = command({
  name: "start",
  operands: "[BRANCH|A..B|COMMIT]",
  summary: "Start a review of a branch, a range, a commit, the index or a patch",
  description:
    "A branch needs no start, but this is how its review gets a title, a summary (`-m`) or another base. A range runs from the merge base, and follows the branches that it names. With `--review`, that review turns to the new subject, and its notes follow.",
  examples: [
    'git review start --base develop --title "Log in with a passkey"',
    "git review start --patch fix.diff",
  ],
  options: {
    ...WRITING,
    base: { type: "string", value: "REVISION", describe: "What the branch is based on" },
    title: { type: "string", value: "TEXT", describe: "The review's title" },
    ...TEXT,
    staged: { type: "boolean", describe: "Review the index" },
    patch: {
      type: "string",
      value: "FILE",
      describe: "Review a patch file, or with - standard input",
    },
    new: { type: "boolean", describe: "Close the open review, and start the next" },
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
    };
    console.print(
      await withGivenText(args, (summary) => startReview({ ...options, summary })),
      (started, { paint }) => {
        const { review, created, changed, isDefault } = started;
        return [
          `${created ? "Started" : changed ? "Updated" : "Continuing"} review ${paint.strong(review.id)} of ${sourceLabel(review.source)}`,
          `Add a note: git review add ${isDefault ? "" : `--review ${review.id} `}PATH:LINE -m TEXT`,
        ];
      },
    );
  },
});
