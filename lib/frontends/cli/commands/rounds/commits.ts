import { ReviewError } from "../../../../core/error.ts";
import { command } from "../../command.ts";
import { READER, readerOptions } from "./reader.ts";

export function parseSince(text: string): number | "viewed" {
  if (text === "viewed") return text;
  if (/^v?\d{1,15}$/.test(text)) return Number(text.replace("v", ""));
  throw new ReviewError("usage", `--since takes a version's number or 'viewed', not '${text}'`);
}

export const commits = command({
  name: "commits",
  summary: "List the review's commits, and what became of each",
  description:
    "The oldest comes first. `--commit` names one by its number here, by its id or a ref, or by its change id. With `--since`, each is the same, edited, reworded, new or dropped; a rebase alone changes none.",
  examples: ["git review commits --since viewed"],
  options: {
    since: {
      type: "string",
      value: "VERSION|viewed",
      coerce: parseSince,
      describe: "Compare with that version, or with each commit as you viewed it",
    },
    ...READER,
  },
  async run(args, console) {
    const { listCommits } = await import("../../../../actions/commits.ts");
    const list = await listCommits({ ...readerOptions(args, console), since: args.since });
    if (console.json) return console.printJson(list);
    await console.page(list, (await import("../../views/commits.ts")).drawCommits);
  },
});
