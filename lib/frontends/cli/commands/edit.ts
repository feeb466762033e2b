import { currentText } from "../../../core/review/view.ts";
import { shortId } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { withGivenText, withText } from "../message.ts";
import { TEXT, WEIGHT, threadOptions, THREAD_WRITING } from "../options.ts";
import { IN_EDITOR, SUGGEST } from "./rounds/suggest-option.ts";

export const edit = command({
  name: "edit",
  operands: "NOTE|REPLY",
  summary: "Change a note or a reply",
  description:
    "The old text stays in the history. `git review show NOTE` gives the ids of replies.",
  options: {
    ...TEXT,
    ...WEIGHT,
    suggest: SUGGEST,
    ...THREAD_WRITING,
  },
  async run(args, console) {
    const { editNote } = await import("../../../actions/edit.ts");
    const {
      operands: [comment = ""],
      severity,
      kind,
      suggest,
    } = args;
    const options = threadOptions(args, console);
    const read = async () =>
      (await import("../../../actions/preview.ts")).readComment(comment, options);
    const write = async (body: string | undefined) => {
      const save = (suggestion: string | undefined) =>
        editNote(comment, { body, severity, kind, suggestion }, options);
      if (suggest !== IN_EDITOR) return save(suggest);
      const [{ withEditedSuggestion }, { note, anchor }] = await Promise.all([
        import("./rounds/suggest.ts"),
        read(),
      ]);
      const lines = anchor?.current
        ? { ...anchor.current, text: currentText(anchor) }
        : note.followed?.anchor;
      return withEditedSuggestion(lines ?? null, note.suggestion, save);
    };
    const template = async () => {
      const { note, reply } = await read();
      return { initial: (reply ?? note).body, guidance: [] };
    };
    const needsText = (severity ?? kind ?? suggest) === undefined;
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
