import { once } from "../../core/collections.ts";
import type { EventOf } from "../../core/review/event.ts";
import type { Followed } from "../../core/review/recorded.ts";
import { hasCommit } from "../../io/git/history.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { OpenReview } from "./open.ts";

type VersionEvent = EventOf<"version">;

/** All the files as they stood when an anchor was made, or the nearest that this clone has. */
export interface Origin {
  files: Snapshot;
  /** If `files` is only an earlier state: the hashed paths known to have differed from it. Else null. */
  unseen: ReadonlySet<string> | null;
}

/** Looks up earlier states of a review's code. The same state is always the same object. */
export class Origins {
  readonly #open: OpenReview;
  readonly #known = new Map<string, Promise<Origin | null>>();
  readonly #versionAt = once(() => {
    const versions = new Map<string, VersionEvent>();
    let latest: VersionEvent | undefined;
    for (const event of this.#open.review?.events ?? []) {
      if (event.type === "version") latest = event;
      else if (latest) versions.set(event.id, latest);
    }
    return versions;
  });

  constructor(open: OpenReview) {
    this.#open = open;
  }

  /** At worst, the base of today. */
  async ofAnchor({ id, anchor: { side, commit } }: Followed): Promise<Origin> {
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

  /** Null unless this clone has that side of the version whole. */
  ofVersion(version: VersionEvent, side: "old" | "new"): Promise<Origin | null> {
    if (side === "old") return this.#ofCommit(version.base);
    if (!version.uncommitted) return this.#ofCommit(version.head);
    return this.#remember(version.fingerprint, async () => {
      const held = await new HeldVersions(this.#open.repo, this.#open.id).get(version.fingerprint);
      return held && { files: held.new, unseen: null };
    });
  }

  #ofCommit(commit: string | null): Promise<Origin | null> {
    const { repo } = this.#open;
    return this.#remember(`${commit}`, async () =>
      commit !== null && (await hasCommit(repo, commit))
        ? { files: new Snapshot(repo, commit), unseen: null }
        : null,
    );
  }

  async #nearest(version: VersionEvent | undefined): Promise<Origin> {
    const { repo, code } = this.#open;
    const earlier =
      (await this.#ofCommit(version?.head ?? null)) ??
      (await this.#ofCommit(version?.base ?? null));
    return {
      files: earlier?.files ?? new Snapshot(repo, code.old ? code.base : null),
      unseen: new Set(version?.pathHashes),
    };
  }

  #remember<Found extends Origin | null>(name: string, find: () => Promise<Found>): Promise<Found> {
    if (!this.#known.has(name)) this.#known.set(name, find());
    return this.#known.get(name) as Promise<Found>;
  }
}
