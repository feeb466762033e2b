// Adds today's commands, fields and exports to the released ones, at a release.
import { writeFileSync } from "node:fs";
import { releasedSurface, SURFACE_FILE, surfaceNow } from "../test/support/surface.ts";

const all = new Set([...releasedSurface(), ...surfaceNow()]);
writeFileSync(SURFACE_FILE, `${[...all].sort((a, b) => (a < b ? -1 : 1)).join("\n")}\n`);
