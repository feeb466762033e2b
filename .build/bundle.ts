// The command line as one file, with each measure that shortens its start.
import { readFileSync } from "node:fs";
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
      },
      banner: { js: `const bundleUrl = require("node:url").pathToFileURL(__filename).href;` },
      plugins: [standIns],
      legalComments: "external",
    }),
  ]);
}
