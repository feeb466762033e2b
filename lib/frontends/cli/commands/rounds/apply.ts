import { ReviewError } from "../../../../core/error.ts";
import { shortId } from "../../../../core/text/wording.ts";
import { placeLabel } from "../../../terminal/look.ts";
import { safeLine } from "../../../terminal/text.ts";
import { command } from "../../command.ts";
import { withGivenText } from "../../message.ts";
import { TEXT, THREAD_WRITING, threadOptions } from "../../options.ts";

export const apply = command({
  name: "apply",
  operands: "[SUGGESTION...]",
  summary: "Write suggestions into the work tree, and resolve them",
  description:
    "A suggestion is named by its note's id. Each goes where its code is now. If those lines were edited since, or two suggestions overlap, nothing is written, except that `--all` skips and names those. Analyzers' fixes on one line go in together, unless they touch. The index is left alone. `--fixup` prepares for `git rebase -i --autosquash`, and leaves other uncommitted work as it is.",
  examples: ["git review apply 3f9a 71c2 --dry-run", "git review apply --all"],
  options: {
    all: { type: "boolean", alias: "a", describe: "Every open suggestion that fits" },
    fixup: {
      type: "boolean",
      describe: "Commit each as a fixup! for the commit that its lines belong to",
    },
    "dry-run": { type: "boolean", alias: "n", describe: "Print the patch, and write nothing" },
    ...TEXT,
    ...THREAD_WRITING,
  },
  async run(args, console) {
    if (args.operands.length === 0 && !args.all)
      throw new ReviewError("usage", "apply needs NOTE", { hint: "name the notes, or pass --all" });
    const { applySuggestions } = await import("../../../../actions/apply.ts");
    let patch: Buffer = Buffer.alloc(0);
    const applied = await withGivenText(args, (body) =>
      applySuggestions(args.operands, {
        ...threadOptions(args, console),
        body,
        all: args.all,
        fixup: args.fixup,
        dryRun: args["dry-run"],
        onPatch: (bytes) => (patch = bytes),
      }),
    );
    for (const { id, reason } of applied.skipped ?? [])
      console.warn(`${shortId(id)} is not applied: ${reason}`);
    if (applied.dryRun && !console.json)
      return (await import("./print-patch.ts")).printPatch(patch, console);
    console.print(applied, ({ notes, fixups = [] }, look) =>
      notes.length === 0
        ? [`There is no suggestion to apply${applied.below ? " in this review" : ""}`]
        : notes
            .map(
              (note) =>
                `Applied ${look.paint.id(shortId(note.id))} to ${placeLabel(look, note)}${note.proposal ? "; resolving it awaits a person" : ""}`,
            )
            .concat(
              fixups.map(
                ({ id, subject }) =>
                  `Committed ${look.paint.id(shortId(id ?? ""))} ${safeLine(subject)}`,
              ),
            ),
    );
  },
});
