// What can be named on a command line, for completion. Nothing here writes, not even a cache.
import { posix } from "node:path";
import * as z from "zod/mini";
import type { Note, Reply } from "../core/review/review.ts";
import { suggestingComment } from "../core/review/suggestion.ts";
import { STATUS_LABELS } from "../core/text/labels.ts";
import { shortId } from "../core/text/wording.ts";
import { loadIfReadable } from "../engine/catalog/load.ts";
import { readReview } from "../engine/open/open.ts";
import type { CommitOptions, ReadOptions } from "../engine/options.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { seriesOf } from "../engine/series/series.ts";
import { recentAuthors } from "../io/git/people.ts";
import { records, runGit } from "../io/git/process.ts";
import { withRepository } from "../io/git/repository.ts";
import { catalogOf } from "../io/store/tips.ts";
import { checkOptions, CommitOption, READ_OPTIONS } from "./arguments.ts";

/** A word that a command takes, and what a person knows it by. */
export interface Name {
  word: string;
  about?: string | undefined;
}

export interface NameOptions extends ReadOptions, CommitOptions {
  /** What is typed so far. It decides how a thing is best named; the caller does the matching. */
  start: string;
}

/** Of more reviews than this, only the ids are given, which takes no reading. */
const MOST_REVIEWS_READ = 100;

const LISTS = {
  notes: (options) => readThreads(options, (note) => [noteName(note, options)]),
  suggestions: (options) =>
    readThreads(options, (note) => {
      const comment = suggestingComment(note);
      if (!comment) return [];
      return [comment === note ? noteName(note, options) : replyName(comment, options)];
    }),
  replies: (options) =>
    readThreads(options, (note) => note.replies.map((it) => replyName(it, options))),
  reviews,
  changedFiles,
  commitIds: async (options) => (await commits(options)).ids,
  // A typed number must never grow into the id of another commit.
  async commitNumbers(options) {
    const { numbers, ids } = await commits(options);
    return numbers.some(({ word }) => word.startsWith(options.start)) ? numbers : ids;
  },
  versions: (options) =>
    readReview({ ...options, view: "committed" }, ({ review }) =>
      Promise.resolve(
        (review?.versions ?? []).map(({ number, at }) => ({
          word: `${number}`,
          about: `version of ${at.slice(0, 10)}`,
        })),
      ),
    ),
  branches: (options) => refNames(options, ["refs/heads"]),
  refs: async (options) => [
    { word: "HEAD" },
    ...(await refNames(options, ["refs/heads", "refs/remotes", "refs/tags"])),
  ],
  remotes: (options) =>
    withRepository(options, ({ config }) =>
      Promise.resolve(config.remotes.map((word) => ({ word }))),
    ),
  people: async (options) =>
    (await withRepository(options, recentAuthors)).map(({ name, email }) => ({
      word: email,
      about: name,
    })),
} satisfies Record<string, (options: NameOptions) => Promise<Name[]>>;

export type NameKind = keyof typeof LISTS;

export function listNames(kind: NameKind, options: NameOptions): Promise<Name[]> {
  return LISTS[kind](
    checkOptions({ ...READ_OPTIONS, commit: CommitOption, start: z.string() }, options),
  );
}

/** Open threads come first. No note is placed, and the work tree is not read. */
function readThreads(options: NameOptions, namesIn: (note: Note) => Name[]): Promise<Name[]> {
  return readReview({ ...options, view: "committed" }, ({ review }) => {
    const isSettled = ({ status }: Note) => Number(status !== "open");
    const notes = (review?.notes ?? []).toSorted((a, b) => isSettled(a) - isSettled(b));
    return Promise.resolve(notes.flatMap(namesIn));
  });
}

function noteName(note: Note, options: NameOptions): Name {
  return commentName(
    note,
    options,
    note.status === "open" ? "" : `(${STATUS_LABELS[note.status]}) `,
  );
}

function replyName(reply: Reply, options: NameOptions): Name {
  return commentName(reply, options, "(reply) ");
}

function commentName({ id, body }: Reply, { start }: NameOptions, label: string): Name {
  const short = shortId(id);
  return { word: start.length > short.length ? id : short, about: label + body };
}

/** The open reviews that start so, else the closed ones, else the archived. */
function reviews(options: NameOptions): Promise<Name[]> {
  return withRepository(options, async (repo) => {
    const { unarchived, tips } = catalogOf(repo.refs);
    const matching = (all: Iterable<string>) =>
      [...all].filter((id) => id.startsWith(options.start));
    const recent = matching(unarchived.keys());
    const ids = recent.length > 0 ? recent : matching(tips.keys());
    if (ids.length > MOST_REVIEWS_READ) return ids.sort().map((word) => ({ word }));
    const loaded = await Promise.all(ids.sort().map((id) => loadIfReadable(repo, id)));
    const all = loaded.flatMap((it) => it?.review ?? []);
    const open = all.filter(({ state }) => state === "open");
    return (open.length > 0 ? open : all).map(({ id, title, state }) => ({
      word: id,
      about: title ?? `${state} review`,
    }));
  });
}

/** Relative to the current directory, as they are typed. */
function changedFiles(options: NameOptions): Promise<Name[]> {
  return readReview(options, async (whole) => {
    const { repo, code } = await onCommit(whole, options.commit);
    return code.changedPaths.map((path) => ({
      word: posix.relative(`/${repo.prefix}`, `/${path}`).replace(/^-/, "./-"),
    }));
  });
}

function commits(options: NameOptions): Promise<{ numbers: Name[]; ids: Name[] }> {
  return readReview({ ...options, view: "committed" }, async (open) => {
    const views = (await seriesOf(open)).commits.map(({ view }) => view);
    return {
      numbers: views.map(({ number, subject }) => ({ word: `${number}`, about: subject })),
      ids: views.map(({ id, subject }) => ({ word: shortId(id), about: subject })),
    };
  });
}

function refNames(options: NameOptions, folders: string[]): Promise<Name[]> {
  return withRepository(options, async (repo) => {
    const listed = await runGit(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", ...folders]);
    return records(listed, "\n").map((word) => ({ word }));
  });
}
