import { ReviewError } from "../../../../core/error.ts";
import { command } from "../../command.ts";
import { ON_COMMIT, wholeNumber } from "../../options.ts";
import { parseSince } from "./commits.ts";
import { READER, readerOptions } from "./reader.ts";

function span(text: string): { since: number | "viewed"; until?: number } {
  const [, since, until] = /^(.+)\.\.v?(\d{1,15})$/.exec(text) ?? [];
  return since ? { since: parseSince(since), until: Number(until) } : { since: parseSince(text) };
}

export const diff = command({
  name: "diff",
  operands: "[PATH...]",
  summary: "Read the change, with each thread in its place",
  description:
    "`--since` shows only what the author changed, so a rebase brings nothing in. With `viewed`, a file that you never marked is shown whole. `1..3` compares two versions. With `--commit` it shows what changed in that commit, its message included.",
  examples: [
    "git review diff --since viewed",
    "git review diff --since 1 --stat",
    "git review diff --commit 3 --since viewed",
    "git review diff --patch lib/ > change.patch",
  ],
  options: {
    since: {
      type: "string",
      value: "VERSION[..VERSION]|viewed",
      coerce: span,
      describe: "Only what changed since that version, or since you viewed each file",
    },
    stat: { type: "boolean", describe: "A line for each file" },
    patch: { type: "boolean", describe: "A plain patch for git apply" },
    unified: {
      type: "string",
      alias: "U",
      value: "N",
      coerce: wholeNumber("unified"),
      describe: "Unchanged lines around each hunk (default 3)",
    },
    "ignore-all-space": {
      type: "boolean",
      alias: "w",
      describe: "Leave out changes of white space",
    },
    ...ON_COMMIT,
    ...READER,
  },
  async run(args, console) {
    if (args.stat && args.patch)
      throw new ReviewError("usage", "--stat and --patch exclude each other", { hint: "give one" });
    const { diffReview, reviewPatch } = await import("../../../../actions/diff.ts");
    const { operands: paths, since, unified } = args;
    const context = unified && Math.min(unified, 2 ** 28);
    const options = {
      ...readerOptions(args, console),
      paths,
      ...since,
      context,
      commit: args.commit,
      ignoreSpace: args["ignore-all-space"],
    };
    if (args.patch) {
      const { printPatch } = await import("./print-patch.ts");
      return printPatch(await reviewPatch(options), console);
    }
    const result = await diffReview(options);
    if (console.json) return console.printJson(result);
    if (args.stat) return console.page(result, (await import("../../views/diff-stat.ts")).drawStat);
    const [{ drawDiff }, { loadSyntax }] = await Promise.all([
      import("../../views/diff.ts"),
      import("./syntax.ts"),
    ]);
    const syntax = await loadSyntax(console.look().paint.enabled ? result.files : [], options);
    await console.page(result, (it, look) => drawDiff(look, it, syntax));
  },
});
