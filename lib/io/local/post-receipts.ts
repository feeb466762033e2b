import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { digestOf } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import type { PullRequest } from "../../core/forge/model.ts";
import type { Repository } from "../git/repository.ts";
import { makeSharedFolder, sharedMode } from "../git/sharing-mode.ts";

/** How long the lock of a post that was killed holds up the next. */
const STALE_MS = 5000;
const PATIENCE = { retries: 1200, factor: 1, minTimeout: 250 };

/** Whether this clone has posted a note or a reply to any pull request. */
export function wasPosted({ commonDir }: Repository, comment: string): boolean {
  const folder = join(commonDir, "review-posts");
  const files = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return files.some(
    (file) => file.isFile() && readFileSync(join(folder, file.name)).includes(`saying ${comment} `),
  );
}

/**
 * This clone's receipts for one pull request, a line each. Each is written as its comment arrives, so
 * that a post that is killed loses none before they join the review.
 */
export class PostReceipts {
  readonly localComments = new Map<string, { forgeComment: string; version: string }>();
  readonly decisions = new Set<string>();
  readonly #repo: Repository;
  readonly #file: string;

  constructor(repo: Repository, host: string, { repository, askedAs, number }: PullRequest) {
    const fileOf = (name: string) =>
      join(repo.commonDir, "review-posts", digestOf(host, name.toLowerCase(), number).slice(0, 16));
    this.#repo = repo;
    this.#file = fileOf(repository);
    // Receipts from before the repository was renamed.
    if (fileOf(askedAs) !== this.#file) this.#load(fileOf(askedAs));
    this.#load();
  }

  recordComment(id: string, forgeComment: string, version: string): void {
    this.#append(`saying ${id} ${forgeComment} ${version}`);
  }

  recordDecision(id: string): void {
    this.#append(`decision ${id}`);
  }

  /**
   * Runs `post` while no other posts to this pull request, as two would each find a note missing. The
   * review stays free for writers.
   */
  async alone<Result>(post: () => Promise<Result>): Promise<Result> {
    makeSharedFolder(dirname(this.#file), sharedMode(this.#repo.config));
    const options = { realpath: false, stale: STALE_MS, retries: PATIENCE, onCompromised() {} };
    const release = await lockfile
      .lock(this.#file, options)
      .catch((cause: NodeJS.ErrnoException) => {
        if (cause.code !== "ELOCKED") throw cause;
        throw new ReviewError("post_failed", "another post to this pull request is still running", {
          hint: "post again when it has finished",
        });
      });
    try {
      this.#load();
      return await post();
    } finally {
      await release().catch(() => {});
    }
  }

  #load(file = this.#file): void {
    if (!existsSync(file)) return;
    for (const line of readFileSync(file, "utf8").split("\n")) this.#take(line);
  }

  /** Adds a receipt. The line feed comes first, so that a line that a crash cut short spoils no other. */
  #append(line: string): void {
    const shared = sharedMode(this.#repo.config);
    makeSharedFolder(dirname(this.#file), shared);
    const isNew = !existsSync(this.#file);
    appendFileSync(this.#file, `\n${line}`);
    if (isNew && shared) chmodSync(this.#file, statSync(this.#file).mode | (shared & 0o666));
    this.#take(line);
  }

  #take(line: string): void {
    const [kind, id = "", forgeComment, version] = line.split(" ");
    if (kind === "decision") this.decisions.add(id);
    else if (kind === "saying" && forgeComment && version)
      this.localComments.set(id, { forgeComment, version });
  }
}
