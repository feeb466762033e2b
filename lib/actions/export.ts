import { isUtf8 } from "node:buffer";
import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { patchKey } from "../core/import/patch-key.ts";
import { LIMITS } from "../core/limits.ts";
import { type NoteFilter, passes } from "../core/review/filter.ts";
import { latest } from "../core/review/order.ts";
import type { Review } from "../core/review/review.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { action, option, phrase, spell } from "../core/text/phrase.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { readReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView, warnOfMissingCode } from "../engine/open/view.ts";
import { type ReadOptions, warn } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { Losses, type Outgoing } from "../formats/export.ts";
import { EXPORT_FORMATS, type ExportFormat } from "../formats/names.ts";
import { parsePatch } from "../formats/patch/parse.ts";
import { patchAsText } from "../formats/patch/text.ts";
import { portablePatch } from "../formats/patch/write.ts";
import { rememberOrigin } from "../io/local/export-origins.ts";
import { checkArgument, checkOptions, FILTER_OPTIONS, READ_OPTIONS } from "./arguments.ts";

/** `quickfix` takes only open notes, unless `status` says otherwise. */
export interface ExportOptions extends ReadOptions, NoteFilter {}

export const Exported = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  format: z.enum(EXPORT_FORMATS),
  content: z.string(),
  /** What the format could not carry, in sentences. */
  losses: z.array(z.string()),
});
export type Exported = z.infer<typeof Exported>;

/** The review in another format. A branch that has no review yet gives its change, with no notes. */
export async function exportReview(
  format: ExportFormat,
  options: ExportOptions = {},
): Promise<Exported> {
  checkArgument("format", z.enum(EXPORT_FORMATS), format);
  options = checkOptions({ ...READ_OPTIONS, ...FILTER_OPTIONS }, options);
  if (format === "review" && (options.status || options.severity)) {
    throw new ReviewError("usage", "the review format holds the whole review", {
      hint: phrase`leave out ${option("status")} and ${option("severity")}`,
    });
  }
  return readReview(options, async (open) => {
    const losses = new Losses();
    const content =
      format === "review"
        ? await writeWhole(open, losses, options)
        : await write(format, open, await outgoing(open, format, options, losses));
    const review = { id: open.id, revision: open.stored.entries.length };
    return { schema: SCHEMA, review, format, content, losses: losses.sentences };
  });
}

async function outgoing(
  open: OpenReview,
  format: ExportFormat,
  options: ExportOptions,
  losses: Losses,
): Promise<Outgoing> {
  const { id, source, stored } = open;
  const review: Review = open.review ?? {
    id,
    title: null,
    summary: null,
    state: "open",
    revision: 0,
    source,
    versions: [],
    notes: [],
    events: [],
  };
  warnOfMissingCode(open, options);
  const notes = review.notes.filter((note) => {
    if (!passes(note, options)) return false;
    if (options.status || format !== "quickfix" || note.status === "open") return true;
    losses.of(note, "left out % no longer open");
    return false;
  });
  const verdicts = await readVerdicts(open);
  if (verdicts.length > 0 && format !== "html" && format !== "markdown")
    losses.add("left out the verdicts");
  if (format === "sarif" && !options.status && notes.some(({ status }) => status !== "open"))
    warn(
      options,
      phrase`settled notes are suppressed results, which GitHub shows as open alerts; for an upload, pass ${option("status", "open")}`,
    );
  const origin = { review: id, events: latest(stored.entries).sort() };
  return {
    review: reviewView(open, review),
    notes: await placeNotes(open, notes),
    verdicts,
    origin,
    changedPaths: open.code.missing ? null : open.code.changedPaths,
    losses,
  };
}

async function write(
  format: Exclude<ExportFormat, "review">,
  open: OpenReview,
  review: Outgoing,
): Promise<string> {
  switch (format) {
    case "leanreview": {
      const { writeLeanreview } = await import("../formats/leanreview/write.ts");
      const patch = await patchText(open, review.losses, false);
      const content = writeLeanreview(review, patch);
      rememberOrigin(open.repo, patchKey(parsePatch(patch).files), review.origin);
      return content;
    }
    case "mire":
      return (await import("../formats/mire/write.ts")).writeMire(
        review,
        await patchText(open, review.losses, true),
      );
    case "vette":
      return (await import("../formats/vette/exchange.ts")).writeVette(review);
    case "sarif":
      return (await import("../formats/analyzers/write-sarif.ts")).writeSarif(review);
    case "markdown":
      return (await import("../formats/report/markdown.ts")).markdownReport(review);
    case "quickfix":
      return (await import("../formats/report/quickfix.ts")).quickfixReport(
        review,
        open.repo.prefix,
      );
    case "html":
      return (await import("../formats/report/html/page.ts")).htmlReport(
        review,
        open.code.missing ? [] : await open.code.files(),
      );
  }
}

async function patchText({ code }: OpenReview, losses: Losses, binary: boolean): Promise<string> {
  const patch = await code.patch({ binary });
  if (!isUtf8(patch)) losses.add("replaced the bytes in the diff that are not UTF-8");
  return portablePatch(patchAsText(patch));
}

async function writeWhole(
  open: OpenReview,
  losses: Losses,
  options: ExportOptions,
): Promise<string> {
  const [{ bundleOf }, { writeBundle }] = await Promise.all([
    import("../engine/import/bundle.ts"),
    import("../formats/store/review-bundle.ts"),
  ]);
  const bundle = await bundleOf(open);
  if (bundle.blobs.size < open.stored.blobs.size)
    losses.add("left out noted files that this clone lacks");
  const content = writeBundle(bundle);
  if (Buffer.byteLength(content) > LIMITS.inputBytes.most)
    losses.add(
      spell(
        phrase`the file is over the limit of ${LIMITS.inputBytes.name}, so only ${action("sync")} can move this review`,
        options.spelling,
      ),
    );
  return content;
}
