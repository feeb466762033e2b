import DiffMatchPatch from "diff-match-patch";
import { splitLines } from "../../../lib/core/changeset/content.ts";
import { parsePatch } from "../../../lib/formats/patch/parse.ts";
import { once } from "../../../lib/core/memoize.ts";
import { placer } from "../../support/reanchor.ts";
import { emptyRepo } from "../../support/sandbox.ts";
import type { Case, Range } from "./cases.ts";

type Method = (sample: Case) => (note: Range) => Range | null;

const ours =
  (known): Method =>
  ({ before, after }) => {
    const place = placer(before, after, known);
    return (note) => place(note).current as Range | null;
  };

/** The same text in the same path. Three lines of context break a tie. */
const exactText: Method =
  ({ before, after }) =>
  ({ path, start, end }) => {
    const [old, now] = [splitLines(before[path] ?? ""), splitLines(after[path] ?? "")];
    const matching = (margin) =>
      [...now.keys()].filter((at) => {
        for (let line = -margin; line <= end - start + margin; line++)
          if (now[at + line] !== old[start - 1 + line]) return false;
        return true;
      });
    const [at] = [matching(0), matching(3)].find(({ length }) => length === 1) ?? [];
    return at === undefined ? null : { path, start: at + 1, end: at + 1 + end - start };
  };

const scratch = once(() => emptyRepo());

/** Follows renames and hunks, and declines if the note's first or last line changed. */
const gitDiff =
  (options): Method =>
  ({ before, after }) => {
    const commit = (files) =>
      `commit refs/heads/main\ncommitter Author <author@example.com> 0 +0000\ndata 0\ndeleteall\n${Object.entries<string>(
        files,
      )
        .map(
          ([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
        )
        .join("")}\n`;
    const { files } = parsePatch(
      scratch().sh(
        `git fast-import --quiet --force; git diff ${options} main~ main`,
        commit(before) + commit(after),
      ),
    );
    return ({ path, start, end }) => {
      const file = files.find((it) => (it.oldPath ?? it.path) === path);
      const rows = file?.hunks.flatMap(({ lines }) => lines) ?? [];
      const follow = (line) => {
        const row = rows.findLast(({ old }) => old !== null && old <= line);
        return row ? row.new && row.new + line - row.old! : line;
      };
      const [first, last] = [follow(start), follow(end)];
      return first && last ? { path: file?.path ?? path, start: first, end: last } : null;
    };
  };

/** `match_main` on the note's first 32 characters, in the same path. */
const fuzzySearch: Method =
  ({ before, after }) =>
  ({ path, start, end }) => {
    const [old, now] = [(before[path] ?? "").split("\n"), after[path] ?? ""];
    const offset = old.slice(0, start - 1).join("\n").length;
    const pattern = old
      .slice(start - 1, end)
      .join("\n")
      .trimStart()
      .slice(0, 32);
    const at = now === "" ? -1 : new DiffMatchPatch().match_main(now, pattern, offset);
    const line = now.slice(0, at).split("\n").length;
    return at < 0 ? null : { path, start: line, end: line + end - start };
  };

export const METHODS: Record<string, Method> = {
  "git review": ours("all"),
  "git review, with the noted files alone": ours("file"),
  "git review, with the quoted lines alone": ours("quote"),
  "exact text": exactText,
  "git diff -M": gitDiff("-M"),
  "git diff -M -w": gitDiff("-M -w"),
  "diff-match-patch alone": fuzzySearch,
};
