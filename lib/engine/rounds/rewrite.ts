// The bytes that suggestions make of the files on disk.
import { splitLines, wholeText } from "../../core/changeset/content.ts";
import { replaceLines } from "../../core/changeset/replace-lines.ts";
import { inEncodingOf, sameLines } from "../../core/changeset/stored-text.ts";
import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { combineSuggestions, describeClash } from "../../core/review/combine-suggestions.ts";
import { decodeExact } from "../../core/text/raw-bytes.ts";
import { placeName, shortId } from "../../core/text/wording.ts";
import { unifiedDiff } from "../../formats/patch/unified-diff.ts";
import { type Attributes, readAttributes } from "../../io/git/attributes.ts";
import { editTranscoded } from "../../io/git/transcode.ts";
import { readWorkFile, type Rewrite } from "../../io/git/work-files.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { isThere, outdated, type PlacedSuggestion } from "./apply.ts";

export interface PlannedRewrite extends Rewrite {
  /** The same for `git apply`, which takes UTF-8 for a file with a `working-tree-encoding`. */
  patch: Buffer;
}

/** One file with its suggestions, and with its lines as git would store them. */
interface Target {
  path: string;
  suggestions: PlacedSuggestion[];
  stored: readonly string[];
  attributes: Attributes | undefined;
}

/** The files as they are on disk, and as the suggestions would leave them. */
export async function planRewrites(
  { repo, code }: ReviewOnCode,
  all: readonly PlacedSuggestion[],
): Promise<PlannedRewrite[]> {
  const byPath = groupBy(all, ({ path }) => path);
  const paths = [...byPath.keys()];
  const [attributesOf, contents] = await Promise.all([
    readAttributes(repo, paths),
    code.new?.read(paths),
  ]);
  const rewrites: PlannedRewrite[] = [];
  for (const [path, given] of byPath) {
    const [attributes, stored] = [attributesOf.get(path), wholeText(contents?.get(path)) ?? []];
    const { replacements, clashes } = combineSuggestions(path, stored, given);
    if (clashes[0]) {
      throw new ReviewError("invalid_input", describeClash(path, clashes[0]), {
        hint: clashes[0].other
          ? "nothing was written; apply one of the two"
          : "nothing was written; apply the others, and import the tool's report again",
      });
    }
    const edit = (text: Buffer) =>
      edited(text, { path, suggestions: replacements, stored, attributes });
    const bytes = readWorkFile(repo.cwd, path);
    const text = attributes?.encoding
      ? await editTranscoded(repo, { path, encoding: attributes.encoding, bytes }, edit)
      : { before: bytes, after: edit(bytes), bytes: null };
    const patch = unifiedDiff(path, text.before, text.after);
    rewrites.push({ path, before: bytes, after: text.bytes ?? text.after, patch });
  }
  return rewrites;
}

/** A file as git stores it, with suggestions that are known to go together. */
export function rewriteStored(path: string, bytes: Buffer, given: PlacedSuggestion[]): Buffer {
  const stored = splitLines(decodeExact(bytes));
  const { replacements, clashes } = combineSuggestions(path, stored, given);
  if (clashes[0]) throw new ReviewError("invalid_input", describeClash(path, clashes[0]));
  return edited(bytes, { path, suggestions: replacements, stored, attributes: undefined });
}

function edited(bytes: Buffer, { suggestions, stored, attributes }: Target): Buffer {
  const file = decodeExact(bytes);
  const lines = splitLines(file);
  const replacements = suggestions.map((given) => {
    if (!sameLines(stored, lines, given)) {
      const cause = attributes?.filter
        ? `: git stores it through the filter '${attributes.filter}'`
        : "";
      throw outdated(given.id, `${placeName(given)} on disk is not what it was made for${cause}`);
    }
    const suggestion = { ...given, text: writable(file, given) };
    if (given.done && isThere(lines, suggestion)) throw outdated(given.id, "it is applied already");
    return suggestion;
  });
  return replaceLines(bytes, replacements);
}

function writable(file: string, { id, path, replaces, text }: PlacedSuggestion): string {
  const encoded = inEncodingOf(file, replaces, text);
  if ("text" in encoded) return encoded.text;
  const [reason, wayOut] = {
    "not-utf-8": [
      `has bytes that are not UTF-8, which git takes ${path} to be`,
      "suggest it in UTF-8",
    ],
    lost: [
      `has lost bytes of ${path}, which is not UTF-8`,
      "write each as it is shown, such as <E9>",
    ],
    "unknown-encoding": [
      `has characters outside ASCII, and ${path} is not UTF-8, so their bytes are unknown`,
      "write each as its byte, such as <E9>, or give the file a working-tree-encoding",
    ],
  }[encoded.fault];
  throw new ReviewError("invalid_input", `suggestion ${shortId(id)} ${reason}`, {
    hint: `nothing was written; ${wayOut}`,
  });
}
