import { writeFileSync } from "node:fs";
import { referencePage } from "../lib/frontends/cli/manual.ts";

writeFileSync("docs/commands.md", referencePage());
