import { shortId } from "../../../../core/text/wording.ts";
import { placeLabel } from "../../../terminal/look.ts";
import { command } from "../../command.ts";
import { withGivenText } from "../../message.ts";
import { TEXT, writeOptions, WRITING } from "../../options.ts";

export const apply = command({
  name: "apply",
  operands: "NOTE...",
  summary: "Write suggestions into the work tree, and resolve them",
  description:
    "Each goes where its code is now. If those lines were edited since, or two suggestions overlap, nothing is written. A `suggestion` code fence in a note or a reply counts too. The index is left alone.",
  examples: ["git review apply 3f9a 71c2 --dry-run"],
  options: {
    "dry-run": { type: "boolean", alias: "n", describe: "Print the patch, and write nothing" },
    ...TEXT,
    ...WRITING,
  },
  async run(args, console) {
    const { applySuggestions } = await import("../../../../actions/apply.ts");
    let patch: Buffer = Buffer.alloc(0);
    const applied = await withGivenText(args, (body) =>
      applySuggestions(args.operands, {
        ...writeOptions(args, console),
        body,
        dryRun: args["dry-run"],
        onPatch: (bytes) => (patch = bytes),
      }),
    );
    if (applied.dryRun && !console.json)
      return (await import("./print-patch.ts")).printPatch(patch, console);
    console.print(applied, ({ notes }, look) =>
      notes.map(
        (note) =>
          `Applied ${look.paint.id(shortId(note.id))} to ${placeLabel(look, note)}${note.proposal ? "; resolving it awaits a person" : ""}`,
      ),
    );
  },
});
