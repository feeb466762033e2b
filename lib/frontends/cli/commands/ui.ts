import { isatty } from "node:tty";
import { ReviewError } from "../../../core/error.ts";
import { command } from "../command.ts";
import { READING, writeOptions, WRITING } from "../options.ts";

const { author, provenance, producer, sign } = WRITING;

export const ui = command({
  name: "ui",
  summary: "Read, comment and decide in a full-screen interface",
  description:
    "`?` lists the keys. On the default branch, if that has no review and no edits, it opens on your inbox.",
  examples: ["git review ui --review login --split"],
  options: {
    split: { type: "boolean", describe: "Start side by side" },
    ...READING,
    author,
    provenance,
    producer,
    sign,
  },
  async run(args, console) {
    if (console.json || !isatty(0) || !isatty(1) || process.env.TERM === "dumb") {
      throw new ReviewError(
        "usage",
        console.json ? "`git review ui` prints no JSON" : "`git review ui` needs a terminal",
        { hint: "`git review show` prints the threads, and `git review diff` the change" },
      );
    }
    const options = writeOptions({ ...args, revision: undefined }, console);
    const [{ runInterface }, { inboxToStartOn }] = await Promise.all([
      import("../../tui/run.ts"),
      import("../../../actions/starting-inbox.ts"),
    ]);
    const inbox = await inboxToStartOn(options);
    if (inbox.length > 0) {
      const { pickFromInbox } = await import("../../tui/inbox.ts");
      const picked = await pickFromInbox(console.look(), inbox);
      if (typeof picked === "number") return picked;
      options.review = picked;
    }
    return runInterface(options, { split: args.split ?? false, look: () => console.look() });
  },
});
