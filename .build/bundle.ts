// The command line as one file, with each measure that shortens its start.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

/** What most commands need. Every other dependency stays outside, and is loaded when first used. */
const BUNDLED = [
  "diff-match-patch",
  "isomorphic-git",
  "proper-lockfile",
  "string-width",
  "wrap-ansi",
  "yargs",
  "zod",
];

/** Modules that the bundle has in another form. `REAL` stands for the module itself. */
const STAND_INS: Record<string, string> = {
  // Its Unicode tables are most of what yargs costs, and ASCII needs none of them.
  "string-width": `export default (text, options) => /^[ -~]*$/.test(text) ? text.length : require(REAL).default(text, options);`,
  "wrap-ansi": `export default (...args) => require(REAL).default(...args);`,
  // Node's own zlib is there already.
  pako: `export default { deflate: (data) => require("node:zlib").deflateSync(data, { level: 1 }) };`,
  // yargs and the lock use three of its functions, and need the module itself only if one fails.
  assert: `const check = (name, same) => (...args) => (args[0] === args[1]) === same || require("node:assert")[name](...args);
    module.exports = { equal: check("equal", true), strictEqual: check("strictEqual", true), notStrictEqual: check("notStrictEqual", false) };`,
  // It patches all of `fs` on load, for the sake of one lock.
  "graceful-fs": `module.exports = require("node:fs");`,
};

const standIns: Plugin = {
  name: "stand-ins",
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(STAND_INS).join("|")})$`);
    bundler.onResolve({ filter }, ({ path, namespace, resolveDir }) =>
      namespace === "stand-in"
        ? undefined
        : { path, namespace: "stand-in", pluginData: resolveDir },
    );
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({
      contents: (STAND_INS[path] ?? "").replace("REAL", JSON.stringify(path)),
      resolveDir: process.cwd(),
    }));
  },
};

/** The bundle is one function, for the launcher to compile and call. */
const OPENING = `(function (require, __filename) {
const bundleUrl = require("node:url").pathToFileURL(__filename).href;
const sha1Digest = (_, data) => require("node:crypto").hash("sha1", data, "buffer");`;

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
  await Promise.all([
    build({ ...common, entryPoints: ["lib/frontends/cli/launch.ts"], outfile: "dist/launch.cjs" }),
    build({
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
        // isomorphic-git's probe for this loads Node's whole HTTP client.
        CompressionStream: "undefined",
        // It hashes with Web Crypto, which is slow to load and answers from another thread.
        "crypto.subtle.digest": "sha1Digest",
      },
      banner: { js: OPENING },
      footer: { js: "})" },
      plugins: [standIns],
      legalComments: "external",
    }),
  ]);
  escapeNonAscii("dist/cli.cjs");
}
