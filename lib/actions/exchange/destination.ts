import { type ChangedFile, pathOn, type Side } from "../../core/changeset/changeset.ts";
import { excerptOf, patchContent } from "../../core/changeset/content.ts";
import { digestOf } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Incoming, Origin } from "../../core/import/incoming.ts";
import { keyPrefix, patchKey } from "../../core/import/patch-key.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { pathHash } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { parsePatch } from "../../formats/patch/parse.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { catalogOf } from "../../io/store/tips.ts";
import type { Scene } from "../steps/capture.ts";
import { mapReviews } from "../steps/load.ts";
import { type OpenReview, openReview } from "../steps/open.ts";
import { openSubject, patchSubject } from "../steps/subject.ts";

/** The review that a file came from, else one that has its change, else a new one of its patch. */
export async function openDestination(
  scene: Scene,
  { format, patch, threads }: Incoming,
  origin: Origin | undefined,
  label: string | null,
): Promise<OpenReview> {
  const { repo, options } = scene;
  if (options.review !== undefined || !patch) return openReview(scene, { starts: true });
  const current = await openReview(scene, { starts: true }).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code !== "git_failed") return null;
    throw error;
  });
  const open = (id: string) =>
    id === current?.id ? current : openReview({ ...scene, options: { ...options, review: id } });
  const key = patchKey(patch.files);
  const isCurrent = async () =>
    current && !current.code.gap && patchKey(await current.code.files()) === key;

  // A branch of the same name in another repository has the same id, so the id alone proves nothing.
  const [ids, prefix] = [
    new Set(threads.map(({ id }) => id)),
    `${keyPrefix(format, patch.files)}:`,
  ];
  const [exportedAfter, paths] = [
    new Set(origin?.events),
    patch.files.map(({ path }) => pathHash(path)),
  ];
  const candidates = await mapReviews(
    repo,
    ({ review }) => {
      if (!review) return undefined;
      const isSource =
        review.events.some(({ id }) => exportedAfter.has(id)) ||
        review.notes.some(({ id }) => ids.has(id));
      const hasNotes = review.notes.some((note) => note.key?.startsWith(prefix));
      const versions = eventsOf(review.events, "version").filter(({ pathHashes }) =>
        isOfPaths(pathHashes, patch.files, paths),
      );
      const { id, state, source } = review;
      return { id, source, isSource, hasNotes, versions: state === "open" ? versions : [] };
    },
    () => {},
  );
  const known = candidates.find((it) => it.isSource) ?? candidates.find((it) => it.hasNotes);
  if (known) return open(known.id);
  if (
    origin?.events.length === 0 &&
    (origin.review === current?.id || catalogOf(repo.refs).tips.has(origin.review))
  ) {
    const source = await open(origin.review);
    if (patch.files.some(({ path }) => source.code.changedPaths.includes(path))) return source;
  }
  if (current && (await isCurrent())) return current;
  for (const { id, source, versions } of candidates)
    if (await hasChange(repo, source, versions, patch.files)) return open(id);
  return openSubject(scene, patchSubject(repo, patch.text, label));
}

/** A version lists its paths up to a limit, and both names of a renamed file. */
function isOfPaths(recorded: string[], files: readonly ChangedFile[], hashes: string[]): boolean {
  const all = new Set([
    ...hashes,
    ...files.flatMap(({ oldPath }) => (oldPath ? pathHash(oldPath) : [])),
  ]);
  return recorded.length > 0 && recorded.every((it) => all.has(it));
}

/** Told from content, which needs no git process for each review. */
async function hasChange(
  repo: Repository,
  source: Review["source"],
  versions: readonly { base: string | null; head: string | null }[],
  files: readonly ChangedFile[],
): Promise<boolean> {
  if (versions.length > 0 && source.kind === "patch") {
    const text = (await repo.objects.blob(source.blob))?.toString();
    return text !== undefined && patchKey(parsePatch(text).files) === patchKey(files);
  }
  for (const { base, head } of versions)
    if ((await shows(repo, head, "new", files)) && (await shows(repo, base, "old", files)))
      return true;
  return false;
}

async function shows(
  repo: Repository,
  commit: string | null,
  side: Side,
  files: readonly ChangedFile[],
) {
  const contents = await new Snapshot(repo, commit).read(
    files.flatMap((file) => pathOn(side, file) ?? []),
  );
  return files.every((file) => {
    const path = pathOn(side, file);
    if (path === null) return true;
    const content = contents.get(path);
    const fits = ({ start, lines }: { start: number; lines: string[] }) =>
      lines.length === 0 ||
      (content &&
        digestOf(excerptOf(content, start, start + lines.length - 1)?.lines) === digestOf(lines));
    return content !== undefined && patchContent(file, side).runs.every(fits);
  });
}
