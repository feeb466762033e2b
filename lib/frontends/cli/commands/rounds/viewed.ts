import { ReviewError } from "../../../../core/error.ts";
import { pathLabel } from "../../../terminal/look.ts";
import { command } from "../../command.ts";
import { ON_COMMIT, writeOptions, WRITING } from "../../options.ts";

export const viewed = command({
  name: "viewed",
  operands: "[PATH...]",
  summary: "Mark changed files as viewed",
  description:
    "A mark is yours alone. It outlives a rebase, and lapses when that file's change does. A folder stands for the changed files in it. With `--commit` the marks are that commit's, and no path means all of it.",
  examples: ["git review viewed lib/a.ts", "git review viewed .", "git review viewed --commit 2"],
  options: {
    remove: { type: "boolean", alias: "undo", describe: "Take the marks back" },
    ...ON_COMMIT,
    ...WRITING,
  },
  async run(args, console) {
    if (args.operands.length === 0 && args.commit === undefined)
      throw new ReviewError("usage", "viewed needs PATH", {
        hint: "name files, or . for all, or a commit with --commit",
      });
    const { markViewed } = await import("../../../../actions/viewed.ts");
    const marked = await markViewed(args.operands, {
      ...writeOptions(args, console),
      remove: args.remove,
      commit: args.commit,
    });
    console.print(marked, ({ files }, look) =>
      files.length === 0
        ? ["The change has no files"]
        : files.map(
            ({ path, viewed, changed }) =>
              `${pathLabel(look, path)} is ${changed ? "now" : "already"} ${viewed ? "viewed" : "unread"}`,
          ),
    );
  },
});
