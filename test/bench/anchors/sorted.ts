import type { Case } from "./cases.ts";
import { drawing } from "./generate.ts";

/** A key or an import. Its id stays with it through sorting, so that a label is read off the result. */
interface Entry {
  id: number;
  name: string;
  value: string | Entry[];
}
type Rows = { id: number; text: string }[];

// Few and alike on purpose: the same line then stands under several parents, and beside its look-alikes.
const MODULES = "os sys re io abc json time timeit typing types os.path http http.client".split(
  " ",
);
const PARENTS = "web api db cache worker worker2 queue env limits requests".split(" ");
const KEYS = "port ports host enabled retries image name tag cpu min max".split(" ");
const VALUES = ["1", "2", "80", "8080", "true", "false", '"a"', '"latest"'];

const FORMATS: Record<string, (entries: Entry[], indent: string) => Rows> = {
  imports: (entries) => entries.map(({ id, name }) => ({ id, text: `import ${name}` })),
  "YAML keys": (entries, indent) =>
    entries.flatMap(({ id, name, value }) =>
      typeof value === "string"
        ? { id, text: `${indent}${name}: ${value}` }
        : [{ id, text: `${indent}${name}:` }, ...FORMATS["YAML keys"]!(value, `${indent}  `)],
    ),
  "JSON keys": (entries, indent) =>
    entries.flatMap(({ id, name, value }, at) => {
      const [start, comma] = [`${indent}  "${name}": `, at < entries.length - 1 ? "," : ""];
      if (typeof value === "string") return { id, text: start + value + comma };
      const inner = FORMATS["JSON keys"]!(value, `${indent}  `);
      return [{ id, text: `${start}{` }, ...inner, { id: -id, text: `${indent}  }${comma}` }];
    }),
};

function sorted(entries: Entry[]): Entry[] {
  return entries
    .map((it) => (typeof it.value === "string" ? it : { ...it, value: sorted(it.value) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Cases in which imports or keys are sorted at every level, with a note on every line. */
export function generateSorted(seed: string, count: number): Case[] {
  const { below, draw } = drawing(`sorted ${seed}`);
  let ids = 0;
  const some = (names: string[], least: number, valueOf: () => Entry["value"]): Entry[] => {
    const pool = [...names];
    const length = least + below(4);
    return Array.from({ length }, () => ({ id: ++ids, name: draw(pool), value: valueOf() }));
  };
  const leaves = () => some(KEYS, 2, () => draw([...VALUES]));
  const tree = () => some(PARENTS, 2, () => (below(3) ? leaves() : some(PARENTS, 1, leaves)));
  return Array.from({ length: count }, (_, at) => {
    const [kind, format] = Object.entries(FORMATS)[at % 3]!;
    const entries = kind === "imports" ? some(MODULES, 5, () => "") : tree();
    const [before, after] = [format(entries, ""), format(sorted(entries), "")];
    const [top, bottom] = kind === "JSON keys" ? ["{", "}"] : ["# Settings", ""];
    const file = (rows: Rows) => ({
      a: [top, ...rows.map(({ text }) => text), bottom, ""].join("\n"),
    });
    const line = (index: number) => ({ path: "a", start: index + 2, end: index + 2 });
    const notes = before.map(({ id }, index) => ({
      ...line(index),
      category: `sorted ${kind}`,
      expect: line(after.findIndex((row) => row.id === id)),
    }));
    return { before: file(before), after: file(after), notes };
  });
}
