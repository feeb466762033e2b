import { existsSync } from "node:fs";
import { command } from "../../command.ts";
import { FILTERING, wholeNumber } from "../../options.ts";
import { withIndexOptions } from "./indexing.ts";

export const blame = command({
  name: "blame",
  operands: "LOCATION",
  summary: "See what reviews have said of today's code",
  description:
    "The threads of all reviews on a file or its lines, through renames, each with the commit that it landed in.",
  examples: ["git review blame src/login.ts:40-60"],
  options: {},
  async run({ operands: [location = ""] }, console) {
    const [{ blameThreads }, { drawBlamed }, { parseLocation }] = await Promise.all([
      import("../../../../actions/blame.ts"),
      import("../../views/past.ts"),
      import("../../../../formats/text/location.ts"),
    ]);
    const found = await withIndexOptions(console, (options) => blameThreads(location, options));
    const { path } = parseLocation(location, existsSync);
    await console.page(found, (it, look) => drawBlamed(it, look, path));
  },
});

export const search = command({
  name: "search",
  operands: "[TEXT...]",
  summary: "Find comments in all reviews",
  description:
    "It looks in notes, suggestions, replies and the reasons for decisions, and ignores case. The latest review comes first.",
  examples: ["git review search 'race condition' --status dismissed"],
  options: {
    by: { type: "string", value: "PERSON", describe: "Only what this person said" },
    path: { type: "string", value: "PATH", describe: "Only threads on this file or folder" },
    ...FILTERING,
    limit: {
      type: "string",
      alias: "n",
      value: "N",
      coerce: wholeNumber("limit"),
      describe: "At most this many threads",
    },
  },
  async run({ operands, by, path, status, severity, limit }, console) {
    const [{ searchThreads }, { drawSearched }] = await Promise.all([
      import("../../../../actions/search.ts"),
      import("../../views/past.ts"),
    ]);
    const found = await withIndexOptions(console, (options) =>
      searchThreads(operands.join(" "), { ...options, by, path, status, severity, limit }),
    );
    await console.page(found, drawSearched);
  },
});
