import * as z from "zod/mini";
import { ObjectId } from "../../core/changeset/changeset.ts";
import { compareText, isRecord } from "../../core/collections.ts";
import { isReviewId } from "../../core/review/ids.ts";
import { inFoldOrder } from "../../core/review/order.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { fieldFault, unsupportedVersion } from "../foreign-values.ts";
import { validate } from "../text/validate.ts";
import { visibleJson } from "../text/visible.ts";
import { ARCHIVE } from "./archive.ts";
import { decodeEvent, FORMAT, hasLine, type StoredEntry } from "./stored-review.ts";

/** Everything that a review's refs share. */
export interface Bundle {
  id: string;
  entries: StoredEntry[];
  /** By object id. */
  blobs: Map<string, Buffer>;
}

export const DAMAGED_BUNDLE_HINT = phrase`export it again with ${action("export", option("format", "review"))}`;

const Document = z.object({
  git_review: z.literal(FORMAT),
  id: z.string().check(
    z.maxLength(200),
    z.refine((id) => isReviewId(id) && id !== ARCHIVE, "is not a review's id"),
  ),
  /** Each is a stored line, as text: its id is the hash of these very characters. */
  events: z.array(z.string()),
  /** In Base64. */
  blobs: z.record(ObjectId, z.string()),
});

export function writeBundle({ id, entries, blobs }: Bundle): string {
  const sorted = [...blobs].sort(([a], [b]) => compareText(a, b));
  const document: z.infer<typeof Document> = {
    git_review: FORMAT,
    id,
    events: inFoldOrder(entries)
      .filter(hasLine)
      .map(({ line }) => line),
    blobs: Object.fromEntries(sorted.map(([oid, data]) => [oid, data.toString("base64")])),
  };
  return `${visibleJson(document, 2)}\n`;
}

export function readBundle(json: unknown, subject: string): Bundle {
  const version = isRecord(json) ? json.git_review : undefined;
  if (typeof version === "number" && version !== FORMAT)
    throw unsupportedVersion("the review format", version, `${FORMAT}`);
  const { id, events, blobs } = validate(Document, json, subject);
  const entries = [...new Set(events)].map((line) => {
    // A line feed or half a surrogate pair would make it another line once stored.
    const { entry, fault = "it is not one line of text" } = /\n|\p{Cs}/u.test(line)
      ? { entry: null }
      : decodeEvent(line);
    if (entry) return entry;
    throw fieldFault(`events[${events.indexOf(line)}]`, fault, DAMAGED_BUNDLE_HINT);
  });
  const decoded = Object.entries(blobs).map(
    ([oid, data]) => [oid, Buffer.from(data, "base64")] as const,
  );
  return { id, entries, blobs: new Map(decoded) };
}
