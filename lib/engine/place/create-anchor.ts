import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Anchor } from "../../core/anchor/anchor.ts";
import { createAnchor } from "../../core/anchor/create-anchor.ts";
import type { LineRange } from "../../core/anchor/quote.ts";
import { twinRecorder } from "../../core/anchor/twins.ts";
import { type ChangedFile, hunkAt, pathOn, type Side } from "../../core/changeset/changeset.ts";
import { type FileContent, wholeText } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import { chooseLines, LocationFault } from "../../core/review/choose-lines.ts";
import type { LocationInput } from "../../core/review/note-input.ts";
import { MESSAGE_PATH, WHOLE_CHANGE } from "../../core/series/commit.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import type { Code } from "../code/code.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { asGitNames } from "../typed-path.ts";
import { twinFiles } from "./twin-files.ts";

/** Makes a location's anchor: null for the whole review. Throws a `LocationFault` if there is no such place. */
export type Locate = (location: LocationInput) => Anchor | null;

/** Reads what all of `locations` need at once, whatever their number. */
export async function locator(
  open: ReviewOnCode,
  typed: readonly LocationInput[],
): Promise<Locate> {
  const { repo, code } = open;
  const named = (it: LocationInput) => (it.path ? { ...it, path: asGitNames(repo, it.path) } : it);
  const locations = typed.map(named);
  const paths = unique(locations.flatMap(({ path }) => path ?? []));
  const [files, now, others] = await Promise.all([
    code.missing ? [] : code.files({ paths }),
    code.new?.read(paths),
    twinFiles(open, paths),
  ]);
  const byPath = new Map<string | null, ChangedFile>([
    ...files.map((file) => [file.oldPath, file] as const),
    ...files.map((file) => [file.path, file] as const),
  ]);
  // A renamed file's old side is known by either of its names.
  const oldPath = (path: string) => byPath.get(path)?.oldPath ?? path;
  const wantsOld = locations.flatMap(({ path, side }) =>
    path && (side === "old" || !now?.has(path)) ? oldPath(path) : [],
  );
  const contents = { new: now, old: await code.old?.read(wantsOld) };
  for (const [path, content] of now ?? []) others.set(path, wholeText(content) ?? []);
  const withTwins = twinRecorder(others);

  return (location) => {
    const { path: given, start, end, quote, side: chosen } = named(location);
    if (!given) {
      const stray = Object.entries({ start, end, quote, side: chosen === "old" || null }).find(
        ([, value]) => (value ?? null) !== null,
      );
      if (stray)
        throw new LocationFault(
          "path",
          "invalid_input",
          `'${stray[0]}' needs a path`,
          "name the file too",
        );
      return null;
    }
    const onlyOld = !contents.new?.has(given) && contents.old?.has(oldPath(given)) === true;
    const side = chosen ?? (onlyOld && !start && !quote ? "old" : "new");
    const path = side === "old" ? oldPath(given) : given;
    if (!contents[side] && code.missing) throw code.missing;
    const content = contents[side]?.get(path);
    if (!content) throw noSuchFile(open, path, side, onlyOld);
    const file = byPath.get(given);
    const hunkOf = (range: LineRange) =>
      file && pathOn(side, file) === path ? hunkAt(file, side, range.start, range.end) : undefined;
    const lines = chooseLines(path, content, location, (range) => hunkOf(range) !== undefined);
    const hunk = lines && hunkOf(lines);
    const place = { path, side, start: lines?.start ?? null, end: lines?.end ?? null };
    const anchor = createAnchor(place, content, {
      commit: commitOf(code, side, path, content),
      hunkFingerprint: hunk?.fingerprint ?? null,
    });
    return anchor && side === "new" ? withTwins(anchor) : anchor;
  };
}

function commitOf(code: Code, side: Side, path: string, content: FileContent): string | null {
  const files = code[side];
  const committed =
    files instanceof Snapshot && !files.overlay.has(path) && files.unread.get(path) !== content;
  return committed ? files.commit : null;
}

function noSuchFile(
  { repo, source, inCommit }: ReviewOnCode,
  path: string,
  side: Side,
  onlyOld: boolean,
): LocationFault {
  const fault = (message: string, hint: Sentence) =>
    new LocationFault("path", "location_not_found", message, hint);
  const commit = inCommit && `commit ${inCommit.commit.view.number}`;
  if (side === "old")
    return fault(
      `${commit ? `the parent of ${commit}` : "the base"} has no file ${path}`,
      phrase`for a file that ${commit ?? "the change"} adds, leave out ${option("side", "old")}`,
    );
  if (onlyOld)
    return fault(
      `${commit ?? "the change"} removes ${path}`,
      phrase`to note its lines as they were, pass ${option("side", "old")}`,
    );
  if (source.kind === "patch")
    return fault(
      `the patch has no file ${path}`,
      phrase`${action("diff", option("stat"))} lists its files`,
    );
  if (path === MESSAGE_PATH)
    return fault(
      `there is no file ${path}`,
      phrase`for a commit's message, pass ${option("commit", "N")}`,
    );
  if (commit && inCommit.whole.changedPaths.includes(path))
    return fault(
      `${commit} has no file ${path}; another part of the change does`,
      phrase`name the commit that has it, or the whole change with ${option("commit", WHOLE_CHANGE)}`,
    );
  const onDisk = repo.workTree === null ? "" : join(repo.workTree, path);
  if (!existsSync(onDisk))
    return fault(
      `there is no file ${path}`,
      "check the spelling; a location is relative to the current directory, a path in JSON to the root",
    );
  if (lstatSync(onDisk).isDirectory())
    return fault(`${path} is a directory`, "name a file, or no location for the whole review");
  return fault(
    `${path} is on disk, but not in ${commit ?? "the code under review"}`,
    "it may be ignored by git, uncommitted, or on another branch",
  );
}
