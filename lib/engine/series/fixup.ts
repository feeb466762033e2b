// Suggestions as `fixup!` commits for the commits that their lines belong to.
import * as z from "zod/mini";
import { ObjectId } from "../../core/changeset/changeset.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { placeName, shortId } from "../../core/text/wording.ts";
import {
  blameLines,
  type BranchState,
  commitFiles,
  type Entries,
  writeBlob,
} from "../../io/git/fixup.ts";
import { isMerging } from "../../io/git/head.ts";
import { mergeBase } from "../../io/git/history.ts";
import { isJjWorkspace } from "../../io/git/jj.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { indexSnapshot } from "../../io/git/work-tree.ts";
import { namedTarget } from "../code/base.ts";
import { defaultBranch, longLivedNames, withoutRemote } from "../code/branches.ts";
import { codeBetween } from "../code/code.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Workspace } from "../open/workspace.ts";
import { placeNotes } from "../place/place.ts";
import { type PlacedSuggestion, placeSuggestions } from "../rounds/apply.ts";
import { rewriteStored } from "../rounds/rewrite.ts";
import { baseOf } from "./parents.ts";
import { type DiffedCommit, readSeries } from "./series.ts";
import { readStack } from "./stack.ts";

export const Fixup = z.object({
  /** Null in a dry run. */
  id: z.nullable(ObjectId),
  subject: z.string(),
  /** The commit that it mends. */
  target: ObjectId,
  notes: z.array(z.string()),
});
export type Fixup = z.infer<typeof Fixup>;

/** A suggestion where it is in HEAD and in the index, with the commit that it mends. */
export interface Aimed {
  committed: PlacedSuggestion;
  staged: PlacedSuggestion;
  target: DiffedCommit;
}

/** The checked-out branch, with the commits that may be mended: all that its stack has on its trunk. */
export class FixupBranch {
  readonly #repo: Repository;
  readonly #head: string;
  readonly #commits: DiffedCommit[];
  readonly #committed: OpenReview;
  readonly #staged: OpenReview;

  private constructor(
    head: string,
    commits: DiffedCommit[],
    committed: OpenReview,
    staged: OpenReview,
  ) {
    this.#repo = committed.repo;
    this.#head = head;
    this.#commits = commits;
    this.#committed = committed;
    this.#staged = staged;
  }

  static async read({ repo, head }: Workspace, open: OpenReview): Promise<FixupBranch> {
    if (open.code.missing) throw open.code.missing;
    if (isJjWorkspace(repo)) {
      throw new ReviewError("invalid_input", "jj has no fixup commits", {
        hint: phrase`leave out ${option("fixup")}, and then run \`jj absorb\``,
      });
    }
    if (head.kind !== "branch" || !head.commit || repo.refs.current === null || isMerging(repo)) {
      throw new ReviewError(
        "invalid_input",
        "a fixup commit needs a branch that is checked out, outside a merge",
        {
          hint: phrase`switch to the branch, or leave out ${option("fixup")}`,
        },
      );
    }
    const { commit } = head;
    const trunk = await trunkOf(open);
    const target =
      trunk === undefined || trunk === head.branch ? null : await namedTarget(repo, trunk);
    const base = target ? await mergeBase(repo, commit, ...target.tips) : open.code.base;
    const on = async (files: Snapshot) => ({
      ...open,
      code: await codeBetween(repo, new Snapshot(repo, open.code.base), files),
    });
    return new FixupBranch(
      commit,
      await (await readSeries(repo, base, commit)).diffed(),
      await on(new Snapshot(repo, commit)),
      await on(await indexSnapshot(repo, commit)),
    );
  }

  /** Finds the commit for the suggestion of a note or a reply. One whose lines are not committed is refused. */
  async aim(name: string): Promise<Aimed> {
    const [[committed], [staged]] = await Promise.all([
      placeSuggestions(this.#committed, [name]),
      placeSuggestions(this.#staged, [name]),
    ]).catch((error: unknown) => {
      if (!(error instanceof ReviewError) || error.code !== "suggestion_outdated") throw error;
      throw new ReviewError(
        error.code,
        `suggestion ${shortId(name)} is for lines that are not committed`,
        {
          hint: phrase`commit them first, or leave out ${option("fixup")}`,
        },
      );
    });
    const target = committed && (await this.#targetOf(committed));
    if (committed && staged && target?.view.parents.length === 1)
      return { committed, staged, target };
    throw new ReviewError(
      "invalid_input",
      `cannot tell which commit ${committed ? placeName(committed) : name} belongs to`,
      { hint: phrase`run ${action("apply", shortId(name))}, and then \`git commit --fixup\`` },
    );
  }

  /** The last commit that changed the lines, else the note's own, else the only one that changed the file. */
  async #targetOf(suggestion: PlacedSuggestion): Promise<DiffedCommit | undefined> {
    const blamed = await blameLines(this.#repo, this.#head, suggestion);
    const notes = this.#committed.review?.notes.filter(({ id }) => id === suggestion.id);
    const [note] = await placeNotes(this.#committed, notes);
    const [only, other] = this.#commits.filter(({ files }) =>
      files.some(({ path }) => path === suggestion.path),
    );
    return (
      this.#commits.findLast(({ view }) => blamed.has(view.id)) ??
      this.#commits.find(({ view }) => view.id === note?.commit?.id) ??
      (other ? undefined : only)
    );
  }

  /** One commit for each target, the lowest first, and the states of the branch before and after them. */
  async commit(all: readonly Aimed[], dryRun: boolean) {
    const byTarget = groupBy(all, ({ target }) => target);
    const fixups: Fixup[] = [];
    const done: PlacedSuggestion[] = [];
    let head = this.#head;
    for (const target of this.#commits.filter((it) => byTarget.has(it))) {
      const own = (byTarget.get(target) ?? []).map(({ committed }) => committed);
      const { id, subject } = target.view;
      // `rebase --autosquash` would take the first of several commits with that subject.
      const isShared = this.#commits.some((it) => it !== target && it.view.subject === subject);
      const message = `fixup! ${isShared || subject === "" ? id : subject}`;
      done.push(...own);
      if (!dryRun)
        head = await commitFiles(
          this.#repo,
          head,
          await this.#edited(this.#committed, done),
          message,
        );
      fixups.push({
        id: dryRun ? null : head,
        subject: message,
        target: id,
        notes: own.map((it) => it.id),
      });
    }
    const staged = dryRun ? [] : all.map((it) => it.staged);
    const from: BranchState = { head: this.#head, index: await entriesAt(this.#staged, staged) };
    return { fixups, from, to: { head, index: await this.#edited(this.#staged, staged) } };
  }

  async #edited(open: OpenReview, suggestions: PlacedSuggestion[]): Promise<Entries> {
    const edited: Entries = [];
    for (const [path, entry] of await entriesAt(open, suggestions)) {
      const bytes = entry && (await this.#repo.objects.blob(entry.oid));
      if (!entry || !bytes)
        throw new ReviewError("code_unavailable", `${path} is not in the index`);
      const own = suggestions.filter((it) => it.path === path);
      edited.push([
        path,
        { ...entry, oid: await writeBlob(this.#repo, rewriteStored(path, bytes, own)) },
      ]);
    }
    return edited;
  }
}

/** The branch that a stack stands on, whose commits are no longer open to fixups. */
async function trunkOf(open: OpenReview): Promise<string | undefined> {
  const { repo } = open;
  const bases = [open, ...(await readStack(open)).below.toReversed()].map(baseOf);
  const isLongLived = (base?: string) =>
    base !== undefined && longLivedNames(repo).includes(withoutRemote(repo, base) ?? base);
  return bases.find(isLongLived) ?? repo.config.get("review.base") ?? defaultBranch(repo)?.name;
}

function entriesAt({ code }: OpenReview, suggestions: PlacedSuggestion[]): Promise<Entries> {
  return Promise.all(
    unique(suggestions.map(({ path }) => path)).map(
      async (path) =>
        [path, code.new instanceof Snapshot ? await code.new.entry(path) : null] as const,
    ),
  );
}
