import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../core/digest.ts";
import { Draft, targetKey } from "../../core/review/draft.ts";
import { validate } from "../../formats/text/validate.ts";
import type { Repository } from "../git/repository.ts";
import { writeLocalFile } from "./local-file.ts";

/** One review's drafts on disk, a file each, so that two windows do not undo each other's. */
export class DraftFiles {
  readonly #repo: Pick<Repository, "config">;
  readonly #folder: string;
  readonly #stored = new Map<string, Draft>();

  /** @internal */
  constructor(repo: Pick<Repository, "gitDir" | "config">, review: string) {
    this.#repo = repo;
    this.#folder = join(repo.gitDir, "review-drafts", review);
  }

  /** The drafts on disk. A file that cannot be read is left as it is. */
  read(): Draft[] {
    const names = orElse(() => readdirSync(this.#folder), []);
    for (const name of names) {
      const text = orElse(() => readFileSync(join(this.#folder, name), "utf8"), "");
      const draft = Draft.safeParse(orElse(() => JSON.parse(text) as unknown, null)).data;
      if (draft && name === fileName(draft)) this.#stored.set(name, draft);
    }
    return [...this.#stored.values()];
  }

  /** Writes what has changed, and removes what has gone. Gives the drafts that could not be written. */
  store(drafts: readonly Draft[]): Draft[] {
    validate(z.array(Draft), drafts, "the drafts");
    const wanted = new Map(drafts.map((draft) => [fileName(draft), draft]));
    const failed = [...wanted].filter(
      ([name, draft]) => this.#stored.get(name) !== draft && !this.#write(name, draft),
    );
    for (const name of this.#stored.keys()) {
      if (wanted.has(name)) continue;
      orElse(() => rmSync(join(this.#folder, name)), undefined);
      this.#stored.delete(name);
    }
    return failed.map(([, draft]) => draft);
  }

  #write(name: string, draft: Draft): boolean {
    return orElse(() => {
      writeLocalFile(this.#repo, join(this.#folder, name), JSON.stringify(draft), { mode: 0o600 });
      this.#stored.set(name, draft);
      return true;
    }, false);
  }
}

/** Drafts that earlier releases stored are found by this name, so it must not change. */
function fileName({ target }: Draft): string {
  return `${digest(targetKey(target)).slice(0, 16)}.json`;
}

function orElse<Result>(attempt: () => Result, otherwise: Result): Result {
  try {
    return attempt();
  } catch {
    return otherwise;
  }
}
