import { type ChangedFile, pathOn, type Side } from "../../core/changeset/changeset.ts";
import { patchContent } from "../../core/changeset/patch-content.ts";
import { compareText } from "../../core/collections.ts";
import { digest, digestOf } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { Version } from "../../core/review/review.ts";
import { encodeExact } from "../../core/text/raw-bytes.ts";
import { parseLazily } from "../../formats/patch/lazy.ts";
import { parsePatch } from "../../formats/patch/parse.ts";
import { patchBetween, type PatchOptions } from "../../io/git/diff.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type Change, type Files, Snapshot } from "../../io/git/snapshot.ts";

/** A commit, null to compare against nothing, or why this clone cannot tell. */
export type Base = string | null | ReviewError;

/** The code that a review is about, as this clone sees it now. */
export interface Code {
  base: string | null;
  head: string | null;
  uncommitted: boolean;
  /** Null if this clone can neither work it out nor look it up. */
  fingerprint: string | null;
  /** A `Snapshot`, except in the review of a patch. Null if this clone lacks that side. */
  old: Files | null;
  new: Files | null;
  /** Why a side is lacking. */
  missing: ReviewError | null;
  /** Whether a write records this code as a version of the review. */
  current: boolean;
  /** The head of newer code than this, which the branch's remote has or the review has recorded. */
  newer?: string | undefined;
  /** If `new` was replaced by other files, the code as it was. Its commits need not be read again. */
  original?: Code;
  /** Both names of a renamed file are listed. */
  changedPaths: string[];
  /** The changeset's files, with their hunks. Throws `gap`. */
  files(options?: PatchOptions): Promise<ChangedFile[]>;
  /** The changeset as git prints it. Throws `gap`. */
  patch(options?: PatchOptions): Promise<Buffer>;
}

/** The change from `base` to `files`. Where the base is lacking, a version may still say what it is. */
export async function compare(
  repo: Repository,
  base: Base,
  files: Snapshot,
  versions: readonly Version[] = [],
): Promise<Code> {
  const { commit: head } = files;
  const uncommitted = files.overlay.size > 0;
  if (base instanceof ReviewError) {
    const known = uncommitted
      ? undefined
      : versions.findLast((it) => it.head === head && !it.uncommitted);
    return { ...lacking(base, known), head, uncommitted, new: files };
  }
  const code = await codeBetween(repo, new Snapshot(repo, base), files);
  return { ...code, current: !files.hasUnsavedText };
}

/**
 * The change between any two snapshots: one commit's, or that from one version to another. Notes can be
 * placed in it and added to it as with a review's own code, but no write records it as a version.
 */
export async function codeBetween(repo: Repository, old: Snapshot, files: Snapshot): Promise<Code> {
  const [base, head] = [old.commit, files.commit];
  const [changes, baseCommit] = await Promise.all([
    files.changesSince(old),
    base && repo.objects.commit(base),
  ]);
  const patch = (options?: PatchOptions) => patchBetween(repo, [old, files], changes, options);
  return {
    base,
    head,
    uncommitted: files.overlay.size > 0,
    fingerprint: fingerprintOf(baseCommit ? baseCommit.tree : null, old, changes),
    old,
    new: files,
    missing: null,
    current: false,
    changedPaths: changes.map(({ path }) => path),
    patch,
    files: async (options) => named(parseLazily(await patch(options)), options),
  };
}

/** A hash of content alone: the whole old side, as notes may be on unchanged files, and what differs from it. */
export function fingerprintOf(
  tree: string | null,
  { overlay }: Snapshot,
  changes: readonly Change[],
): string {
  const uncommitted = [...overlay].sort(([a], [b]) => compareText(a, b));
  return digestOf(
    uncommitted.length === 0 ? tree : [tree, uncommitted],
    changes.map((change) => [change.path, change.new?.mode, change.new?.oid]),
  );
}

/** Code that this clone lacks, with what a version says of it. */
export function lacking(missing: ReviewError, version: Version | undefined): Code {
  const { base = null, head = null, uncommitted = false, fingerprint = null } = version ?? {};
  const fail = () => Promise.reject(missing);
  return {
    base,
    head,
    uncommitted,
    fingerprint,
    old: null,
    new: null,
    missing,
    current: false,
    changedPaths: [],
    files: fail,
    patch: fail,
  };
}

/** The code of a patch's review. It shows only parts of its files, and never changes. */
export function patchCode(text: string): Code {
  const { files } = parsePatch(text);
  const side = (which: Side): Files => {
    const byPath = new Map(files.map((file) => [pathOn(which, file), file]));
    const entries = (path: string) => {
      const file = byPath.get(path);
      return file ? [[path, patchContent(file, which)] as const] : [];
    };
    return { read: (paths) => Promise.resolve(new Map([...new Set(paths)].flatMap(entries))) };
  };
  return {
    base: null,
    head: null,
    uncommitted: false,
    fingerprint: digest(text),
    old: side("old"),
    new: side("new"),
    missing: null,
    current: true,
    changedPaths: [...new Set(files.flatMap(({ path, oldPath }) => [oldPath ?? path, path]))],
    files: (options) => Promise.resolve(named(files, options)),
    patch: () => Promise.resolve(encodeExact(text)),
  };
}

function named(files: ChangedFile[], options: PatchOptions | undefined): ChangedFile[] {
  const paths = options?.paths && new Set<string | null>(options.paths);
  return paths ? files.filter(({ path, oldPath }) => paths.has(path) || paths.has(oldPath)) : files;
}
