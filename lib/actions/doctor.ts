import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import { action, option, phrase, type Sentence, spell } from "../core/text/phrase.ts";
import { plural } from "../core/text/wording.ts";
import { mapReviews } from "../engine/catalog/load.ts";
import { checkSharedReviews } from "../engine/open/shared-reviews.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { outdatedRefspecs } from "../engine/sync/renamed-remotes.ts";
import { inspectHook } from "../io/git/hook.ts";
import { isJjWorkspace } from "../io/git/jj.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { findProgram } from "../io/programs.ts";
import { isDisplaced, planRepairs } from "../io/store/own-tips.ts";
import { catalogOf, countWriters, fetchRefspec, howToRemove } from "../io/store/tips.ts";
import { findWriter } from "../io/store/writer.ts";
import { checkOptions, REPOSITORY_OPTIONS } from "./arguments.ts";

const DoctorCheck = z.object({
  check: z.enum(["hook", "refspec", "command", "data"]),
  message: z.string(),
  /** How to mend it. Null if all is well. */
  fix: z.nullable(z.string()),
});
type DoctorCheck = z.infer<typeof DoctorCheck>;

export const Diagnosis = z.object({
  schema: z.literal(SCHEMA),
  ok: z.boolean(),
  findings: z.array(DoctorCheck),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

/** With fewer refs of closed reviews, an archive would save about as much time as reading it takes. */
const ARCHIVE_PAYS_FROM = 300;

type Outcome = [message: Sentence, fix: Sentence | null];

/** Checks the set-up and the stored reviews. It changes nothing. */
export async function diagnose(options: RepositoryOptions = {}): Promise<Diagnosis> {
  options = checkOptions(REPOSITORY_OPTIONS, options);
  return withRepository(options, async (repo) => {
    const under = (check: DoctorCheck["check"], outcomes: Outcome[]) =>
      outcomes.map(([message, fix]) => ({
        check,
        message: spell(message),
        fix: fix && spell(fix),
      }));
    const findings = [
      ...under("hook", [await checkHook(repo)]),
      ...under(
        "refspec",
        repo.config.remotes.flatMap((remote) => checkRefspecs(repo, remote)),
      ),
      ...under("command", [checkCommand(repo)]),
      ...under("data", [
        ...(await checkReviews(repo)),
        ...(await checkOwnTips(repo)),
        ...(await checkSharedReviews(repo)),
      ]),
    ];
    return { schema: SCHEMA, ok: findings.every(({ fix }) => fix === null), findings };
  });
}

async function checkHook(repo: Repository): Promise<Outcome> {
  const { path, installed, notOurs } = await inspectHook(repo);
  if (installed) return ["the post-rewrite hook is installed", null];
  const fix = notOurs
    ? phrase`that folder is ${notOurs}; ${action("setup", option("force"))} changes it all the same`
    : phrase`run ${action("setup")}`;
  return [`the post-rewrite hook is not installed in ${dirname(path)}`, fix];
}

function checkRefspecs(repo: Repository, remote: string): Outcome[] {
  const { config } = repo;
  const key = `remote.${remote}.fetch`;
  const refspecs = config.all(key);
  const destructive = refspecs.filter((refspec) => refspec.includes(":refs/reviews/"));
  const brings = refspecs.includes(fetchRefspec(config, remote));
  const setUp = phrase`run ${action("setup")}`;
  const forGit: Outcome = brings
    ? [`a fetch from ${remote} brings its reviews`, null]
    : [`a fetch from ${remote} does not bring its reviews`, setUp];
  const forJj: Outcome = brings
    ? [`jj warns of the refspec for the reviews of ${remote}`, setUp]
    : [`jj fetches only branches, so the reviews of ${remote} come with a sync`, null];
  return [
    isJjWorkspace(repo) ? forJj : forGit,
    ...outdatedRefspecs(config, remote).map((refspec): Outcome => [
      `the refspec ${refspec} is left from an earlier name or setting of ${remote}`,
      phrase`run ${action("setup")}`,
    ]),
    ...destructive.map((refspec): Outcome => [
      `the refspec ${refspec} lets a fetch from ${remote} rewind or prune your own review refs`,
      phrase`run \`git config --fixed-value --unset-all ${key} '${refspec}'\`, then ${action("setup")}`,
    ]),
  ];
}

/**
 * Checks that `git review` runs this program, as Gerrit's client has the same name. Ours lies beside
 * `git-rv`.
 */
function checkCommand({ env }: Repository): Outcome {
  const [review, rv] = [findProgram("git-review", env), findProgram("git-rv", env)];
  if (!review || !rv)
    return [
      "git-review and git-rv are not both on PATH, so the hook cannot run",
      "add npm's global bin folder to PATH",
    ];
  if (dirname(realpathSync(review)) === dirname(realpathSync(rv)))
    return ["`git review` and `git rv` both run this program", null];
  return [
    `\`git review\` runs another program, ${review}`,
    `use \`git rv\`, or put ${dirname(rv)} earlier on PATH`,
  ];
}

async function checkReviews(repo: Repository): Promise<Outcome[]> {
  const faults = catalogOf(repo.refs).foreign.map((ref): Outcome => [
    `${ref} is no review's ref, and is skipped`,
    phrase`if no other tool needs it, ${howToRemove(repo, ref)}`,
  ]);
  let closedRefs = 0;
  const readable = await mapReviews(
    repo,
    ({ stored, review }) => {
      for (const [message, ref] of new Map(stored.problems.map((it) => [it.message, it.ref])))
        faults.push([
          message,
          phrase`the rest of the review is unharmed; ask that ref's writer, or ${howToRemove(repo, ref)}`,
        ]);
      if (!review)
        faults.push([
          `review ${stored.id} has no readable start`,
          phrase`remove it with ${action("delete", stored.id)}`,
        ]);
      if (review?.state === "closed") closedRefs += countWriters(stored.tips);
      return review?.id;
    },
    (error) =>
      faults.push([error.message, error.hint ?? phrase`remove it with ${action("delete")}`]),
  );
  // Advice, and no fault: archiving is the team's choice.
  const advice: Outcome = [
    phrase`closed reviews have ${closedRefs} refs, which slow every command, fetch and push; ${action("archive")} folds them into one`,
    null,
  ];
  return [
    [`${plural(readable.length, "review")} can be read`, null],
    ...(closedRefs >= ARCHIVE_PAYS_FROM ? [advice] : []),
    ...faults,
  ];
}

async function checkOwnTips(repo: Repository): Promise<Outcome[]> {
  const writer = findWriter(repo.config);
  if (writer === null) return [];
  const ids = [...catalogOf(repo.refs).unarchived.keys()];
  const { diverged, updates } = await planRepairs(repo, writer, ids);
  const behind = ids.filter((id) => updates.some(({ ref }) => ref.includes(`/${id}/`)));
  const displaced = behind.filter((id) => isDisplaced(repo, id, writer));
  const copied = [...diverged, ...behind.filter((id) => !displaced.includes(id))];
  return [
    ...displaced.map((id): Outcome => [
      `a fetch rewound or pruned your ref for review ${id}; nothing is lost`,
      phrase`${action("sync")} puts it back`,
    ]),
    ...copied.map((id): Outcome => [
      `a copy of this clone, or someone else, has moved your ref for review ${id}`,
      phrase`${action("sync")} joins the two; in a copy, \`git config --unset review.writer\` then gives it an id of its own`,
    ]),
  ];
}
