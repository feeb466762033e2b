import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { ReviewRevision } from "../../core/review/view.ts";
import { writeConfig } from "../../io/git/config.ts";
import { objectWriter } from "../../io/git/object-writer.ts";
import { swapRefs } from "../../io/git/refs.ts";
import { withRepository } from "../../io/git/repository.ts";
import { readBlob, Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import { queueWrite } from "../../io/store/lock.ts";
import { isDisplaced, planRepairs } from "../../io/store/own-tips.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { prepareTip } from "../../io/store/write.ts";
import { ensureWriter } from "../../io/store/writer.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import { bindingKey } from "../code/branches.ts";
import { readWorkspace, type Workspace } from "../code/capture.ts";
import { stampFor } from "../identity.ts";
import { type Intent, type OpenReview, openReview } from "../open/open.ts";
import type { WriteOptions } from "../options.ts";
import { Transaction } from "./transaction.ts";
import { versionEvent, isNewVersion } from "./version.ts";

const CONFLICT_HINT = "read it again with `git review show`, then repeat what still applies";

export interface Written<Result> {
  result: Result;
  review: ReviewRevision;
  changed: boolean;
}

export interface WriteIntent extends Intent {
  /** Opens the review in place of the usual choice by `options.review`. */
  open?: (workspace: Workspace) => Promise<OpenReview>;
}

/**
 * The one way to change a review: read it, let `plan` add events, and store them all or none.
 * `plan` runs again on the newer review if another writer came first, so it must do nothing else.
 */
export function writeReview<Result>(
  options: WriteOptions,
  intent: WriteIntent,
  plan: (transaction: Transaction) => Result | Promise<Result>,
): Promise<Written<Result>> {
  return withRepository(options, (opened) =>
    queueWrite(opened, async (repo) => {
      const workspace = await readWorkspace(repo, options);
      const open = await (intent.open?.(workspace) ?? openReview(workspace, intent));
      checkGuards(open, options);
      const stamp = await stampFor(repo, options);
      const version =
        intent.adopt || (await isNewVersion(open)) ? await versionEvent(open, intent.adopt) : null;
      const transaction = new Transaction(open, stamp, version);
      const result = await plan(transaction);
      const added = transaction.entries.length;
      if (added > 0 && !(await store(transaction))) return null;
      if (added > 0) await bind(workspace, open);
      return {
        result: {
          result,
          review: { id: open.id, revision: open.stored.entries.length + added },
          changed: added > 0,
        },
      };
    }),
  );
}

export function checkRevision({ id, entries }: StoredReview, revision: number): void {
  if (revision === entries.length) return;
  throw new ReviewError(
    "revision_conflict",
    `review ${id} is at revision ${entries.length}, not ${revision}`,
    { hint: CONFLICT_HINT },
  );
}

export function checkGuards(
  { id, stored, code }: OpenReview,
  { revision, fingerprint }: WriteOptions,
): void {
  if (revision !== undefined) checkRevision(stored, revision);
  if (fingerprint === undefined || fingerprint === code.fingerprint) return;
  throw new ReviewError(
    "revision_conflict",
    `the code of review ${id} has changed since it was read`,
    { hint: CONFLICT_HINT },
  );
}

/** Objects first, then one swap of refs. False if another writer moved them meanwhile. */
async function store({
  open,
  entries,
  attachments,
  heldPaths,
  stamp: { author },
}: Transaction): Promise<boolean> {
  const { repo, id, stored, code, source } = open;
  const objects = objectWriter(repo);
  const writer = await ensureWriter(repo);
  const anchors = entries.flatMap(
    ({ event }) => (event && "anchor" in event && event.anchor) || [],
  );
  const committed = anchors.flatMap(({ commit, blob }) => (commit && blob) ?? []);
  const blobs = [
    ...(await textBlobs(open, committed)),
    ...(await Promise.all(attachments.map((it) => objects.blob(it)))),
  ];
  const types = unique(entries.map(({ event }) => event?.type));
  const message = tipMessage(
    id,
    types.join(", "),
    source,
    code.head === code.base ? null : code.head,
  );
  const version =
    code.current && code.fingerprint !== null
      ? { fingerprint: code.fingerprint, base: code.base }
      : null;
  const noted = new Set([...anchors.map(({ path }) => path), ...heldPaths]);
  const displaced = [...catalogOf(repo.refs).tips.keys()].filter(
    (other) => other !== id && isDisplaced(repo, other, writer),
  );
  const updates = await Promise.all([
    prepareTip(repo, objects, stored, { writer, author, message, entries, blobs }),
    code.new instanceof Snapshot
      ? new HeldVersions(repo, id).prepare(objects, author, code.new, version, noted)
      : [],
    planRepairs(repo, writer, displaced).then((repairs) => repairs.updates),
  ]);
  await objects.flush();
  return swapRefs(repo, updates.flat());
}

/** Only text can be followed line by line, so only text is worth sharing. */
async function textBlobs({ repo, stored }: OpenReview, oids: string[]): Promise<string[]> {
  const fresh = unique(oids).filter((oid) => !stored.blobs.has(oid));
  const contents = await Promise.all(fresh.map((oid) => readBlob(repo, oid)));
  return fresh.filter((_, index) => contents[index]?.kind === "text");
}

/** The review is stored by now, and a branch without its binding still finds it by name. */
async function bind(workspace: Workspace, { repo, id, branch }: OpenReview): Promise<void> {
  if (!branch?.local || repo.config.get(bindingKey(branch.local)) === id) return;
  await writeConfig(repo, "--replace-all", bindingKey(branch.local), id).catch((error: Error) =>
    workspace.warn(error.message),
  );
}
