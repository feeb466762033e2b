// What the page in the browser needs beyond the other actions.
import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { LIMITS } from "../core/limits.ts";
import { SCHEMA } from "../core/review/view.ts";
import { defaultBranch, usualBases } from "../engine/code/branches.ts";
import { readReview } from "../engine/open/open.ts";
import type { ReadOptions } from "../engine/options.ts";
import { hasVersion } from "../engine/rounds/earlier.ts";
import { Forges } from "../io/forge/providers.ts";
import { forgeRemotes } from "../io/forge/remotes.ts";
import { hasCommit } from "../io/git/history.ts";
import { commitAuthor } from "../io/git/people.ts";
import { withRepository } from "../io/git/repository.ts";
import { Snapshot } from "../io/git/snapshot.ts";
import { checkArgument, checkOptions, READ_OPTIONS } from "./arguments.ts";

/** An address of the page. It lets in one browser, once. */
export const WebAddress = z.object({ schema: z.literal(SCHEMA), url: z.string() });
export type WebAddress = z.infer<typeof WebAddress>;

/**
 * The review to open on, as a value for `review`: the one that was named or has been started, else a
 * branch's own work. Null where there is neither, as on the default branch.
 */
export async function startingReview(options: ReadOptions = {}): Promise<string | null> {
  options = checkOptions(READ_OPTIONS, options);
  return readReview(options, ({ repo, id, review, source, branch, code }) => {
    const name = options.review ?? (source.kind === "branch" ? branch?.local : null) ?? id;
    const hasWork =
      branch?.name === defaultBranch(repo)?.name ? code.uncommitted : code.changedPaths.length > 0;
    return Promise.resolve(options.review !== undefined || review || hasWork ? name : null);
  });
}

/**
 * The bytes of files by their ids, from git or the review's uncommitted files. One that this clone
 * lacks, or that is too large to review, is null.
 */
export async function browseBlobs(
  ids: readonly (string | null)[],
  options: ReadOptions = {},
): Promise<(Buffer | null)[]> {
  checkArgument("ids", z.array(z.nullable(ObjectId)), ids);
  options = checkOptions(READ_OPTIONS, options);
  const { most } = LIMITS.fileBytes;
  return readReview(options, ({ repo, code }) =>
    Promise.all(
      ids.map(async (id) => {
        if (id === null) return null;
        const unstored = code.new instanceof Snapshot ? code.new.unstored.get(id) : undefined;
        if (unstored) return unstored.size > most ? null : unstored.load();
        const object = await repo.objects.read(id, most);
        return object?.type === "blob" ? object.data : null;
      }),
    ),
  );
}

/** Whose change it is, which branch it is for, and how much of its code this clone has. */
export async function aboutCode(options: ReadOptions = {}) {
  options = checkOptions(READ_OPTIONS, options);
  return readReview(options, async (open) => {
    const { repo, review, source, code } = open;
    const lackingVersions: number[] = [];
    for (const version of review?.versions ?? [])
      if (!(await hasVersion(open, version))) lackingVersions.push(version.number);
    return {
      author:
        code.head !== null && code.head !== code.base ? await commitAuthor(repo, code.head) : null,
      target: source.kind === "branch" ? (source.base ?? usualBases(repo)[0] ?? null) : null,
      hasNewer: code.newer !== undefined && (await hasCommit(repo, code.newer)),
      lackingVersions,
    };
  });
}

/** Whether a remote or the environment names a repository on a forge. No forge is asked. */
export async function namesForge(options: ReadOptions = {}): Promise<boolean> {
  options = checkOptions(READ_OPTIONS, options);
  return withRepository(options, async (repo) => {
    const forges = new Forges(repo, repo.config);
    const [remote] = await forgeRemotes(repo, forges);
    return (remote ?? forges.repositoryFromEnvironment(remote)) !== undefined;
  });
}
