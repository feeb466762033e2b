import type { Placement } from "../../lib/core/anchor/anchor.ts";
import { createAnchor } from "../../lib/core/anchor/create-anchor.ts";
import { OtherFiles } from "../../lib/core/anchor/other-files.ts";
import { reanchorer } from "../../lib/core/anchor/reanchor.ts";
import { twinRecorder } from "../../lib/core/anchor/twins.ts";
import { splitLines, textContent } from "../../lib/core/changeset/content.ts";
import { memoize } from "../../lib/core/memoize.ts";

export type Files = Record<string, string>;

/**
 * Re-anchors from one set of files to another, without git.
 * @param known how much of `before` is at hand: all of it, the noted file, or the quoted lines
 */
export function placer(before: Files, after: Files, known: "all" | "file" | "quote" = "all") {
  const linesIn = (files, path) => (path in files ? splitLines(files[path]) : null);
  const files = Object.keys({ ...before, ...after }).map((path) => ({
    path,
    before: linesIn(before, path),
    after: linesIn(after, path),
  }));
  const others = new OtherFiles(
    known === "all"
      ? files
      : files.map((file) => ({ ...file, before: file.before && [], guessed: true })),
  );
  const withTwins = twinRecorder(new Map(files.map((file) => [file.path, file.before ?? []])));
  const byPath = new Map(
    files.map((file) => [
      file.path,
      reanchorer(known === "quote" ? { ...file, before: null } : file),
    ]),
  );
  const contentOf = memoize((path: string) => textContent("", before[path] ?? ""));
  return ({
    path,
    start,
    end = start,
  }: {
    path: string;
    start: number;
    end?: number;
  }): Placement => {
    const bare = createAnchor({ path, side: "new", start, end }, contentOf(path), {
      commit: null,
      hunkFingerprint: null,
    });
    const file = byPath.get(path);
    if (!bare || !file) throw new Error(`there is no ${path}:${start}-${end}`);
    const anchor = known === "all" ? bare : withTwins(bare);
    return file.nearby(anchor) ?? file.anywhere(anchor, others);
  };
}
