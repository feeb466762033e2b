import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { ReviewRevision } from "../../core/review/view.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { writeConfig } from "../../io/git/config.ts";
import type { ObjectWriter } from "../../io/git/object-writer.ts";
import type { RefUpdate } from "../../io/git/refs.ts";
import { type Repository, withRepository } from "../../io/git/repository.ts";
import { readBlob, Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import { isDisplaced, planRepairs } from "../../io/store/own-tips.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import { bindingKey } from "../code/branches.ts";
import { stampFor } from "../identity.ts";
import { type Intent, openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace, type Workspace } from "../open/workspace.ts";
import { warn, type WriteOptions } from "../options.ts";
import { checkGuards } from "./guards.ts";
import { type Changes, storeChanges } from "./store.ts";
import { Transaction } from "./transaction.ts";
import { isNewVersion, versionEvent } from "./version.ts";

export interface Written<Result> {
  result: Result;
  review: ReviewRevision;
  changed: boolean;
}

export interface WriteIntent extends Intent {
  /** Opens the review in place of the usual choice by `options.review`. */
  open?: (workspace: Workspace) => Promise<OpenReview>;
  /** Counts lines in an editor's unsaved text. Other writes are about what is saved. */
  onUnsaved?: boolean;
  /** Passes on what others wrote, and so is never signed. */
  relays?: boolean;
}

/**
 * The one way to change a review: read it, let `plan` add events, and store them all or none.
 * `plan` runs again on the newer review if another writer came first, so it must do nothing else.
 */
export function writeReview<Result>(
  given: WriteOptions,
  intent: WriteIntent,
  plan: (transaction: Transaction) => Result | Promise<Result>,
): Promise<Written<Result>> {
  const options = intent.onUnsaved ? given : { ...given, unsaved: undefined };
  if (intent.relays && options.sign) warn(options, "what others wrote is passed on unsigned");
  const written = withRepository(options, async (opened) => {
    const { open, result, added, binds } = await storeChanges(opened, async (repo, objects) => {
      const workspace = await readWorkspace(repo, options);
      const open = await (intent.open?.(workspace) ?? openReview(workspace, intent));
      checkGuards(open, options);
      const stamp = await stampFor(repo, options);
      const version =
        intent.adopt || (await isNewVersion(open)) ? await versionEvent(open, intent.adopt) : null;
      const signs = !intent.relays && (options.sign ?? repo.config.isTrue("review.sign"));
      const transaction = new Transaction(open, stamp, version, signs);
      const result = await plan(transaction);
      if (signs) await (await import("./sign.ts")).signWrite(transaction, options);
      const added = transaction.entries.length;
      return {
        result: { open, result, added, binds: transaction.binds },
        ...(added > 0 && (await changesOf(transaction, objects))),
      };
    });
    if (added > 0 || binds) await bind(open, options);
    if (added > 0 && intent.starts) warnOfNeedlessStart(open, options);
    const review = { id: open.id, revision: open.stored.entries.length + added };
    return { result, review, changed: added > 0 };
  });
  if (options.unsaved === given.unsaved) return written;
  return written.catch((error: unknown) => {
    const isConflict = error instanceof ReviewError && error.code === "revision_conflict";
    throw isConflict
      ? error.alsoHint("this is about the files on disk, so save unsaved text first")
      : error;
  });
}

/** Says that a write has started a review, where its writer may well have meant the finished one. */
function warnOfNeedlessStart({ id, follows, code }: OpenReview, options: WriteOptions): void {
  if (!follows || (options.review === undefined && code.changedPaths.length > 0)) return;
  warn(
    options,
    phrase`review ${follows} is finished, so this started ${id}, though the branch has no new work; ${option("review", follows)} writes to that one, and ${action("delete", id)} drops the new one`,
  );
}

/** The review's new events with the files that they quote, and this clone's hold on the code. */
async function changesOf(
  { open, basis: stored, entries, attachments, heldPaths, stamp: { author } }: Transaction,
  objects: ObjectWriter,
): Promise<Omit<Changes<unknown>, "result">> {
  const { repo, id, code, source } = open;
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
  const updates = await Promise.all([
    code.new instanceof Snapshot
      ? new HeldVersions(repo, id).prepare(objects, author, code.new, version, noted)
      : [],
    restoreOtherTips(repo, id),
  ]);
  return { additions: [{ stored, author, message, entries, blobs }], updates: updates.flat() };
}

/** Puts back this clone's tips of other reviews where a fetch has rewound or pruned them. */
async function restoreOtherTips(repo: Repository, id: string): Promise<RefUpdate[]> {
  const writer = findWriter(repo.config);
  if (writer === null) return [];
  const others = [...catalogOf(repo.refs).unarchived.keys()].filter((other) => other !== id);
  const displaced = others.filter((other) => isDisplaced(repo, other, writer));
  return (await planRepairs(repo, writer, displaced)).updates;
}

/**
 * Those of the blobs that are new text files. Only text can be followed line by line, so nothing else is
 * shared.
 */
async function textBlobs({ repo, stored }: OpenReview, oids: string[]): Promise<string[]> {
  const fresh = unique(oids).filter((oid) => !stored.blobs.has(oid));
  const contents = await Promise.all(fresh.map((oid) => readBlob(repo, oid)));
  return fresh.filter((_, index) => contents[index]?.kind === "text");
}

/** Binds the branch to its review. A failure is only a warning, as the branch still finds the review by name. */
async function bind({ repo, id, branch }: OpenReview, options: WriteOptions): Promise<void> {
  if (!branch?.local || branch.isMirror || repo.config.get(bindingKey(branch.local)) === id) return;
  await writeConfig(repo, "--replace-all", bindingKey(branch.local), id).catch((error: Error) =>
    warn(options, error.message),
  );
}
