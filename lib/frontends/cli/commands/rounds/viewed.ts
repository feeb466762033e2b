import { pathLabel } from "../../../terminal/look.ts";
import { command } from "../../command.ts";
import { writeOptions, WRITING } from "../../options.ts";

export const viewed = command({
  name: "viewed",
  operands: "PATH...",
  summary: "Mark changed files as read",
  description:
    "A mark is yours alone. It outlives a rebase, and lapses when that file's change does. A folder stands for the changed files in it.",
  examples: ["git review viewed lib/a.ts", "git review viewed ."],
  options: { undo: { type: "boolean", describe: "Take the marks back" }, ...WRITING },
  async run(args, console) {
    const { markViewed } = await import("../../../../actions/viewed.ts");
    const marked = await markViewed(args.operands, {
      ...writeOptions(args, console),
      undo: args.undo,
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
