import { ReviewError } from "../../core/error.ts";
import { KINDS, SEVERITIES } from "../../core/review/event.ts";
import { STATUSES } from "../../core/review/review.ts";
import type { ReadOptions, WriteOptions } from "../../engine/options.ts";
import { parseAuthor } from "../../formats/text/author.ts";
import type { Args, OptionTable } from "./command.ts";
import type { Console } from "./console.ts";
import { exactArgument } from "./exact-argument.ts";

/** Parses an option that counts something. */
export function wholeNumber(name: string) {
  return (text: string): number => {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    throw new ReviewError("usage", `--${name} takes a whole number, not '${text}'`);
  };
}

/** What may be given as an operand or by a flag. Two different names are refused, as one would be ignored. */
export function namedOnce(what: string, ...given: (string | string[] | undefined)[]) {
  const [name, other] = new Set(given.flatMap((it) => it ?? []));
  if (other === undefined) return name;
  throw new ReviewError("usage", `the ${what} is named twice`, { hint: "name it once" });
}

export const EVERYWHERE = {
  json: { type: "boolean", describe: "Print one JSON document, on failure too" },
  color: {
    type: "string",
    value: "WHEN",
    bare: "always",
    choices: ["auto", "always", "never"],
    describe: "Colour the output",
  },
} as const satisfies OptionTable;

export const READING = {
  review: {
    type: "string",
    value: "ID|BRANCH",
    describe: "The review to use, if not the current branch's",
  },
  committed: { type: "boolean", describe: "Look at the branch's tip, not at the files on disk" },
  staged: { type: "boolean", describe: "Look at the index, not at the files on disk" },
} as const satisfies OptionTable;

export const ON_COMMIT = {
  commit: {
    type: "string",
    value: "N|COMMIT",
    describe: "One commit, with its own line numbers: its number, its id, a ref or a change id",
  },
} as const satisfies OptionTable;

export const WRITING = {
  ...READING,
  revision: {
    type: "string",
    value: "N",
    coerce: wholeNumber("revision"),
    describe: "Fail unless the review is still at this revision",
  },
  author: {
    type: "string",
    value: '"NAME <EMAIL>"',
    describe: "Who is writing, if not git's identity",
  },
  provenance: {
    type: "string",
    value: "WHO",
    choices: ["human", "agent", "analyzer"],
    describe: "What is writing",
  },
  producer: { type: "string", value: "NAME", describe: "The agent's or analyzer's name" },
  sign: { type: "boolean", alias: "S", describe: "Sign what is written, with your SSH key" },
} as const satisfies OptionTable;

export const THREAD_WRITING = {
  ...WRITING,
  "thread-revision": {
    type: "string",
    value: "N",
    coerce: wholeNumber("thread-revision"),
    describe: "Fail unless the thread is still at this revision",
  },
} as const satisfies OptionTable;

export const TEXT = {
  message: {
    type: "string",
    array: true,
    alias: "m",
    value: "TEXT",
    describe: "The text; several become paragraphs",
  },
  file: {
    type: "string",
    alias: "F",
    value: "FILE",
    describe: "Read the text from a file, or with - from standard input",
  },
} as const satisfies OptionTable;

export const WEIGHT = {
  severity: {
    type: "string",
    value: "LEVEL",
    choices: SEVERITIES,
    describe: "How much it matters",
  },
  kind: { type: "string", value: "KIND", choices: KINDS, describe: "What sort of note it is" },
} as const satisfies OptionTable;

export const FILTERING = {
  status: {
    type: "string",
    array: true,
    value: "STATUS",
    choices: STATUSES,
    describe: "Only notes with this status",
  },
  severity: {
    type: "string",
    value: "LEVEL",
    choices: SEVERITIES,
    describe: "Only notes of at least this severity",
  },
} as const satisfies OptionTable;

export const LOCATING = {
  side: {
    type: "string",
    value: "SIDE",
    choices: ["old", "new"],
    describe: "Whose lines: the base's or the change's",
  },
  quote: {
    type: "string",
    value: "TEXT",
    coerce: exactArgument,
    describe: "Find the lines by any part of their text",
  },
} as const satisfies OptionTable;

export function readOptions(args: Args<typeof READING>, console: Console): ReadOptions {
  if (args.committed && args.staged)
    throw new ReviewError("usage", "--committed and --staged exclude each other", {
      hint: "give one",
    });
  return {
    ...console.actionOptions,
    review: args.review,
    view: args.committed ? "committed" : args.staged ? "staged" : undefined,
  };
}

export function writeOptions(
  args: Args<Omit<typeof WRITING, "sign">> & { sign?: boolean | undefined },
  console: Console,
): WriteOptions {
  const { revision, provenance, producer, sign } = args;
  const author = args.author === undefined ? undefined : parseAuthor(args.author);
  return { ...readOptions(args, console), revision, author, provenance, producer, sign };
}

export function threadOptions(args: Args<typeof THREAD_WRITING>, console: Console) {
  return { ...writeOptions(args, console), threadRevision: args["thread-revision"] };
}
