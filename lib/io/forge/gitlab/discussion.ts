// A merge request's threads. Drafts are never touched, as GitLab publishes all of a user's at once.
import * as z from "zod/mini";
import type {
  ForgeComment,
  ForgePlace,
  ForgeReview,
  PullRequest,
} from "../../../core/forge/model.ts";
import { once } from "../../../core/memoize.ts";
import { readBody } from "../../../formats/forge/body.ts";
import type { Reach } from "../../../formats/forge/suggestion-fences.ts";
import type { Client } from "../client.ts";
import {
  beforeWriting,
  type Discussion,
  ForgeError,
  isForgeFailure,
  meaning,
  orNull,
} from "../forge.ts";
import { hunksIn, notCaughtUp, serialOf } from "../wire.ts";
import { positionFor } from "./position.ts";
import * as verdicts from "./verdicts.ts";
import * as wire from "./wire.ts";

const LOOKS_FOR_HEAD = 6;
/** The lowest role that may approve: Planner. A Guest is below it. */
const LEAST_ACCESS = 15;

export function discussionOn(
  client: Client,
  { url, head }: PullRequest,
  { project, mergeRequest }: { project: string; mergeRequest: string },
  viewer: () => Promise<string | null>,
): Discussion {
  const { host } = client.endpoint;
  const page = { host, url };
  const discussions = `${mergeRequest}/discussions`;
  /** The thread of each comment that was seen, by the comment's id. */
  const threads = new Map<string, { path: string; reach: Reach | null }>();
  /** Who has a verdict, by login. */
  const judges = new Map<string | null, wire.User>();

  function commentsIn(discussion: wire.WireDiscussion): ForgeComment[] {
    const [first] = discussion.notes;
    const thread = {
      path: `${discussions}/${discussion.id}`,
      reach: first ? wire.threadPlace(first).reach : null,
    };
    const comments = wire.commentsIn(discussion, page);
    for (const { id } of comments) threads.set(id, thread);
    return comments;
  }

  function threadOf({ id }: ForgeComment) {
    const thread = threads.get(id);
    if (!thread) throw new ForgeError("missing", true, `${host} no longer lists the comment`);
    return thread;
  }

  const listDiscussions = () => client.list(wire.WireDiscussion, discussions);
  const listVersions = () => client.list(wire.WireVersion, `${mergeRequest}/versions`);

  // A position takes all three commits from one version, and the head has none for a while after a push.
  const changes = once(async () => {
    for (let look = 1; ; look++) {
      const [version] = await listVersions();
      if (version?.head_commit_sha === head.commit) {
        const diffs = await client.list(wire.WireDiff, `${mergeRequest}/diffs`);
        const files = diffs.map((it) => ({
          path: it.new_path,
          oldPath: it.old_path,
          hunks: hunksIn(it.diff),
        }));
        return { version, files };
      }
      if (look === LOOKS_FOR_HEAD) throw notCaughtUp(host);
      await client.pause(look);
    }
  });

  async function positionOf(target: ForgePlace) {
    const refuse = (reason: string) => new ForgeError("refused", true, reason);
    if (target.commit !== head.commit) throw refuse("comments go only on the merge request's head");
    const { version, files } = await changes().catch(beforeWriting);
    const file = files.find(({ path }) => path === target.path);
    if (!file) throw refuse(`the merge request's diff does not show ${target.path}`);
    return positionFor(target, file, version);
  }

  async function comment(target: ForgePlace | null, text: string): Promise<ForgeComment> {
    const reach =
      target?.start && target.end ? { above: target.end - target.start, below: 0 } : null;
    const fields = {
      body: wire.bodyFor(text, reach),
      ...(target && { position: await positionOf(target) }),
    };
    const [made] = commentsIn(
      await client.call(wire.WireDiscussion, `POST ${discussions}`, fields),
    );
    if (!made) throw new ForgeError("uncertain", true, `${host} does not show the new comment`);
    return made;
  }

  async function forgeReviews(): Promise<ForgeReview[]> {
    // An edition or a version may lack either list.
    const unlessMissing = (error: unknown) =>
      isForgeFailure(error, "missing") ? null : Promise.reject(error);
    const [all, approvals, reviewers] = await Promise.all([
      listDiscussions(),
      client.call(verdicts.WireApprovals, `GET ${mergeRequest}/approvals`).catch(unlessMissing),
      client.list(verdicts.WireReviewer, `${mergeRequest}/reviewers`).catch(unlessMissing),
    ]);
    const standing: verdicts.Standing[] = [
      ...(approvals?.approved_by ?? []).map(({ user, approved_at: at }) => ({
        user,
        at,
        verdict: "approve" as const,
      })),
      ...(reviewers ?? [])
        .filter(({ state }) => state === "requested_changes")
        .map(({ user }) => ({ user, verdict: "request-changes" as const })),
    ];
    for (const { user } of standing) judges.set(user.username, user);
    const versions = standing.length > 0 ? await listVersions() : [];
    const notes = all.flatMap((it) => it.notes);
    return verdicts.joinReviews(
      all.flatMap(commentsIn).filter(verdicts.isReviewText),
      standing.map((it) => verdicts.reviewOf(it, notes, versions, page)),
    );
  }

  /** Leaves the viewer's approval on the head, or takes it back. Approving twice is refused. */
  async function setApproval(approves: boolean): Promise<void> {
    const [login, reviews] = await Promise.all([viewer(), forgeReviews()]).catch(beforeWriting);
    const given = reviews.find((it) => it.verdict === "approve" && it.login === login);
    if (approves && given?.commit === head.commit) return;
    if (given) await client.call(z.unknown(), `POST ${mergeRequest}/unapprove`);
    if (!approves) return;
    await client
      .call(z.unknown(), `POST ${mergeRequest}/approve`, { sha: head.commit })
      // The token was good enough to read with, so this means that its owner may not approve.
      .catch(meaning([401], "unsupported"))
      .catch(
        meaning([409], "refused", "its head has moved; review the new commits, and post again"),
      );
  }

  return {
    async diff() {
      const { version, files } = await changes();
      return { files, complete: !version.state?.startsWith("overflow") };
    },

    async forgeComments() {
      return (await listDiscussions())
        .flatMap(commentsIn)
        .filter((it) => !verdicts.isReviewText(it));
    },

    forgeReviews,

    async resolutions() {
      const found = (await listDiscussions()).map((it) => wire.resolutionOf(it, host));
      return new Map(found.filter((it) => it !== null));
    },

    // GitLab lets only members approve, so where it does not list them, it is taken at its word.
    async mayJudge({ login }) {
      const user = judges.get(login);
      if (!user || user.bot || /^((project|group)_\d+_bot|service_account_)/.test(user.username))
        return false;
      const query = { "user_ids[]": `${user.id}` };
      const members = await client
        .list(verdicts.WireMember, `${project}/members/all`, query)
        .catch(orNull);
      return (
        members?.some((it) => it.id === user.id && (it.access_level ?? 0) >= LEAST_ACCESS) ?? true
      );
    },

    comment,

    async reply(first, text) {
      const thread = threadOf(first);
      const body = wire.bodyFor(text, thread.reach);
      const note = await client.call(wire.WireNote, `POST ${thread.path}/notes`, { body });
      threads.set(wire.idOf(note), thread);
      return {
        ...wire.commentOf(note, page, thread.reach),
        parent: first.id,
        position: first.position,
      };
    },

    async edit(forgeComment, text) {
      const { path, reach } = threadOf(forgeComment);
      await client.call(z.unknown(), `PUT ${path}/notes/${serialOf(forgeComment.id)}`, {
        body: wire.bodyFor(text, reach),
      });
    },

    async remove(forgeComment) {
      await client.call(
        z.unknown(),
        `DELETE ${threadOf(forgeComment).path}/notes/${serialOf(forgeComment.id)}`,
      );
    },

    // The text comes last, as it is what shows that the verdict was sent. It is a plain note, since an
    // unresolved thread can hold up the merge.
    async submit({ verdict, body }) {
      if (verdict === "approve") await setApproval(true);
      else if (readBody(body).marker.words === "request-changes") await setApproval(false);
      const note = await client.call(wire.WireNote, `POST ${mergeRequest}/notes`, {
        body: wire.bodyFor(body, null),
      });
      return verdicts.asReview(wire.commentOf(note, page));
    },

    async resolve(thread, resolved) {
      const hint =
        "resolving takes the Developer role, unless the merge request or the thread is one's own";
      await client
        .call(z.unknown(), `PUT ${discussions}/${thread}`, { resolved })
        // A plain note that nobody has answered is no thread.
        .catch(meaning([400], "unsupported"))
        .catch(meaning([403], "blocked", hint));
    },
  };
}
