import type { Anchor } from "../../core/anchor/anchor.ts";
import { OtherFiles } from "../../core/anchor/other-files.ts";
import { renamed } from "../../core/anchor/outcome.ts";
import { type Reanchorer, reanchorer } from "../../core/anchor/reanchor.ts";
import { type FileContent, wholeText } from "../../core/changeset/content.ts";
import { groupBy, once } from "../../core/collections.ts";
import type { Finding } from "../../core/review/recorded.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type Files, readBlob, Snapshot } from "../../io/git/snapshot.ts";
import { changedTexts } from "./changed-texts.ts";
import type { Origin } from "./origin.ts";

export interface Sought {
  anchor: Anchor;
  origin: () => Promise<Origin>;
}

export interface Searched extends Finding {
  /** The note's own file left no doubt. */
  settled: boolean;
}

/** Re-anchors into one set of files, and reads the others only for a note that its own does not settle. */
export class Search {
  readonly #repo: Repository;
  readonly #files: Files;
  readonly #changes = new Map<Origin, ReturnType<typeof changesSince>>();

  constructor(repo: Repository, files: Files) {
    this.#repo = repo;
    this.#files = files;
  }

  /** @param now the content at each anchor's own path */
  async find<Item extends Sought>(
    all: readonly Item[],
    now: ReadonlyMap<string, FileContent>,
  ): Promise<Map<Item, Searched>> {
    const found = new Map<Item, Searched>();
    const groups = groupBy(all, ({ anchor }) => `${anchor.blob} ${anchor.path}`);
    await Promise.all(
      [...groups.values()].map(async (group) => {
        const [
          {
            anchor: { path, blob },
          },
        ] = group as [Item];
        const before =
          blob === null ? null : wholeText((await readBlob(this.#repo, blob)) ?? undefined);
        const file = reanchorer({ path, before, after: wholeText(now.get(path)) });
        const unsettled = group.filter((item) => {
          const placement = file.nearby(item.anchor);
          if (placement) found.set(item, { placement, partial: !before, settled: true });
          return !placement;
        });
        await Promise.all(
          unsettled.map(async (item) =>
            found.set(item, await this.#anywhere(item, file, before !== null)),
          ),
        );
      }),
    );
    return found;
  }

  async #anywhere(
    { anchor, origin }: Sought,
    file: Reanchorer,
    hasText: boolean,
  ): Promise<Searched> {
    const from = await origin();
    const { changes, others } =
      this.#changes.get(from) ?? changesSince(this.#repo, from, this.#files);
    this.#changes.set(from, { changes, others });
    if (hasText || anchor.text !== null)
      return {
        placement: file.anywhere(anchor, await others()),
        partial: !hasText || from.unseen !== null,
        settled: false,
      };
    // A file that is not text can only be known again by its id.
    const copies = (await changes).filter(
      (change) => !change.old && change.new?.oid === anchor.blob,
    );
    return {
      placement: renamed(
        anchor,
        copies.map(({ path }) => path),
      ),
      partial: from.unseen !== null,
      settled: false,
    };
  }
}

function changesSince(repo: Repository, origin: Origin, files: Files) {
  const changes =
    files instanceof Snapshot ? files.changesSince(origin.files) : Promise.resolve([]);
  const others = once(
    async () =>
      new OtherFiles(
        files instanceof Snapshot ? await changedTexts(repo, origin, files, await changes) : [],
      ),
  );
  return { changes, others };
}
