// The page as three files that need nothing else, with the licences of what is bundled in them.
import { copyFileSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { licencesOf } from "./licences.ts";

const PAGE = "lib/frontends/web/page";

/** The core's schemas share files with code that hashes. The page uses none of that, so it is shaken out. */
const withoutCrypto: Plugin = {
  name: "without-crypto",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^node:crypto$/ }, () => ({ external: true, sideEffects: false })),
};

export async function bundlePage(): Promise<void> {
  const { metafile } = await build({
    entryPoints: [
      { in: `${PAGE}/main.tsx`, out: "page" },
      { in: `${PAGE}/style/page.css`, out: "page" },
    ],
    outdir: "dist/web",
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    loader: { ".svg": "dataurl" },
    legalComments: "none",
    metafile: true,
    plugins: [withoutCrypto],
    logLevel: "warning",
  });
  if (metafile.outputs["dist/web/page.js"]?.imports.length)
    throw new Error("the page uses node:crypto, which a browser lacks");
  copyFileSync(`${PAGE}/index.html`, "dist/web/index.html");
  writeFileSync("dist/web/licenses.txt", licencesOf(metafile));
}
