// The values that pass between the server and the page. The calls themselves are in server/calls.ts.
import * as z from "zod/mini";
import type { Browsed } from "../../actions/browse.ts";
import type { Hunk, Side } from "../../core/changeset/changeset.ts";
import type { TokenKind } from "../../formats/text/highlight.ts";

/** Which diff of which review. */
export const Scope = z.strictObject({
  review: z.string(),
  since: z.optional(z.union([z.int(), z.literal("viewed")])),
  /** With `since`: the version to end at, in place of today's code. */
  until: z.optional(z.int()),
  /** By its position, which outlasts a rewrite. */
  commit: z.optional(z.int()),
  ignoreSpace: z.optional(z.boolean()),
});
export type Scope = z.infer<typeof Scope>;

/** A changed file without its hunks, which are fetched when it comes near the screen. */
export type FileOutline = Omit<Browsed["files"][number], "hunks"> & {
  counts: { added: number; removed: number; context: number; hunks: number };
  /** What its lines do not tell: "renamed", "binary". */
  facts: string[];
  /** Whether all that changed in it is white space, which is being ignored. */
  onlySpace?: true;
};

export interface ReviewOutline extends Omit<Browsed, "files" | "viewed" | "lapsed"> {
  /** Names these files as they are now, so that later calls get the same code even if it has changed. */
  codeKey: string;
  /** What the review is about, in words. */
  subject: string;
  files: FileOutline[];
  viewed: string[];
  lapsed: string[];
  /** Where one commit is shown: the threads on its files that were written elsewhere. */
  elsewhere: { id: string; path: string; body: string }[];
}

/** A line's syntax as runs, each a letter of `TOKEN_LETTERS` or `_` and a length: `k5_1n4`. */
export type Syntax = string;

export const TOKEN_LETTERS: Record<TokenKind, string> = {
  keyword: "k",
  string: "s",
  literal: "l",
  comment: "c",
  name: "n",
  type: "t",
};

export interface FileCode {
  hunks: Hunk[];
  /** The whole new side. Null if it is not at hand, or is large and was not asked for. */
  lines: string[] | null;
  /** By line number. */
  syntax: Record<Side, Record<number, Syntax>>;
  /** For an image, each side as a `data:` address. */
  images: Record<Side, string | null> | null;
}

/** A line of the diff that has the text that was searched for. */
export interface CodeHit {
  path: string;
  side: Side;
  line: number;
  text: string;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string | undefined;
}

export type Answer<Result> = ({ result: Result } | { error: Failure }) & { warnings?: string[] };

/** What the server signs to show that it is the one that a page knew, before the page sends its token again. */
export function greeting(host: string, nonce: string): string {
  return `git review web\n${host}\n${nonce}`;
}

/** The path of a review's page. */
export function reviewPath(review: string): string {
  return `/review/${review.split("/").map(encodeURIComponent).join("/")}`;
}
