import { ReviewError } from "../core/error.ts";
import type { Speaker } from "../core/review/speaker.ts";
import type { Repository } from "../io/git/repository.ts";
import { stampFor } from "./identity.ts";
import type { ReadOptions, WriteOptions } from "./options.ts";

/** For a read whose answer depends on who asks. */
export type ReaderOptions = ReadOptions & Pick<WriteOptions, "author" | "provenance" | "producer">;

/** Null where git knows no identity, which is no reason to refuse a read. */
export function findReader(repo: Repository, options: ReaderOptions): Promise<Speaker | null> {
  return stampFor(repo, options).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code === "no_identity") return null;
    throw error;
  });
}
