import type { Side } from "../../core/changeset/changeset.ts";
import { once } from "../../core/memoize.ts";
import type { EventOf } from "../../core/review/event.ts";
import { type Followed, lastRecorded, recordedFor } from "../../core/review/placements.ts";
import { hasCommit } from "../../io/git/history.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

type VersionEvent = EventOf<"version">;

/** All the files as they stood when an anchor was made, or the nearest that this clone has. */
export interface WrittenOn {
  files: Snapshot;
  /** If `files` is only an earlier state: the hashed paths known to have differed from it. Else null. */
  unseen: ReadonlySet<string> | null;
  /** A later state that was searched already: of its files, only `hits` held any noted code. */
  searched?: { files: Snapshot; hits: readonly string[] };
}

/** Looks up earlier states of a review's code. The same state is always the same object. */
export class EarlierFiles {
  readonly #open: ReviewOnCode;
  readonly #known = new Map<string, Promise<WrittenOn | null>>();
  readonly #versionAt = once(() => {
    const versions = new Map<string, VersionEvent>();
    let latest: VersionEvent | undefined;
    for (const event of this.#open.review?.events ?? []) {
      if (event.type === "version") latest = event;
      else if (latest) versions.set(event.id, latest);
    }
    return versions;
  });

  /** An anchor's latest record in a version other than today's. */
  readonly lastRecord: ReturnType<typeof lastRecorded>;

  constructor(open: ReviewOnCode) {
    this.#open = open;
    this.lastRecord = lastRecorded(open.review?.events ?? [], open.code.fingerprint);
  }

  /**
   * The files that an anchor was written on. For a note that has left its file, those that are unchanged
   * since its last record are marked as searched.
   */
  async ofAnchor(followed: Followed): Promise<WrittenOn> {
    const { path, side } = followed.anchor;
    const writtenOn = await this.#whenWritten(followed);
    const { version, known } = this.lastRecord(followed) ?? {};
    if (
      writtenOn.unseen ||
      !version ||
      !known ||
      known.partial ||
      known.placement.current?.path === path
    )
      return writtenOn;
    const name = `${this.#versionAt().get(followed.id)?.id} ${writtenOn.files.commit} ${version.id} ${side}`;
    return this.#remember(name, () => this.#narrowed(writtenOn, version, side));
  }

  async #narrowed(writtenOn: WrittenOn, version: VersionEvent, side: Side): Promise<WrittenOn> {
    const { review } = this.#open;
    const later = await this.ofVersion(version, side);
    if (!later || !review) return writtenOn;
    const recorded = recordedFor(review, version.fingerprint);
    const hits = review.notes
      .flatMap(({ followed }) => (followed && recorded(followed)?.placement) ?? [])
      .flatMap(({ current, candidates }) => current ?? candidates)
      .map(({ path }) => path);
    return { ...writtenOn, searched: { files: later.files, hits } };
  }

  /**
   * The files as they were when the anchor was made. If this clone lacks them, the nearest earlier commit,
   * and failing that today's base.
   */
  async #whenWritten({ id, anchor: { side, commit } }: Followed): Promise<WrittenOn> {
    const version = this.#versionAt().get(id);
    const isIt = side === "new" && version && (commit === null || commit === version.head);
    const exact = await (isIt ? this.ofVersion(version, side) : this.#ofCommit(commit));
    return (
      exact ??
      this.#remember(`near ${version?.id} ${side}`, () =>
        this.#nearest(side === "new" ? version : undefined),
      )
    );
  }

  /** One side of a version. Null unless this clone has it whole. */
  ofVersion(version: VersionEvent, side: Side): Promise<WrittenOn | null> {
    if (side === "old") return this.#ofCommit(version.base);
    if (!version.uncommitted) return this.#ofCommit(version.head);
    return this.#remember(version.fingerprint, async () => {
      const held = await new HeldVersions(this.#open.repo, this.#open.id).get(version.fingerprint);
      return held && { files: held.new, unseen: null };
    });
  }

  #ofCommit(commit: string | null): Promise<WrittenOn | null> {
    const { repo } = this.#open;
    return this.#remember(`${commit}`, async () =>
      commit !== null && (await hasCommit(repo, commit))
        ? { files: new Snapshot(repo, commit), unseen: null }
        : null,
    );
  }

  async #nearest(version: VersionEvent | undefined): Promise<WrittenOn> {
    const { repo, code } = this.#open;
    const earlier =
      (await this.#ofCommit(version?.head ?? null)) ??
      (await this.#ofCommit(version?.base ?? null));
    return {
      files: earlier?.files ?? new Snapshot(repo, code.old ? code.base : null),
      unseen: new Set(version?.pathHashes),
    };
  }

  #remember<PlacementInFile extends WrittenOn | null>(
    name: string,
    find: () => Promise<PlacementInFile>,
  ): Promise<PlacementInFile> {
    if (!this.#known.has(name)) this.#known.set(name, find());
    return this.#known.get(name) as Promise<PlacementInFile>;
  }
}
