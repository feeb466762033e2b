import { EXPORT_FORMATS, type ExportFormat } from "../../../formats/names.ts";
import { safeLine } from "../../terminal/text.ts";
import { command } from "../command.ts";
import { FILTERING, READING, readOptions } from "../options.ts";

const BY_ENDING: [RegExp, ExportFormat][] = [
  [/\.review\.json$/i, "leanreview"],
  [/\.sarif(\.json)?$/i, "sarif"],
  [/\.html?$/i, "html"],
  [/\.json$/i, "review"],
];
const NOT_JSON: ExportFormat[] = ["markdown", "html", "quickfix"];

export const exportCommand = command({
  name: "export",
  summary: "Write the review for another tool, or as a report",
  description:
    "Whatever the format cannot carry is named on standard error. `review` is the lossless form. Without `--format`, the output's name decides (`.review.json`, `.sarif`, `.html`, `.json`), and otherwise it is Markdown.",
  examples: [
    "git review export -o ../review.html",
    "git review export --format leanreview -o ../topic.review.json",
    "vim -q <(git review export --format quickfix)",
  ],
  options: {
    format: { type: "string", value: "FORMAT", choices: EXPORT_FORMATS, describe: "What to write" },
    output: {
      type: "string",
      alias: "o",
      value: "FILE",
      describe: "Write to this file, not to standard output",
    },
    ...FILTERING,
    ...READING,
  },
  async run(args, console) {
    const { output = "-", status, severity } = args;
    const format =
      args.format ?? BY_ENDING.find(([ending]) => ending.test(output))?.[1] ?? "markdown";
    const { exportReview } = await import("../../../actions/export.ts");
    const exported = await exportReview(format, {
      ...readOptions(args, console),
      status,
      severity,
    });
    for (const loss of exported.losses) console.warn(`${format}: ${loss}`);
    const { content, ...rest } = exported;
    if (output === "-")
      return console.json && NOT_JSON.includes(format)
        ? console.printJson(exported)
        : console.write(content);
    (await import("../output-file.ts")).writeOutput(output, content);
    console.print({ ...rest, file: output }, ({ review }, { paint }) => [
      `Wrote review ${paint.strong(review.id)} to ${safeLine(output)} as ${format}`,
    ]);
  },
});
