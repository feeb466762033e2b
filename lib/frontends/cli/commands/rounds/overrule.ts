import { shortId } from "../../../../core/text/wording.ts";
import { command } from "../../command.ts";
import { withText } from "../../message.ts";
import { TEXT, writeOptions, WRITING } from "../../options.ts";
import { BASE } from "./check.ts";

export const overrule = command({
  name: "overrule",
  operands: "PERSON|EVENT",
  summary: "Set aside a request for changes or an invalid event, on the record",
  description:
    "It is the way out of a block that nobody is left to lift. It takes an owner of a changed file, or any reviewer where there are no owners, and never an author of the change. A PERSON is an address or a unique part of a name.",
  examples: ['git review overrule reviewer@example.com -m "On leave; the bug is fixed"'],
  options: { base: BASE, ...TEXT, ...WRITING },
  async run(args, console) {
    const [actions, { safeLine }] = await Promise.all([
      import("../../../../actions/overrule.ts"),
      import("../../../terminal/text.ts"),
    ]);
    const [what = ""] = args.operands;
    const overruled = await withText(
      args,
      () => Promise.resolve({ guidance: [`Say why you overrule ${what}.`] }),
      (why) => actions.overrule(what, why, { ...writeOptions(args, console), base: args.base }),
    );
    console.print(overruled, ({ review, events }) =>
      events.map(({ id, by }) => {
        const it = by === null ? "the invalid event" : `${safeLine(by)}'s request for changes`;
        return `Overruled ${it} ${shortId(id)} in review ${review.id}`;
      }),
    );
  },
});
