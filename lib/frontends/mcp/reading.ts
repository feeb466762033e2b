import * as z from "zod/mini";
import { readCode, readManifest, readThreads } from "../../actions/context.ts";
import { Waited, waitForReview } from "../../actions/wait.ts";
import { CodeContext } from "../../formats/context/code.ts";
import { Manifest } from "../../formats/context/manifest.ts";
import { ThreadContext } from "../../formats/context/threads.ts";
import { Count, DEFAULT_BYTES, described, MAX_BYTES, optional, REVIEW, tool } from "./tool.ts";

/** Just under the minute after which many clients give up on a call. */
const DEFAULT_WAIT_SECONDS = 50;

const PAGED = {
  paths: optional(z.array(z.string()), "Only these files or folders, from the repository's root."),
  offset: optional(Count, "The `next` of the page before."),
  ...MAX_BYTES,
  ...REVIEW,
};

const getContext = tool({
  name: "get_context",
  title: "List the change",
  description:
    "Start here to review a change. Lists the review's revision and fingerprint, the changed files with their hunks, and the start of each note, without code. If the answer has `next`, there is another page.",
  input: z.strictObject(PAGED),
  output: Manifest,
  run: ({ paths, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readManifest({ ...call, paths, offset, maxBytes }),
});

const getCode = tool({
  name: "get_code",
  title: "Read changed code",
  description:
    "The diff of the whole change, or of some paths or hunks. Each line has its old number, its new number, then +, - or a space, then its code. If the answer has `next`, there is another page.",
  input: z.strictObject({
    hunks: optional(z.array(z.string()), "Only these hunks, by the start of their fingerprints."),
    ...PAGED,
  }),
  output: CodeContext,
  run: ({ paths, hunks, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readCode({ ...call, paths, hunks, offset, maxBytes }),
});

const getThreads = tool({
  name: "get_threads",
  title: "Read the open threads",
  description:
    "Start here to work through a review. Gives each open note with its id, its replies, and its code at today's line numbers. A note with `proposed` set already awaits a person. If the answer has `next`, there is another page.",
  input: z.strictObject({
    notes: optional(
      z.array(z.string()),
      "These notes instead, open or not, by the start of their ids.",
    ),
    ...PAGED,
  }),
  output: ThreadContext,
  run: ({ paths, notes, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readThreads({ ...call, paths, notes, offset, maxBytes }),
});

const waitForEvents = tool({
  name: "wait_for_events",
  title: "Wait for the reviewer",
  description:
    "Returns the new events as soon as the review is past a revision. Fails with `timeout` if nothing happens; call it again to go on waiting.",
  input: z.strictObject({
    revision: described(Count, "The last revision that you saw."),
    timeout: optional(
      z.number().check(z.minimum(0)),
      `In seconds. Defaults to ${DEFAULT_WAIT_SECONDS}.`,
    ),
    ...MAX_BYTES,
    ...REVIEW,
  }),
  output: Waited,
  run: ({ revision, timeout = DEFAULT_WAIT_SECONDS, maxBytes = DEFAULT_BYTES }, call) =>
    waitForReview(revision, { ...call, timeout, maxBytes }),
});

export const READING_TOOLS = [getContext, getCode, getThreads, waitForEvents];
