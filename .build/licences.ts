import { readdirSync, readFileSync } from "node:fs";
import type { Metafile } from "esbuild";

/** The licence of each package that went into a bundle. */
export function licencesOf({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map(licenceOf).join("\n\n");
}

function licenceOf(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} is bundled, and has no licence file`);
  const name = folder.split("node_modules/").at(-1);
  return `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}
