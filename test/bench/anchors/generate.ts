import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { splitLines } from "../../../lib/core/changeset/content.ts";
import { PROJECT } from "../../support/needs.ts";
import type { Case } from "./cases.ts";
import { EDITS, type Row } from "./edits.ts";

/** A paragraph, as it was and as it is. */
interface Paragraph {
  was: Row[];
  is: Row[];
}

/** Other people's code, at the versions that the lock file names. */
export const SOURCES = [
  "highlight.js/lib/languages",
  "zod/src/v4/core",
  "uvu",
  "proper-lockfile/lib",
].map((folder) => join(PROJECT, "node_modules", folder));

const SOURCE = /\.(m?js|ts|py|rb|go|rs|java|cs|c|cc|cpp|h|php|swift|kt)$/;
const isTelling = ({ text }: Row) => text.replace(/\W/g, "").length >= 20;

/** The source files under some folders that have enough paragraphs to edit. */
export function sourceTexts(folders: string[]): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .sort()
        .filter((name) => SOURCE.test(name))
        .map((name) => readFileSync(join(folder, name), "utf8")),
    )
    .filter((text) => text.length < 80_000 && text.split(/\n\s*\n/).length >= 20);
}

/** Seeded choices: a number below a limit, and an item taken out of a list. */
export function drawing(seed: string) {
  let draws = 0;
  const below = (limit: number) =>
    createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const draw = <Item>(items: Item[]) => items.splice(below(items.length), 1)[0] as Item;
  return { below, draw };
}

/** Cases whose labels are true by construction: one edit to every third paragraph of a real file, at most. */
export function generate(seed: string, count: number, texts: string[]): Case[] {
  if (texts.length < 3) throw new Error("the source folders need three files of 20 paragraphs");
  const { below, draw } = drawing(seed);
  return Array.from({ length: count }, () => {
    const pool = [...texts];
    const [main, side, donor] = [
      paragraphs(draw(pool)),
      paragraphs(draw(pool)),
      paragraphs(draw(pool)),
    ];
    const all = main.flatMap(({ is }) => is);
    const known = [...all, ...side.flatMap(({ is }) => is)].map(({ text }) => text.trim());
    const occurrences = ({ text }: Row) => known.filter((line) => line === text.trim()).length;
    const isUsable = (rows: Row[], times: number) =>
      rows.length <= 14 &&
      rows.filter(isTelling).length >= 2 &&
      rows.filter(isTelling).every((row) => occurrences(row) === times);
    const strangers = donor.filter(({ is }) => isUsable(is, 0));
    const sites = main.filter(({ is }, at) => at % 3 === 1 && isUsable(is, 1));
    const before = new Map([...all, ...side.flatMap(({ is }) => is)].map((row) => [row, row.text]));

    const kinds = Object.entries(EDITS);
    const notes = sites.flatMap((site) => {
      if (kinds.length === 0 || strangers.length === 0) return [];
      const [category, edit] = draw(kinds);
      const noted = edit({
        rows: site.is,
        row: draw(site.is.filter(isTelling)),
        all,
        foreign: () => draw(strangers).is,
        put(rows, where) {
          const file = where === "other file" ? side : main;
          const far = file.filter(
            (it, at) =>
              file === side ||
              (Math.abs(at - main.indexOf(site)) > 5 &&
                !sites.includes(it) &&
                !sites.includes(file[at - 1] as Paragraph)),
          );
          file.splice(file.indexOf(draw(far)), 0, {
            was: where === "all along" ? rows : [],
            is: rows,
          });
        },
      });
      return noted ? { category, ...noted } : [];
    });

    const old = layOut(
      { "main.txt": main, "side.txt": side },
      ({ was }) => was,
      (row) => before.get(row) ?? row.text,
    );
    const now = layOut(
      { [below(4) === 0 ? "renamed.txt" : "main.txt"]: main, "side.txt": side },
      ({ is }) => is,
      ({ text }) => text,
    );
    return {
      before: old.files,
      after: now.files,
      notes: notes.map(({ category, on, expect = on }) => ({
        ...old.rangeOf(on),
        category,
        expect: typeof expect === "string" ? expect : now.rangeOf(expect),
      })),
    };
  });
}

function paragraphs(text: string): Paragraph[] {
  return text.split(/\n\s*\n/).map((paragraph) => {
    const rows = splitLines(paragraph).map((line) => ({ text: line }));
    return { was: rows, is: [...rows] };
  });
}

function layOut(
  byPath: Record<string, Paragraph[]>,
  rowsOf: (paragraph: Paragraph) => Row[],
  textOf: (row: Row) => string,
) {
  const places = new Map<Row | undefined, { path: string; line: number }>();
  const files = Object.entries(byPath).map(([path, file]) => {
    const rows = file
      .map(rowsOf)
      .flatMap((some) => (some.length > 0 ? [...some, { text: "" }] : []));
    rows.forEach((row, at) => places.set(row, { path, line: at + 1 }));
    return [path, rows.map((row) => `${textOf(row)}\n`).join("")];
  });
  const rangeOf = (rows: Row[]) => {
    const [first, last] = [places.get(rows[0]), places.get(rows.at(-1))];
    if (!first || !last) throw new Error("an edit lost the ends of its note");
    return { path: first.path, start: first.line, end: last.line };
  };
  return { files: Object.fromEntries(files), rangeOf };
}
