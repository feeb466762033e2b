import { quotedLines } from "../../../core/anchor/anchor.ts";
import { ReviewError } from "../../../core/error.ts";
import type { Batch } from "../../../core/review/note-input.ts";
import { SUGGESTION_ONLY } from "../../../core/review/suggestion.ts";
import { placeName } from "../../../core/text/wording.ts";
import { safeLine } from "../../terminal/text.ts";
import { type Args, command, type OptionTable } from "../command.ts";
import type { Console } from "../console.ts";
import { withGivenText, withText } from "../message.ts";
import { LOCATING, ON_COMMIT, TEXT, WEIGHT, writeOptions, WRITING } from "../options.ts";
import { drawAdded, drawBatchAdded } from "../views/added.ts";
import { IN_EDITOR, SUGGEST } from "./rounds/suggest-option.ts";

const NOTE = {
  ...TEXT,
  ...LOCATING,
  ...WEIGHT,
  suggest: SUGGEST,
  key: {
    type: "string",
    value: "KEY",
    describe:
      "Adding the same key again, from any clone, changes nothing until its note is withdrawn",
  },
} as const satisfies OptionTable;

const OPTIONS = {
  ...NOTE,
  batch: {
    type: "string",
    value: "FILE",
    describe: "Add the notes in a JSON file, or with - on standard input, all or none",
  },
  ...ON_COMMIT,
  ...WRITING,
} as const satisfies OptionTable;

export const add = command({
  name: "add",
  operands: "[LOCATION]",
  summary: "Leave a note on lines, a file or the whole review",
  description:
    "Any line will do, changed or not, committed or not. The first note starts the branch's review. Without `-m` or `-F`, git's editor opens.\n\n" +
    "With `--commit`, the note is about that commit, and `COMMIT_MSG` is its message. While a rebase has stopped on a commit, or HEAD is detached on one below the tip, that is the default; `--commit all` means the whole change.\n\n" +
    "A location may be pasted: `f#L10-L12`, `f:10,12`, a line from `grep -Hn`, a compiler or a traceback, `b/f` from a diff, or a forge's link to lines that are the same here.\n\n" +
    'A batch is `{"revision", "fingerprint", "notes": [...]}` or the bare array, or one note. A note has a `body`, and may have `path`, `side`, `start`, `end`, `quote`, `severity`, `kind`, `suggestion` and `key`. Every fault is reported, with its place.',
  examples: [
    'git review add lib/a.ts:20-24 -m "Is this still needed?"',
    'git review add lib/a.ts --quote "return total" --severity high -m "Off by one"',
  ],
  options: OPTIONS,
  run: (args, console) =>
    args.batch === undefined ? addOne(args, console) : addBatch(args.batch, args, console),
});

async function addOne(args: Args<typeof OPTIONS>, console: Console): Promise<void> {
  const { addNote } = await import("../../../actions/add.ts");
  const { side, quote, severity, kind, key } = args;
  // A suggestion needs lines, so in `add --suggest a.ts:3` the option's value is the location.
  const isBareFirst = args.operands.length === 0 && /^.+:\d+(-\d+)?$/.test(args.suggest ?? "");
  const [location, suggest] = isBareFirst
    ? [args.suggest, IN_EDITOR]
    : [args.operands[0], args.suggest];
  const options = { ...writeOptions(args, console), location, commit: args.commit };
  const preview = async () =>
    (await import("../../../actions/preview.ts")).previewAnchor({ side, quote }, options);
  const template = async () => {
    const anchor = await preview();
    const code = anchor ? (quotedLines({ ...anchor, before: [], after: [] })?.lines ?? []) : [];
    return {
      guidance: [`A note on ${anchor ? placeName(anchor) : "the whole review"}`, "", ...code].map(
        safeLine,
      ),
    };
  };
  const write = (body: string, suggestion = suggest) =>
    addNote({ body, side, quote, severity, kind, key, suggestion }, options);
  // One editor is enough: lines that were rewritten in it may speak for themselves.
  const suggestInEditor = async (body = SUGGESTION_ONLY) => {
    const { withEditedSuggestion } = await import("./rounds/suggest.ts");
    return withEditedSuggestion(await preview(), null, (suggestion) => write(body, suggestion));
  };
  const written = await (suggest === IN_EDITOR
    ? withGivenText(args, suggestInEditor)
    : withText(args, template, write));
  console.print(written, drawAdded);
}

async function addBatch(file: string, args: Args<typeof OPTIONS>, console: Console): Promise<void> {
  const stray =
    args.operands[0] ??
    (Object.keys(NOTE) as (keyof typeof NOTE)[])
      .filter((name) => args[name] !== undefined)
      .map((name) => `--${name}`)[0];
  if (stray !== undefined)
    throw new ReviewError("usage", `${stray} does not go with --batch`, {
      hint: "give it for each note in the JSON",
    });
  const [{ addNotes }, { inputName, readText }, { parseJson }] = await Promise.all([
    import("../../../actions/add.ts"),
    import("../input.ts"),
    import("../../../formats/text/json.ts"),
  ]);
  const batch = parseJson(await readText(file), inputName(file)) as Batch;
  console.print(
    await addNotes(batch, { ...writeOptions(args, console), commit: args.commit }),
    drawBatchAdded,
  );
}
