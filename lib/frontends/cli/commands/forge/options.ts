import type { OptionTable } from "../../command.ts";
import { WRITING } from "../../options.ts";

/** What `--json` holds when no text follows it. No argument can contain it. */
export const NO_TEXT = "\0";

export const PULL_REQUEST = {
  pr: {
    type: "string",
    value: "NUMBER|URL",
    describe: "The pull request, if not the branch's",
  },
  repo: {
    type: "string",
    value: "OWNER/NAME",
    describe: "Its repository, if not the remote's",
  },
} as const satisfies OptionTable;

/** Inputs and selectors are gathered, as vette refuses more than one. */
export const POSTING = {
  ...PULL_REQUEST,
  pr: { ...PULL_REQUEST.pr, array: true, alias: "selector" },
  "dry-run": {
    type: "boolean",
    alias: ["n", "validate"],
    describe: "Show what would be posted, and post nothing",
  },
  file: {
    type: "string",
    array: true,
    value: "FILE",
    describe: "Post the vette payload in a file",
  },
  stdin: { type: "boolean", describe: "Post the vette payload on standard input" },
  json: {
    type: "string",
    array: true,
    value: "TEXT",
    bare: NO_TEXT,
    describe: "Print one JSON document, on failure too; with a text, post that vette payload",
  },
  "head-sha": { type: "string", value: "COMMIT", describe: "The commit that the payload is about" },
  "run-dir": {
    type: "string",
    value: "DIRECTORY",
    describe: "Take that commit from vette's run.json there",
  },
  ...WRITING,
} as const satisfies OptionTable;
