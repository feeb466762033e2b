// Keeps `prepare` out of the tarball. An install from a git URL builds through that script. A tarball is built
// already, yet npm warns of the script. So it has another name from `prepack` to `postpack`.
import { readFileSync, writeFileSync } from "node:fs";

const manifest = new URL("../package.json", import.meta.url);
const names = ['"prepare":', '"prepared":'];
const [from, to] = process.env.npm_lifecycle_event === "prepack" ? names : names.toReversed();
writeFileSync(manifest, readFileSync(manifest, "utf8").replace(from, to));
