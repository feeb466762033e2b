import { shortId } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { writeOptions, WRITING } from "../options.ts";

export const withdraw = command({
  name: "withdraw",
  operands: "NOTE|REPLY...",
  summary: "Take back your own notes or replies",
  description:
    "A comment that has not left this clone is erased. Any other is hidden, and its text stays in the history.",
  options: { ...WRITING },
  async run(args, console) {
    const { withdrawComments } = await import("../../../actions/withdraw.ts");
    const withdrawn = await withdrawComments(args.operands, writeOptions(args, console));
    console.print(withdrawn, ({ notes }, { paint }) =>
      notes.map(({ id, changed, erased, posted }) => {
        const name = paint.id(shortId(id));
        if (!changed) return `${name} is already withdrawn`;
        if (erased) return `Withdrew ${name} and erased it; its text will not be sent`;
        const where = posted ? "on the pull request and in the history" : "in the history";
        return `Withdrew ${name}; it had left this clone, so its text is still ${where}`;
      }),
    );
  },
});
