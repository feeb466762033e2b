import type { Anchor, Placement } from "../../core/anchor/anchor.ts";
import { OtherFiles } from "../../core/anchor/other-files.ts";
import { renamed } from "../../core/anchor/outcome.ts";
import { type Reanchorer, reanchorer } from "../../core/anchor/reanchor.ts";
import { type FileContent, wholeText } from "../../core/changeset/content.ts";
import { groupBy } from "../../core/collections.ts";
import { pathHash } from "../../core/digest.ts";
import { memoize } from "../../core/memoize.ts";
import type { KnownPlacement } from "../../core/review/placements.ts";
import { askOnce, type Repository } from "../../io/git/repository.ts";
import { type Change, type Files, readBlob, Snapshot } from "../../io/git/snapshot.ts";
import { changedTexts } from "./changed-texts.ts";
import type { WrittenOn } from "./written-on.ts";

export interface AnchorToFind {
  anchor: Anchor;
  writtenOn: () => Promise<WrittenOn>;
}

interface Searched extends KnownPlacement {
  /** The note's own file left no doubt. */
  settled: boolean;
}

const lastNearby = new WeakMap<Anchor, { content: string; placement: Placement | null }>();

/**
 * `file.nearby`, worked out once while the file stays the same: `blame` asks again before it looks at other files.
 * @param content the id of today's file, if this clone has both versions whole
 */
function nearby(file: Reanchorer, anchor: Anchor, content: string | null | undefined) {
  const last = lastNearby.get(anchor);
  if (last && last.content === content) return last.placement;
  const placement = file.nearby(anchor);
  if (content) lastNearby.set(anchor, { content, placement });
  return placement;
}

/** Re-anchors into one set of files, and reads the others only for a note that its own does not settle. */
export class AnchorSearch {
  readonly #repo: Repository;
  readonly #files: Files;

  constructor(repo: Repository, files: Files) {
    this.#repo = repo;
    this.#files = files;
  }

  /**
   * Places each anchor, tracing each version of a file once for all its anchors.
   * @param now the content at each anchor's own path
   */
  async find<Item extends AnchorToFind>(
    all: readonly Item[],
    now: ReadonlyMap<string, FileContent>,
  ): Promise<Map<Item, Searched>> {
    const found = new Map<Item, Searched>();
    const findInFile = async (group: Item[]) => {
      const { path, blob } = (group[0] as Item).anchor;
      const stored = blob && (await askOnce(this.#repo, blob, () => readBlob(this.#repo, blob)));
      const before = stored ? wholeText(stored) : null;
      const content = now.get(path);
      const after = wholeText(content);
      const file = reanchorer({ path, before, after });
      const unsettled = group.filter((item) => {
        const placement = nearby(file, item.anchor, before && after && content?.id);
        if (placement) found.set(item, { placement, partial: !before, settled: true });
        return !placement;
      });
      const searches = unsettled.map(async (item) => {
        const writtenOn = await item.writtenOn();
        const placement = await this.#anywhere(item.anchor, writtenOn, file);
        const partial = writtenOn.unseen !== null || (!before && item.anchor.text !== null);
        found.set(item, { placement, partial, settled: false });
      });
      await Promise.all(searches);
    };
    const groups = groupBy(all, ({ anchor }) => `${anchor.blob} ${anchor.path}`);
    await Promise.all([...groups.values()].map(findInFile));
    return found;
  }

  async #anywhere(anchor: Anchor, writtenOn: WrittenOn, file: Reanchorer): Promise<Placement> {
    // A whole file is known again by its id, text or not.
    const copies = (anchor.text === null ? await this.#changes(writtenOn) : [])
      .filter((change) => !change.old && change.new?.oid === anchor.blob)
      .flatMap(({ path }) => (writtenOn.unseen?.has(pathHash(path)) ? [] : path));
    return copies.length > 0
      ? renamed(anchor, copies)
      : file.anywhere(anchor, await this.#others(writtenOn));
  }

  readonly #since = memoize((before: Snapshot): Promise<Change[]> =>
    this.#files instanceof Snapshot ? this.#files.changesSince(before) : Promise.resolve([]),
  );

  /** The files that changed since an anchor was made, less those that an earlier search ruled out. */
  readonly #changes = memoize(async ({ files, searched }: WrittenOn) => {
    const [changes, recent] = await Promise.all([
      this.#since(files),
      searched && this.#since(searched.files),
    ]);
    if (!searched || !recent) return changes;
    const open = new Set([...searched.hits, ...recent.map(({ path }) => path)]);
    return changes.filter((change) => !change.new || open.has(change.path));
  });

  readonly #others = memoize(async (writtenOn: WrittenOn) => {
    const [files, changes] = [this.#files, await this.#changes(writtenOn)];
    return new OtherFiles(
      files instanceof Snapshot ? await changedTexts(this.#repo, writtenOn, files, changes) : [],
    );
  });
}
