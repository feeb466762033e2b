import { type ChangedFile, pathOn, type Side } from "../../core/changeset/changeset.ts";
import { excerptOf } from "../../core/changeset/content.ts";
import { patchContent } from "../../core/changeset/patch-content.ts";
import { digestOf, pathHash } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Incoming, Origin } from "../../core/import/incoming.ts";
import { keyPrefix, patchKey } from "../../core/import/patch-key.ts";
import type { EventOf } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { parsePatch } from "../../formats/patch/parse.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { mapReviews } from "../catalog/load.ts";
import { openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { openSource, patchSource } from "../open/source.ts";
import type { Workspace } from "../open/workspace.ts";

/** The review that a file came from, else one that has its change, else a new one of its patch. */
export async function openDestination(
  workspace: Workspace,
  incoming: Incoming,
  origin: Origin | undefined,
  label: string | null,
): Promise<OpenReview> {
  const { repo, options } = workspace;
  const { patch } = incoming;
  if (options.review !== undefined || !patch) return openReview(workspace, { starts: true });
  const current = await openReview(workspace, { starts: true }).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code !== "git_failed") return null;
    throw error;
  });
  const open = (id: string) =>
    id === current?.id
      ? current
      : openReview({ ...workspace, options: { ...options, review: id } });
  const candidates = await surveyReviews(repo, incoming, patch.files, origin);
  const known = candidates.find((it) => it.isSource) ?? candidates.find((it) => it.hasNotes);
  if (known) return open(known.id);
  if (
    origin?.events.length === 0 &&
    (origin.review === current?.id || catalogOf(repo.refs).tips.has(origin.review))
  ) {
    const source = await open(origin.review);
    if (patch.files.some(({ path }) => source.code.changedPaths.includes(path))) return source;
  }
  if (current && (await isTheChange(current, patch.files))) return current;
  for (const { id, source, versions } of candidates)
    if (await hasChange(repo, source, versions, patch.files)) return open(id);
  return openSource(workspace, patchSource(repo, patch.text, label));
}

/** What ties each review to the file. A branch of the same name elsewhere has the same id, so that is no tie. */
function surveyReviews(
  repo: Repository,
  { format, threads }: Incoming,
  files: readonly ChangedFile[],
  origin: Origin | undefined,
) {
  const ids = new Set(threads.map(({ id }) => id));
  const prefix = `${keyPrefix(format, files)}:`;
  const exportedAfter = new Set(origin?.events);
  const hashes = new Set([...pathsOf(files)].map(pathHash));
  // A version with uncommitted work also lists files that are no part of what was committed.
  const mayBeIt = ({ pathHashes, uncommitted }: EventOf<"version">) =>
    pathHashes.some((it) => hashes.has(it)) &&
    (uncommitted || pathHashes.every((it) => hashes.has(it)));
  return mapReviews(
    repo,
    ({ review }) => {
      if (!review) return undefined;
      const { id, state, source, events, notes } = review;
      return {
        id,
        source,
        isSource:
          events.some((it) => exportedAfter.has(it.id)) || notes.some((it) => ids.has(it.id)),
        hasNotes: notes.some(({ key }) => key?.startsWith(prefix)),
        versions: state === "open" ? eventsOf(events, "version").filter(mayBeIt) : [],
      };
    },
    () => {},
  );
}

function pathsOf(files: readonly ChangedFile[]): Set<string> {
  return new Set(files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]));
}

/**
 * Whether the patch is this review's change. Uncommitted files that it does not name, such as the imported
 * file, make no difference.
 */
async function isTheChange(
  { repo, source, code }: OpenReview,
  files: readonly ChangedFile[],
): Promise<boolean> {
  const paths = pathsOf(files);
  const isUncommitted = (path: string) =>
    code.new instanceof Snapshot && code.new.overlay.has(path);
  if (code.missing || !code.changedPaths.every((path) => paths.has(path) || isUncommitted(path)))
    return false;
  const own = (await code.files({ paths: [...paths] })).filter(({ path }) => paths.has(path));
  if (patchKey(own) === patchKey(files)) return true;
  return own.length > 0 && code.uncommitted && hasChange(repo, source, [code], files);
}

/**
 * Whether one of the versions has the patch's change. It compares content, which needs no git process for
 * each review.
 */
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
