// A typed line number is that of the file on disk, while a note is on the text that git stores.
import { splitLines, wholeText } from "../../core/changeset/content.ts";
import { sameLines } from "../../core/changeset/stored-text.ts";
import { unique } from "../../core/collections.ts";
import { LocationFault } from "../../core/review/choose-lines.ts";
import type { LocationInput } from "../../core/review/note-input.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { decodeExact } from "../../core/text/raw-bytes.ts";
import { placeName } from "../../core/text/wording.ts";
import { hasDrivers, readAttributes } from "../../io/git/attributes.ts";
import { type Files, Snapshot } from "../../io/git/snapshot.ts";
import { isWorkFile, readWorkFile } from "../../io/git/work-files.ts";
import { hashFiles } from "../../io/git/work-tree.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

/**
 * For each location, why its lines are not those of the stored text, or null: a filter has changed them, or
 * they exist only in what textconv makes of the file.
 */
export async function diskLineFaults(
  { repo, code }: ReviewOnCode,
  locations: readonly (LocationInput | null)[],
): Promise<(LocationFault | null)[]> {
  const onLines = (it: LocationInput | null) =>
    (it?.start || it?.quote) && it.side !== "old" && it.path;
  const paths = hasDrivers(repo) ? unique(locations.flatMap((it) => onLines(it) || [])) : [];
  const [attributes, contents] = await Promise.all([
    readAttributes(repo, paths),
    code.new?.read(paths),
  ]);
  const filtered = paths.filter(
    (path) =>
      attributes.get(path)?.filter &&
      wholeText(contents?.get(path)) &&
      repo.workTree &&
      isWorkFile(repo.workTree, path),
  );
  // A file on disk that is another version says nothing about the lines of this one.
  const ids = await hashFiles(repo, filtered, false);
  const onDisk = new Map(
    filtered
      .filter((path, at) => ids[at] === contents?.get(path)?.id)
      .map((path) => [path, splitLines(decodeExact(readWorkFile(repo.cwd, path)))]),
  );
  return locations.map((location) => {
    const path = onLines(location);
    if (!location || !path) return null;
    const [content, lines, { filter, textconv } = {}] = [
      contents?.get(path),
      onDisk.get(path),
      attributes.get(path),
    ];
    if (textconv && content?.kind === "binary" && !content.lfs) {
      return new LocationFault(
        location.start ? "start" : "quote",
        "invalid_input",
        `${path} is binary: the lines that \`git diff\` shows are made by the textconv of '${textconv}', and are not in the file`,
        "leave the lines out, to note the whole file",
      );
    }
    // A filter may be there to keep something out of the repository, and so out of a note's quote.
    if (filter && isUnsaved(code.new, content?.id)) {
      return new LocationFault(
        location.start ? "start" : "quote",
        "invalid_input",
        `git stores ${path} through the filter '${filter}', which has not seen the unsaved text`,
        "save first",
      );
    }
    const [start, stored] = [location.start, wholeText(content)];
    if (!start || !lines || !stored) return null;
    const range = { start, end: location.end ?? start };
    const isInOneOnly = range.end > stored.length && range.end <= lines.length;
    if (!isInOneOnly && sameLines(stored, lines, range)) return null;
    return new LocationFault(
      "start",
      "invalid_input",
      `${placeName({ path, ...range })} on disk is not what git stores there, as the filter '${filter}' changes the file`,
      phrase`find the stored lines with ${option("quote", "TEXT")}, or note the whole file`,
    );
  });
}

function isUnsaved(files: Files | null, blob = ""): boolean {
  return (
    files instanceof Snapshot && files.hasUnsavedText && files.unstored.get(blob)?.onDisk === false
  );
}

export async function checkDiskLines(open: ReviewOnCode, location: LocationInput): Promise<void> {
  const [fault] = await diskLineFaults(open, [location]);
  if (fault) throw fault;
}
