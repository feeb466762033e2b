import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import * as z from "zod/mini";
import { digest, digestOf } from "../core/digest.ts";
import { ReviewError } from "../core/error.ts";
import type { Report } from "../core/import/finding.ts";
import type { Incoming, Origin } from "../core/import/incoming.ts";
import { patchKey } from "../core/import/patch-key.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { importBundle } from "../engine/import/bundle.ts";
import { ImportCounts, importerFor } from "../engine/import/counts.ts";
import { openDestination } from "../engine/import/destination.ts";
import { type FindingOptions, importFindings } from "../engine/import/findings.ts";
import { importThreads } from "../engine/import/threads.ts";
import type { Workspace } from "../engine/open/workspace.ts";
import type { WriteOptions } from "../engine/options.ts";
import type { Transaction } from "../engine/write/transaction.ts";
import { type WriteIntent, writeReview } from "../engine/write/write.ts";
import { type FileOptions, readFile } from "../formats/import.ts";
import { FILE_FORMATS } from "../formats/names.ts";
import type { Repository } from "../io/git/repository.ts";
import { recallOrigin, rememberOrigin } from "../io/local/export-origins.ts";
import {
  checkArgument,
  checkOptions,
  Flag,
  type OptionSchemas,
  TextOrBytes,
  WRITE_OPTIONS,
} from "./arguments.ts";

export interface ImportOptions extends WriteOptions, FileOptions, FindingOptions {}

const IMPORT_OPTIONS: OptionSchemas<ImportOptions> = {
  ...WRITE_OPTIONS,
  format: z.enum(FILE_FORMATS),
  name: z.string(),
  all: Flag,
  root: z.string(),
};

export const Imported = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  format: z.string(),
  ...ImportCounts.shape,
  /** Whether commands here mean this review without `--review`. */
  isDefault: z.boolean(),
});
export type Imported = z.infer<typeof Imported>;

/** Brings in another tool's file, all of it or none. Importing it again changes nothing. */
export async function importFile(
  content: Uint8Array | string,
  options: ImportOptions = {},
): Promise<Imported> {
  checkArgument("content", TextOrBytes, content);
  options = checkOptions(IMPORT_OPTIONS, options);
  const file = readFile(content, options);
  if ("bundle" in file) {
    const { review, counts, isDefault } = await importBundle(file.bundle, options);
    return { schema: SCHEMA, review, format: "review", ...counts, isDefault };
  }
  if ("report" in file) return writeReport(file.report, options);
  const { incoming } = file;
  for (const warning of incoming.warnings) options.onWarning?.(warning);
  let origin: Origin | undefined;
  const open = (workspace: Workspace) => {
    origin = incoming.origin ?? lostOrigin(workspace.repo, incoming, digest(content));
    return openDestination(
      workspace,
      incoming,
      origin,
      options.name === undefined ? null : basename(options.name),
    );
  };
  let remember = () => {};
  const imported = await write(incoming.format, options, { open }, async (transaction) => {
    const { repo, id: review } = transaction.open;
    const copy = origin && copyKey(options, origin);
    const brought = (copy && recallOrigin(repo, copy)?.events) || [];
    const importer = importerFor(transaction, incoming.format, options);
    const counts = await importThreads(transaction, importer, incoming, origin, brought);
    const events = [...brought, ...transaction.entries.map(({ id }) => id)];
    remember = () => copy && rememberOrigin(repo, copy, { review, events });
    return counts;
  });
  remember();
  return imported;
}

/** What one copy of an export is known by: its path. A tool that saves in place changes the same copy again. */
function copyKey({ cwd = ".", name }: ImportOptions, origin: Origin): string | undefined {
  const path = resolve(cwd, name ?? ".");
  return existsSync(path) && statSync(path).isFile()
    ? digestOf(realpathSync(path), origin)
    : undefined;
}

export interface ReportFile {
  content: Uint8Array | string;
  /** What to call it in messages. */
  name?: string | undefined;
}

/** Brings in several analyzers' reports as one run, so that none resolves the findings of another. */
export async function importReports(
  files: readonly ReportFile[],
  options: ImportOptions = {},
): Promise<Imported> {
  const File = z.object({ content: TextOrBytes, name: z.optional(z.string()) });
  checkArgument("files", z.array(File).check(z.minLength(1)), files);
  options = checkOptions(IMPORT_OPTIONS, options);
  const reports = files.map(({ content, name = "a file" }) => {
    const file = readFile(content, { ...options, name });
    if ("report" in file) return file.report;
    throw new ReviewError("invalid_input", `${name} is not an analyzer's report`, {
      hint: "nothing was written; import it by itself",
    });
  });
  const runs = reports.flatMap((it) => it.runs);
  const warnings = reports.flatMap((it) => it.warnings ?? []);
  return writeReport({ format: reports[0]?.format ?? "sarif", runs, warnings }, options);
}

function writeReport(report: Report, options: ImportOptions): Promise<Imported> {
  const { format } = report;
  return write(format, options, { starts: true }, (transaction) =>
    importFindings(transaction, importerFor(transaction, format, options), report, options),
  );
}

async function write(
  format: string,
  options: WriteOptions,
  intent: WriteIntent,
  plan: (transaction: Transaction) => Promise<ImportCounts>,
): Promise<Imported> {
  const { review, result } = await writeReview(
    options,
    { ...intent, relays: true },
    async (transaction) => {
      const { branch, repo } = transaction.open;
      return {
        ...(await plan(transaction)),
        isDefault: branch !== null && branch.local === repo.refs.current,
      };
    },
  );
  return { schema: SCHEMA, review, format, ...result };
}

/** The latest export of the file's patch. The answer is kept, so that a later export cannot change it. */
function lostOrigin(
  repo: Repository,
  { format, patch }: Incoming,
  file: string,
): Origin | undefined {
  if (format !== "leanreview" || !patch) return undefined;
  const known = recallOrigin(repo, file);
  if (known !== undefined) return known ?? undefined;
  const origin = recallOrigin(repo, patchKey(patch.files)) ?? null;
  rememberOrigin(repo, file, origin);
  return origin ?? undefined;
}
