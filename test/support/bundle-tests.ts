// Compiles the test files once for a whole run. Loading the sources anew takes each file seconds, and memory that
// slows every git process it starts.
import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { PROJECT } from "./needs.ts";

/** Packages that most tests load. The others stay where they are, as some look for files beside themselves. */
const BUNDLED = ["zod", "isomorphic-git", "diff", "diff-match-patch", "string-width", "wrap-ansi"];

/** Writes each of `files`, which lie in `test`, to `folder`, and gives the path of one by its name. */
export async function bundleTests(files, folder) {
  const { dependencies, devDependencies } = JSON.parse(
    readFileSync(join(PROJECT, "package.json"), "utf8"),
  );
  await build({
    entryPoints: files.map((file) => join(PROJECT, "test", file)),
    outbase: join(PROJECT, "test"),
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    external: Object.keys({ ...dependencies, ...devDependencies }).filter(
      (name) => !BUNDLED.includes(name),
    ),
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    sourcemap: true,
    sourcesContent: false,
    logLevel: "error",
  });
  return (file) => join(folder, file.replace(/\.ts$/, ".mjs"));
}

/** A test's output, with each position in a bundle turned into that in the source. */
export function withSourcePositions(output) {
  return output.replace(/((?:file:|\/)[^\s(]+\.mjs):(\d+):(\d+)/g, (position, at, line, column) => {
    const file = `${at.startsWith("file:") ? fileURLToPath(at) : at}.map`;
    if (!existsSync(file)) return position;
    const map = new SourceMap(JSON.parse(readFileSync(file, "utf8")));
    const entry = map.findEntry(line - 1, column - 1);
    if (!("originalSource" in entry)) return position;
    const source = relative(PROJECT, resolve(file, "..", entry.originalSource));
    return `${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  });
}
