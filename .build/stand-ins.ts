// Lighter forms of modules that are slow to load, each for the one package that is known to be content
// with it. That knowledge is of one version, so the build fails if another is installed.
import { readFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import type { Plugin } from "esbuild";

/** `REAL` stands for the module itself. */
const MODULES: Record<string, string> = {
  // Its Unicode tables are slow to load, and ASCII needs none of them.
  "string-width": `export default (text, options) => /^[ -~]*$/.test(text) ? text.length : require(REAL).default(text, options);`,
  "wrap-ansi": `export default (...args) => require(REAL).default(...args);`,
  // Node's own zlib is there already.
  pako: `export default { deflate: (data) => require("node:zlib").deflateSync(data, { level: 1 }) };`,
  // Three of its functions are used, and the module itself is needed only if one fails.
  assert: `const check = (name, same) => (...args) => (args[0] === args[1]) === same || require("node:assert")[name](...args);
    module.exports = { equal: check("equal", true), strictEqual: check("strictEqual", true), notStrictEqual: check("notStrictEqual", false) };`,
  // What yargs lays out and translates its help with. We write our own, and its parser needs none of it.
  "../lib/platform-shims/esm.mjs": `export default {};`,
  // It patches all of `fs` on load, for the sake of one lock.
  "graceful-fs": `module.exports = require("node:fs");`,
};

interface StandIns {
  version?: string;
  /** The imports that get their lighter form. */
  modules: string[];
  /** Expressions in the package's source, and what takes their place. */
  expressions?: Record<string, string>;
}

const OWN_CODE = "git-review";

export const STAND_INS: Record<string, StandIns> = {
  [OWN_CODE]: { modules: ["string-width", "wrap-ansi"] },
  yargs: { version: "18.2.1", modules: ["../lib/platform-shims/esm.mjs"] },
  "proper-lockfile": { version: "4.1.2", modules: ["graceful-fs"] },
  "signal-exit": { version: "3.0.7", modules: ["assert"] },
  "isomorphic-git": {
    version: "1.45.12",
    modules: ["pako"],
    expressions: {
      // Its probe for this loads Node's whole HTTP client.
      "new CompressionStream(": "new (void 0)(",
      // Web Crypto is slow to load, and answers from another thread.
      "crypto.subtle.digest('SHA-1', buffer)":
        "require('node:crypto').hash('sha1', buffer, 'buffer')",
    },
  },
};

/** The stand-ins of the package that a file belongs to. */
function standInsFor(file: string): StandIns | undefined {
  const [, root, name = OWN_CODE] =
    /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\//.exec(
      file.split(sep).join("/").slice(process.cwd().length),
    ) ?? [];
  const standIns = STAND_INS[name];
  if (!standIns || root === undefined) return standIns;
  const { version } = JSON.parse(readFileSync(`.${root}/package.json`, "utf8"));
  if (version === standIns.version) return standIns;
  throw new Error(
    `the stand-ins for ${name} were checked with ${standIns.version}, not ${version}; check them again`,
  );
}

export const standIns: Plugin = {
  name: "stand-ins",
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(MODULES).join("|")})$`);
    bundler.onResolve({ filter }, ({ path, namespace, importer }) =>
      namespace === "file" && standInsFor(importer)?.modules.includes(path)
        ? { path: `${path} ${dirname(importer)}`, namespace: "stand-in" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => {
      const [name = "", resolveDir] = path.split(/ (.*)/);
      return { contents: MODULES[name]?.replace("REAL", JSON.stringify(name)), resolveDir };
    });
    bundler.onLoad({ filter: /isomorphic-git[\\/]index\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [old, now] of Object.entries(standInsFor(path)?.expressions ?? {})) {
        if (!contents.includes(old)) throw new Error(`${path} no longer has ${old}`);
        contents = contents.replaceAll(old, now);
      }
      return { contents };
    });
  },
};
