import * as z from "zod/mini";
import { readCode, readManifest, readThreads } from "../../actions/context.ts";
import { Waited, waitForReview } from "../../actions/wait.ts";
import { CodeContext } from "../../formats/context/code.ts";
import { Manifest } from "../../formats/context/manifest.ts";
import { ThreadContext } from "../../formats/context/threads.ts";
import { MEMORY_TOOLS } from "./memory.ts";
import {
  COMMIT,
  Count,
  DEFAULT_BYTES,
  described,
  MAX_BYTES,
  optional,
  REVIEW,
  tool,
} from "./tool.ts";

/** Just under the minute after which many clients give up on a call. */
const DEFAULT_WAIT_SECONDS = 50;

const PAGED = {
  paths: optional(z.array(z.string()), "Only these files or folders."),
  offset: optional(Count, "The last answer's `next`, for more."),
  ...COMMIT,
  ...MAX_BYTES,
  ...REVIEW,
};

const getContext = tool({
  name: "get_context",
  title: "List the change",
  description:
    "Lists the changed files with their hunks and sizes, and the start of every note, without code. For finding your way in a large change.",
  input: z.strictObject(PAGED),
  output: Manifest,
  run: ({ commit, paths, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readManifest({ ...call, commit, paths, offset, maxBytes }),
});

const getCode = tool({
  name: "get_code",
  title: "Read changed code",
  description:
    "Start here to review a change. Gives its summary, commit messages, verdicts and diff. A line has its old number, its new number, then +, - or a space.",
  input: z.strictObject({
    hunks: optional(z.array(z.string()), "Only these hunks, by the start of their fingerprints."),
    context: optional(Count, "Unchanged lines around each hunk. Defaults to 3."),
    ...PAGED,
  }),
  output: CodeContext,
  run: ({ commit, paths, hunks, context, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readCode({ ...call, commit, paths, hunks, context, offset, maxBytes }),
});

const getThreads = tool({
  name: "get_threads",
  title: "Read the open threads",
  description:
    "Start here to work through a review. Gives the verdicts with their reasons, and each open note with its revision, replies and code at today's lines. One with `proposed` set already awaits a person.",
  input: z.strictObject({
    notes: optional(
      z.array(z.string()),
      "These notes instead, open or not, by the start of their ids.",
    ),
    context: optional(Count, "Lines of code around each note. Defaults to 2."),
    ...PAGED,
  }),
  output: ThreadContext,
  run: ({ commit, paths, notes, context, offset = 0, maxBytes = DEFAULT_BYTES }, call) =>
    readThreads({ ...call, commit, paths, notes, context, offset, maxBytes }),
});

const waitForEvents = tool({
  name: "wait_for_events",
  title: "Wait for the reviewer",
  description:
    "Returns the new events as soon as the review is past a revision. Fails with `timeout` if nothing happens; call it again to go on waiting.",
  input: z.strictObject({
    revision: described(Count, "The review's revision, from your last write."),
    for: optional(z.enum(["verdict"]), "Wake only when a person approves or requests changes."),
    timeout: optional(
      z.number().check(z.minimum(0)),
      `In seconds. Defaults to ${DEFAULT_WAIT_SECONDS}.`,
    ),
    ...MAX_BYTES,
    ...REVIEW,
  }),
  output: Waited,
  run: (
    { revision, for: awaited, timeout = DEFAULT_WAIT_SECONDS, maxBytes = DEFAULT_BYTES },
    call,
  ) => waitForReview(revision, { ...call, for: awaited, timeout, maxBytes }),
});

export const READING_TOOLS = [getContext, getCode, getThreads, waitForEvents, ...MEMORY_TOOLS];
