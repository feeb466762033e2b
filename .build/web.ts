// The page as three files that need nothing else, with the licences of what is bundled in them.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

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
  const folders = Object.keys(metafile.inputs).flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  writeFileSync("dist/web/licenses.txt", [...new Set(folders)].sort().map(licenceOf).join("\n\n"));
}

function licenceOf(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} is bundled into the page, and has no licence file`);
  const name = folder.split("node_modules/").at(-1);
  return `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}
