import type { NameKind } from "../../../actions/names.ts";

/** What can stand for a placeholder. With neither field it is free text. */
export interface Meaning {
  names?: NameKind | "schemas";
  /** The shell's own completion, where no name fits. */
  else?: "files" | "directories";
  /** More may follow in the same word, such as a line number. */
  unfinished?: true;
}

const FREE_TEXT = [
  '"NAME <EMAIL>"',
  "-",
  "A..B",
  "DAYS",
  "EVENT",
  "FINGERPRINT",
  "KEY",
  "N",
  "NAME",
  "NUMBER",
  "OWNER/NAME",
  "PROGRAM",
  "SECONDS",
  "TEXT",
  "URL",
];

/** Every word that stands for an operand or an option's value in a synopsis. Each has one meaning. */
export const PLACEHOLDERS: Record<string, Meaning> = {
  ...Object.fromEntries(FREE_TEXT.map((word) => [word, {}])),
  BRANCH: { names: "branches" },
  COMMIT: { names: "commitIds" },
  DIRECTORY: { else: "directories" },
  FILE: { else: "files" },
  ID: { names: "reviews" },
  LOCATION: { names: "changedFiles", else: "files", unfinished: true },
  "N|COMMIT": { names: "commitNumbers" },
  NOTE: { names: "notes" },
  PATH: { names: "changedFiles", else: "files" },
  PERSON: { names: "people" },
  REF: { names: "refs" },
  REMOTE: { names: "remotes" },
  REPLY: { names: "replies" },
  SCHEMA: { names: "schemas" },
  SUGGESTION: { names: "suggestions" },
  VERSION: { names: "versions" },
};

/** The alternatives in `[NOTE|PATH...]` or `VERSION[..VERSION]|viewed`. One in lower case stands for itself. */
export function alternativesIn(slot: string): string[] {
  const bare = slot.replace(/^\[(.*)\]$/, "$1").replace(/\.\.\.$/, "");
  return bare in PLACEHOLDERS ? [bare] : bare.replace(/\[.*?\]/g, "").split("|");
}
