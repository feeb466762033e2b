import * as z from "zod/mini";
import type { Importer } from "../../core/import/add-thread.ts";
import type { NewEvent } from "../../core/review/event.ts";
import { warn, type WriteOptions } from "../options.ts";
import type { Transaction } from "../write/transaction.ts";

/** Threads, or findings, by what an import did with them. */
export const ImportCounts = z.object({
  added: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  /** Those of `added` that have no place in the code. */
  unplaced: z.int(),
  /** Those of `updated` that the analyzer no longer reports. */
  resolved: z.int(),
  /** Findings that were left out, as outside the change or suppressed. */
  skipped: z.int(),
});
export type ImportCounts = z.infer<typeof ImportCounts>;

export function noCounts(): ImportCounts {
  return { added: 0, updated: 0, unchanged: 0, unplaced: 0, resolved: 0, skipped: 0 };
}

/** Appends the events of one thread, and counts it. */
export function record(
  transaction: Transaction,
  counts: ImportCounts,
  newEvents: readonly NewEvent[],
): void {
  for (const newEvent of newEvents) transaction.append(newEvent);
  const [first] = newEvents;
  counts[!first ? "unchanged" : first.type === "note" ? "added" : "updated"]++;
  if (first?.type === "note" && first.anchor?.detached) counts.unplaced++;
}

/**
 * The settings of one import. What a file leaves unsaid is marked as imported, unless the caller has named
 * a provenance.
 */
export function importerFor(
  transaction: Transaction,
  format: string,
  options: WriteOptions,
): Importer {
  const { provenance } = transaction.stamp;
  const isDeclared = options.provenance !== undefined || provenance.kind !== "human";
  return {
    format,
    review: transaction.open.id,
    provenance: isDeclared
      ? provenance
      : { kind: "import", producer: provenance.producer ?? format },
    permissions: transaction.permissions,
    knowsExport: false,
    warn: (warning) => warn(options, warning),
  };
}
