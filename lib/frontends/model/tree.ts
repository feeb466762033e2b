import type { Section } from "./sections.ts";

export interface TreeEntry {
  label: string;
  depth: number;
  /** The section that it leads to. A folder leads to its first file. */
  section: number;
  folder: boolean;
}

export interface Tree {
  entries: TreeEntry[];
  /** Each section's index in `entries`. */
  entryOf: number[];
}

const TITLES = { overview: "Overview", unplaced: "Unplaced" };

/** The sections under their folders. A folder that holds nothing but one other shares its line. */
export function treeOf(sections: readonly Section[]): Tree {
  const tree: Tree = { entries: [], entryOf: [] };
  const pathAt = (index: number) => sections[index]?.path ?? "";
  const add = (start: number, end: number, prefix: string, depth: number) => {
    for (let section = start; section < end;) {
      const { kind = "file", path = "" } = sections[section] ?? {};
      let folder = path.slice(0, path.indexOf("/", prefix.length) + 1);
      if (folder === "") {
        const label = kind === "file" ? path.slice(prefix.length) : TITLES[kind];
        tree.entryOf.push(tree.entries.length);
        tree.entries.push({ label, depth, section: section++, folder: false });
        continue;
      }
      let last = section;
      while (last + 1 < end && pathAt(last + 1).startsWith(folder)) last++;
      folder = sharedFolder(path, pathAt(last));
      tree.entries.push({ label: folder.slice(prefix.length), depth, section, folder: true });
      add(section, last + 1, folder, depth + 1);
      section = last + 1;
    }
  };
  add(0, sections.length, "", 0);
  return tree;
}

function sharedFolder(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, a.lastIndexOf("/", length - 1) + 1);
}
