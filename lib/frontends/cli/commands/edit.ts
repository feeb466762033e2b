import { shortId } from "../../../core/wording.ts";
import { command } from "../command.ts";
import { withGivenText, withText } from "../message.ts";
import { TEXT, WEIGHT, writeOptions, WRITING } from "../options.ts";

export const edit = command({
  name: "edit",
  operands: "NOTE",
  summary: "Change a note or a reply",
  description:
    "The old text stays in the history. `git review show NOTE` gives the ids of replies.",
  options: {
    ...TEXT,
    ...WEIGHT,
    suggest: { type: "string", value: "TEXT", describe: "New lines to replace the noted ones" },
    ...WRITING,
  },
  async run(args, console) {
    const { editNote } = await import("../../../actions/edit.ts");
    const {
      operands: [comment = ""],
      severity,
      kind,
      suggest: suggestion,
    } = args;
    const options = writeOptions(args, console);
    const write = (body: string | undefined) =>
      editNote(comment, { body, severity, kind, suggestion }, options);
    const template = async () => {
      const { readComment } = await import("../../../actions/preview.ts");
      const { note, reply } = await readComment(comment, options);
      return { initial: (reply ?? note).body, guidance: [] };
    };
    const needsText = (severity ?? kind ?? suggestion) === undefined;
    console.print(
      await (needsText ? withText(args, template, write) : withGivenText(args, write)),
      ({ notes }, { paint }) =>
        notes.map(
          ({ id, changed }) =>
            `${changed ? "Edited" : "Nothing to change in"} ${paint.id(shortId(id))}`,
        ),
    );
  },
});
