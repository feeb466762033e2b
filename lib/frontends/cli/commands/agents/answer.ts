import type { Answer } from "../../../../actions/answer.ts";
import { shortId } from "../../../../core/text/wording.ts";
import { command } from "../../command.ts";
import { writeOptions, WRITING } from "../../options.ts";

export const answer = command({
  name: "answer",
  operands: "FILE|-",
  summary: "Give several threads each its own reply and decision, all or none",
  description:
    "The file is a JSON array. Each answer has a `note`, and a `body`, a `decision` or both. With `threadRevision` it fails if that thread has changed since it was read, and with a `key` a second run adds no second reply.",
  examples: [
    `echo '[{"note": "3f9a", "body": "Fixed.", "decision": "resolve"}]' | git review answer -`,
  ],
  options: WRITING,
  async run(args, console) {
    const [{ answerNotes }, { inputName, readText }, { parseJson }] = await Promise.all([
      import("../../../../actions/answer.ts"),
      import("../../input.ts"),
      import("../../../../formats/text/json.ts"),
    ]);
    const [file = "-"] = args.operands;
    const answers = parseJson(await readText(file), inputName(file)) as Answer[];
    console.print(await answerNotes(answers, writeOptions(args, console)), ({ notes }, { paint }) =>
      notes.map(
        ({ id, changed, proposal }) =>
          `${changed ? "Answered" : "Nothing new for"} ${paint.id(shortId(id))}${proposal ? "; the decision awaits a person" : ""}`,
      ),
    );
  },
});
