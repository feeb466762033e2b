import { EXIT_STATUS, ReviewError } from "../../../../core/error.ts";
import { jsonLine } from "../../../../formats/text/json-line.ts";
import { type Args, command, type OptionTable } from "../../command.ts";
import type { Console } from "../../console.ts";
import { ON_COMMIT, READING, readOptions, wholeNumber } from "../../options.ts";

const SELECTORS = {
  path: {
    type: "string",
    alias: "file",
    array: true,
    value: "PATH",
    describe: "The code of a file or folder",
  },
  hunk: { type: "string", array: true, value: "FINGERPRINT", describe: "The code of one hunk" },
  patch: { type: "boolean", describe: "The code of the whole change" },
  open: { type: "boolean", describe: "The open threads, with their code and replies" },
  note: { type: "string", array: true, value: "NOTE", describe: "One thread, open or not" },
} as const satisfies OptionTable;

const OPTIONS = {
  ...SELECTORS,
  unified: {
    type: "string",
    alias: "U",
    value: "N",
    describe: "Lines of code around each hunk or note",
  },
  "max-bytes": { type: "string", value: "N", describe: "The most that the output may take" },
  offset: {
    type: "string",
    value: "N",
    describe: "Print as much as fits from here on: 0, then each page's `next`",
  },
  ...ON_COMMIT,
  ...READING,
} as const satisfies OptionTable;

export const context = command({
  name: "context",
  operands: "[PATH...]",
  summary: "Give an agent the change or its threads, as JSON of a bounded size",
  description:
    "By default it prints a manifest of the files, hunks and notes, without code. Code and threads need `--max-bytes`. What does not fit is refused with the size that it needs, or with `--offset` comes in pages.",
  examples: [
    "git review context --path lib/a.ts --max-bytes 30000",
    "git review context --open --max-bytes 30000 --offset 0",
  ],
  options: OPTIONS,
  // Printed as they were counted, failures too, whether or not a terminal reads them.
  run: async (args, console) => console.write(jsonLine(await answer(args, console))),
  report(error, _, console) {
    console.write(jsonLine({ error }));
    return EXIT_STATUS[error.code];
  },
});

async function answer(args: Args<typeof OPTIONS>, console: Console): Promise<unknown> {
  const { readCode, readManifest, readThreads } = await import("../../../../actions/context.ts");
  const [maxBytes, offset, lines] = (["max-bytes", "offset", "unified"] as const).map((name) =>
    args[name] === undefined ? undefined : wholeNumber(name)(args[name]),
  );
  const paths = [...args.operands, ...(args.path ?? [])];
  const options = {
    ...readOptions(args, console),
    paths,
    typed: true,
    offset,
    commit: args.commit,
  };
  const [selector, other] = (Object.keys(SELECTORS) as (keyof typeof SELECTORS)[]).filter(
    (name) => args[name],
  );
  if (other)
    throw new ReviewError("usage", `--${selector} and --${other} exclude each other`, {
      hint: "give one",
    });
  if (!selector) return readManifest({ ...options, maxBytes });
  if (maxBytes === undefined) {
    throw new ReviewError("usage", `--${selector} needs --max-bytes`, {
      hint: "say how much you can take, as in --max-bytes 30000",
    });
  }
  return args.open || args.note
    ? readThreads({ ...options, maxBytes, notes: args.note, context: lines })
    : readCode({ ...options, maxBytes, hunks: args.hunk, context: lines });
}
