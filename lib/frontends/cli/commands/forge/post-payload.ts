import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { checkFindings } from "../../../../actions/check-findings.ts";
import { ReviewError } from "../../../../core/error.ts";
import { parseJson } from "../../../../formats/text/json.ts";
import { validate } from "../../../../formats/text/validate.ts";
import type { Args } from "../../command.ts";
import type { Console } from "../../console.ts";
import { readText } from "../../input.ts";
import { NO_TEXT, type POSTING } from "./options.ts";
import { withProgress } from "./progress.ts";
import { complainAsVette } from "./vette-failure.ts";

const COMMIT = /^[0-9a-f]{7,64}$/i;
const Run = z.object({ prNumber: z.int(), headSha: z.string().check(z.regex(COMMIT)) });

/** `post` as a stand-in for vette's poster. */
export async function postPayload(
  pr: string | undefined,
  args: Args<typeof POSTING>,
  console: Console,
): Promise<number> {
  const { json = [], file = [], stdin, "dry-run": dryRun, "head-sha": headSha } = args;
  const texts = json.filter((text) => text !== NO_TEXT);
  const files = stdin ? [...file, "-"] : file;
  if (texts.length + files.length > 1)
    throw new ReviewError("usage", "give exactly one of --json, --file and --stdin");
  if (pr === undefined && !dryRun)
    throw new ReviewError("usage", "a pull request selector is required", {
      hint: "pass --pr NUMBER|URL",
    });
  if (headSha !== undefined && !COMMIT.test(headSha))
    throw new ReviewError("usage", `--head-sha takes a commit's id, not '${headSha}'`);

  const payload = texts[0] ?? (await readText(files[0] ?? "-"));
  if (pr === undefined || dryRun) {
    console.printJson(checkFindings(payload), 2);
    return 0;
  }
  const { postFindings } = await import("../../../../actions/post-findings.ts");
  const run = headSha === undefined ? await readRun(args["run-dir"]) : undefined;
  const options = {
    ...console.actionOptions,
    pr,
    repo: args.repo,
    headSha: headSha?.toLowerCase(),
    run,
  };
  const posted = await withProgress(console, (onProgress) =>
    postFindings(payload, { ...options, onProgress }),
  );
  const { error, ...asVette } = posted;
  console.printJson(json.includes(NO_TEXT) ? posted : asVette, 2);
  return error ? complainAsVette(error) : 0;
}

async function readRun(folder: string | undefined) {
  const file = folder === undefined ? undefined : join(folder, "run.json");
  if (file === undefined || !existsSync(file)) return undefined;
  return validate(Run, parseJson(await readText(file), file), file);
}
