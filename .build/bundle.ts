// The command line as one file, with each measure that shortens its start.
import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { standIns } from "./stand-ins.ts";

/** What most commands need. Every other dependency stays outside, and is loaded when first used. */
const BUNDLED = [
  "diff-match-patch",
  "ignore",
  "isomorphic-git",
  "proper-lockfile",
  "string-width",
  "wrap-ansi",
  "yargs",
  "zod",
];

/** The bundle is one function, for the launcher to compile and call. */
const OPENING = `(function (require, __filename) {
const bundleUrl = require("node:url").pathToFileURL(__filename).href;`;

/** ASCII is read without decoding. esbuild leaves other characters in patterns and tagged templates. */
function escapeNonAscii(file: string): void {
  const escape = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escape));
}

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const common: BuildOptions = {
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20.19",
  // CommonJS starts faster than modules, and V8 can cache it.
  format: "cjs",
  logLevel: "warning",
};

export async function bundle(): Promise<void> {
  await build({
    ...common,
    entryPoints: ["lib/frontends/cli/entry.ts"],
    outfile: "dist/cli.cjs",
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    // Cached code cannot call `import()`, and every Node that we support can `require` a module.
    supported: { "dynamic-import": false, "regexp-unicode-property-escapes": true },
    // Only its module build can be shaken down to the three functions that we use.
    alias: { "isomorphic-git": resolve("node_modules/isomorphic-git/index.js") },
    define: {
      "import.meta.url": "bundleUrl",
    },
    banner: { js: OPENING },
    footer: { js: "})" },
    plugins: [standIns],
    legalComments: "external",
  });
  escapeNonAscii("dist/cli.cjs");

  const id = hash("sha256", readFileSync("dist/cli.cjs")).slice(0, 16);
  writeFileSync("dist/build-id", id);
  await build({
    ...common,
    entryPoints: ["lib/frontends/cli/launch.ts"],
    outfile: "dist/launch.cjs",
    define: { BUNDLE_ID: JSON.stringify(id) },
  });
}
