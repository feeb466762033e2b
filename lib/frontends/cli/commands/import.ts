import { ReviewError } from "../../../core/error.ts";
import { FILE_FORMATS } from "../../../formats/names.ts";
import { command } from "../command.ts";
import { writeOptions, WRITING } from "../options.ts";

export const importCommand = command({
  name: "import",
  operands: "[FILE|-...]",
  summary: "Bring in comments from another tool, or an analyzer's findings",
  description:
    "The format is found by content. A file is written all or none, and importing it again changes nothing. An analyzer's finding is open while the tool reports it, and several reports count as one run. `--producer` names the tool of output that does not show it. `--format appraise` takes no file.",
  examples: [
    "ruff check --output-format sarif | git review import -",
    "make -B 2>&1 | git review import -",
    "git review import answers.review.json",
    "git review import --format appraise",
  ],
  options: {
    format: {
      type: "string",
      value: "FORMAT",
      choices: [...FILE_FORMATS, "appraise"],
      describe: "The format, if not what the content shows",
    },
    all: {
      type: "boolean",
      alias: "a",
      describe: "Take an analyzer's findings outside the change too",
    },
    root: {
      type: "string",
      value: "DIRECTORY",
      describe:
        "Where the checkout was when the report was made, or the directory that its paths start in",
    },
    ...WRITING,
  },
  async run(args, console) {
    const { operands: files, format, all, root } = args;
    const options = writeOptions(args, console);
    const { drawAppraiseImported, drawImported } = await import("../views/import.ts");
    if (format === "appraise") {
      if (files.length > 0 || args.review !== undefined || args.revision !== undefined)
        throw new ReviewError(
          "usage",
          "--format appraise imports every review under refs/notes/devtools",
          { hint: "give no file, --review or --revision" },
        );
      const { importAppraise } = await import("../../../actions/import-appraise.ts");
      const onProgress = (done: number, total: number) =>
        console.progress?.(`Reading reviews: ${done}/${total}${done < total ? "\r" : ", done.\n"}`);
      return console.print(await importAppraise({ ...options, onProgress }), drawAppraiseImported);
    }
    const [file] = files;
    if (file === undefined)
      throw new ReviewError("usage", "import needs FILE", {
        hint: "give a file, - for standard input, or --format appraise",
      });
    const [{ importFile, importReports }, { inputName, readBytes }] = await Promise.all([
      import("../../../actions/import.ts"),
      import("../input.ts"),
    ]);
    const given = { ...options, format, all, root };
    const read = async (it: string) => ({ content: await readBytes(it), name: inputName(it) });
    const imported =
      files.length === 1
        ? await importFile(await readBytes(file), { ...given, name: inputName(file) })
        : await importReports(await Promise.all(files.map(read)), given);
    console.print(imported, drawImported);
  },
});
