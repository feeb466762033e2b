import { basename } from "node:path";
import * as z from "zod/mini";
import { digest } from "../core/digest.ts";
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
import { checkArgument, checkOptions, Flag, TextOrBytes, WRITE_OPTIONS } from "./arguments.ts";

export interface ImportOptions extends WriteOptions, FileOptions, FindingOptions {}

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
  options = checkOptions(
    {
      ...WRITE_OPTIONS,
      format: z.enum(FILE_FORMATS),
      name: z.string(),
      all: Flag,
      root: z.string(),
    },
    options,
  );
  const file = readFile(content, options);
  if ("bundle" in file) {
    const { review, counts, isDefault } = await importBundle(file.bundle, options);
    return { schema: SCHEMA, review, format: "review", ...counts, isDefault };
  }
  if ("report" in file) {
    const { report } = file;
    return write(report.format, options, { starts: true }, (transaction) =>
      importFindings(
        transaction,
        importerFor(transaction, report.format, options),
        report,
        options,
      ),
    );
  }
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
  return write(incoming.format, options, { open }, (transaction) =>
    importThreads(
      transaction,
      importerFor(transaction, incoming.format, options),
      incoming,
      origin,
    ),
  );
}

async function write(
  format: string,
  options: WriteOptions,
  intent: WriteIntent,
  plan: (transaction: Transaction) => Promise<ImportCounts>,
): Promise<Imported> {
  const { review, result } = await writeReview(options, intent, async (transaction) => {
    const { branch, repo } = transaction.open;
    return {
      ...(await plan(transaction)),
      isDefault: branch !== null && branch.local === repo.refs.current,
    };
  });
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
