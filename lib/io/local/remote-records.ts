import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { ObjectId } from "../../core/changeset/changeset.ts";
import { digestOf } from "../../core/digest.ts";
import type { Config } from "../git/config.ts";
import type { Remote } from "../git/remote.ts";
import type { Repository } from "../git/repository.ts";
import { writeLocalFile } from "./local-file.ts";

/** What a remote had of one review when it was last seen there. */
const Seen = z.object({
  /** This clone's tip. */
  own: z.nullable(ObjectId),
  /** Whether another clone had written to it. */
  others: z.boolean(),
});
export type Seen = z.infer<typeof Seen>;

const Saved = z.object({
  folders: z.array(z.tuple([z.string(), z.string()])),
  seen: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), Seen]))])),
  declined: z.array(z.string()),
});

/** A hash of where a remote keeps reviews. It outlasts a new name, and holds no token from the address. */
export function addressOf(config: Config, { remote }: Remote): string {
  const [url = remote] = config.all(`remote.${remote}.url`);
  const more = ["pushurl", "reviewrefs"].map(
    (name) => config.get(`remote.${remote}.${name}`) ?? "",
  );
  return digestOf(url.replace(/(?<=:\/\/)[^/@]*@/, ""), ...more).slice(0, 16);
}

/**
 * What this clone remembers of its remotes. The fetched refs cannot tell that a review has left a remote,
 * as any `git fetch --prune` removes them.
 */
export class RemoteRecords {
  /** The address that each folder of `refs/remote-reviews` was fetched from. */
  readonly folders: Map<string, string>;
  /** The reviews that the user chose not to send while their branches are not pushed. */
  readonly declined: Set<string>;
  readonly #seen: Map<string, Map<string, Seen>>;
  readonly #repo: Repository;
  readonly #file: string;
  #text: string;

  constructor(repo: Repository) {
    this.#repo = repo;
    this.#file = join(repo.commonDir, "review-remotes");
    const { folders, seen, declined } = load(this.#file);
    this.folders = new Map(folders);
    this.declined = new Set(declined);
    this.#seen = new Map(seen.map(([address, reviews]) => [address, new Map(reviews)]));
    this.#text = this.#encode();
  }

  /** The reviews that were ever seen at an address, by id. The caller may add to them. */
  seenAt(address: string): Map<string, Seen> {
    let reviews = this.#seen.get(address);
    if (!reviews) this.#seen.set(address, (reviews = new Map()));
    return reviews;
  }

  /** The commits of this clone that any remote has had for a review. */
  sentTips(review: string): string[] {
    return [...this.#seen.values()].flatMap((reviews) => reviews.get(review)?.own ?? []);
  }

  forget(review: string): void {
    this.declined.delete(review);
    for (const reviews of this.#seen.values()) reviews.delete(review);
  }

  save(): void {
    const text = this.#encode();
    if (text !== this.#text) writeLocalFile(this.#repo, this.#file, (this.#text = text));
  }

  #encode(): string {
    const saved: z.infer<typeof Saved> = {
      folders: [...this.folders],
      seen: [...this.#seen].flatMap(([address, it]) => (it.size > 0 ? [[address, [...it]]] : [])),
      declined: [...this.declined],
    };
    return `${JSON.stringify(saved)}\n`;
  }
}

function load(file: string): z.infer<typeof Saved> {
  try {
    return Saved.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    // No review depends on the file, and the next sync fills it from the fetched refs.
    return { folders: [], seen: [], declined: [] };
  }
}
