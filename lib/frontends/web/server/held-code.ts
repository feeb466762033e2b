import { type Browsed, type BrowseOptions, browseReview } from "../../../actions/browse.ts";
import { diffReview } from "../../../actions/diff.ts";
import { showReview } from "../../../actions/show.ts";
import { countLines } from "../../../core/changeset/diff-lines.ts";
import { digestOf } from "../../../core/digest.ts";
import { ReviewError } from "../../../core/error.ts";
import { once } from "../../../core/memoize.ts";
import { lastPlace } from "../../../core/review/view.ts";
import type { ReaderOptions } from "../../../engine/options.ts";
import { fileFacts } from "../../../formats/text/file-facts.ts";
import { sourceLabel } from "../../terminal/look.ts";
import type { FileOutline, ReviewOutline, Scope } from "../protocol.ts";

const MOST_HELD = 6;

/** The files of one diff, as a page was told of them. */
export interface Held extends Pick<Browsed, "files" | "fingerprint"> {
  outlines: () => FileOutline[];
}

/** The diffs that pages show. A page fetches hunks as it scrolls, and must not get those of newer code. */
export class HeldCode {
  /** The least recently used first. */
  readonly #held = new Map<string, Held>();
  /** The whole change that was read last. */
  #whole: { review: string; held: Held } | undefined;

  /** Reads the review as it is now, and holds its diff. */
  async outline(scope: Scope, options: ReaderOptions): Promise<ReviewOutline> {
    // Most reads are for a new note, and the whole change need not be diffed again for that.
    const isWhole = Object.keys(scope).length === 1;
    const last = isWhole && this.#whole?.review === scope.review ? this.#whole.held : undefined;
    const have = last?.fingerprint ?? undefined;
    const { files: read, viewed, lapsed, ...rest } = await browse(scope, { ...options, have });
    const { fingerprint } = rest;
    const files = last && fingerprint === have && !rest.missing ? last.files : read;
    const blobs = files.map(({ path, oldBlob, newBlob }) => [path, oldBlob, newBlob]);
    const codeKey = digestOf(scope, fingerprint, rest.commit?.id, blobs);
    const held = this.#held.get(codeKey) ?? {
      files,
      fingerprint,
      outlines: once(() => files.map(outlineOf)),
    };
    this.#keep(codeKey, held);
    if (isWhole && !rest.missing) this.#whole = { review: scope.review, held };
    return {
      ...rest,
      codeKey,
      subject: sourceLabel(rest.source),
      files: held.outlines(),
      viewed: [...viewed],
      lapsed: [...lapsed],
      elsewhere: rest.commit
        ? await threadsElsewhere({ files, notes: rest.notes }, { ...options, review: scope.review })
        : [],
    };
  }

  /** The diff with this key. One that is no longer held, as after a restart, is read again if it still stands. */
  async find(scope: Scope, codeKey: string, options: ReaderOptions): Promise<Held> {
    if (!this.#held.has(codeKey)) await this.outline(scope, options);
    const held = this.#held.get(codeKey);
    if (!held)
      throw new ReviewError("revision_conflict", "the code has changed since it was shown");
    this.#keep(codeKey, held);
    return held;
  }

  #keep(key: string, held: Held): void {
    this.#held.delete(key);
    this.#held.set(key, held);
    const [oldest = ""] = this.#held.keys();
    if (this.#held.size > MOST_HELD) this.#held.delete(oldest);
  }
}

/** `browseReview` is the faster, and works without the code. `diffReview` has the other comparisons. */
async function browse(
  { review, ...compared }: Scope,
  reader: Omit<BrowseOptions, "since">,
): Promise<Browsed> {
  const { since, until, commit, ignoreSpace } = compared;
  const options = { ...reader, review };
  if (typeof since !== "number" && until === undefined && !ignoreSpace)
    return browseReview({ ...options, commit, since: since === "viewed", quick: true });
  const [browsed, diff, ignoring] = await Promise.all([
    browseReview({ ...options, commit: until === undefined ? commit : undefined, quick: true }),
    diffReview({ ...options, ...compared, ignoreSpace: false }),
    ignoreSpace ? diffReview({ ...options, ...compared }) : null,
  ]);
  const { message, notes, fingerprint } = diff;
  const wholeFingerprint =
    until === undefined
      ? browsed.wholeFingerprint
      : (browsed.review?.versions[until - 1]?.fingerprint ?? null);
  const reads = [until === undefined ? browsed : diff, ignoring ?? diff];
  if (reads.some((it) => it.fingerprint !== fingerprint))
    throw new ReviewError("revision_conflict", "the code changed while it was read");
  const files = ignoring ? withoutSpace(diff.files, ignoring.files) : diff.files;
  const shown = {
    files: message ? [message, ...files] : files,
    notes,
    fingerprint,
    wholeFingerprint,
  };
  return { ...browsed, ...shown, commit: diff.commit, since: since !== undefined };
}

/** Git drops a file in which only white space changed. That may be all that is wrong, so it stays listed. */
function withoutSpace(all: Browsed["files"], ignoring: Browsed["files"]) {
  const hunksOf = new Map(ignoring.map(({ path, hunks }) => [path, hunks]));
  return all.map((file) => {
    const hunks = hunksOf.get(file.path) ?? [];
    return {
      ...file,
      hunks,
      ...(hunks.length === 0 && file.hunks.length > 0 && { onlySpace: true }),
    };
  });
}

async function threadsElsewhere(commit: Pick<Browsed, "files" | "notes">, options: ReaderOptions) {
  const paths = new Set(commit.files.map(({ path }) => path));
  const shown = new Set(commit.notes.map(({ id }) => id));
  return (await showReview(options)).notes.flatMap((note) => {
    const [{ id, body }, path] = [note, lastPlace(note)?.path];
    return path && paths.has(path) && !shown.has(id) ? { id, path, body } : [];
  });
}

function outlineOf(file: Browsed["files"][number]): FileOutline {
  const { hunks, ...rest } = file;
  return {
    ...rest,
    counts: { ...countLines([file]), hunks: hunks.length },
    facts: fileFacts(file),
  };
}
