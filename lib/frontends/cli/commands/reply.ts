import { shortId } from "../../../core/text/wording.ts";
import { safeLines } from "../../terminal/text.ts";
import { command } from "../command.ts";
import { withText } from "../message.ts";
import { TEXT, threadOptions, THREAD_WRITING } from "../options.ts";

export const reply = command({
  name: "reply",
  operands: "NOTE",
  summary: "Add to a thread",
  options: {
    ...TEXT,
    key: {
      type: "string",
      value: "KEY",
      describe: "Replying with the same key again changes nothing",
    },
    ...THREAD_WRITING,
  },
  async run(args, console) {
    const { replyToNote } = await import("../../../actions/reply.ts");
    const [note = ""] = args.operands;
    const options = { ...threadOptions(args, console), key: args.key };
    const template = async () => {
      const { readComment } = await import("../../../actions/preview.ts");
      const { note: thread } = await readComment(note, options);
      return {
        guidance: [thread, ...thread.replies].flatMap(({ author, body }) =>
          safeLines(`\n${author.name}:\n${body}`),
        ),
      };
    };
    console.print(
      await withText(args, template, (body) => replyToNote(note, body, options)),
      ({ notes }, { paint }) =>
        notes.map(
          ({ id, changed }) =>
            `${changed ? "Replied to" : "That reply is already on"} ${paint.id(shortId(id))}`,
        ),
    );
  },
});
