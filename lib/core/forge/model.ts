// A pull request and what is said on it, in terms that hold for any forge.
import * as z from "zod/mini";
import type { Place } from "../anchor/anchor.ts";
import type { Hunk } from "../changeset/changeset.ts";
import type { Excerpt } from "../changeset/content.ts";
import type { Author, Verdict } from "../review/event.ts";

/** What a forge can do. What it cannot is said in words there, and reported as a fallback here. */
export interface Abilities {
  /** The most bytes that a body may have. */
  bodyLimit: number;
  /** How many comments on lines can go together in one forge review. With 0 they go one by one. */
  batchSize: number;
  /** Whether a comment can be on several lines. */
  ranges: boolean;
  /** Whether a comment can be on a line of a changed file that no hunk shows. */
  linesOutsideHunks: boolean;
  fileComments: boolean;
  /** Under which comments a reply can go. */
  replies: "anywhere" | "on-code" | "nowhere";
  /** The most lines that a suggestion can replace. With 0 none can be applied. */
  suggestionLines: number;
  resolving: boolean;
  requestChanges: boolean;
}

export interface PullRequest {
  /** `OWNER/NAME`, with any groups above it, as the forge calls it today. */
  repository: string;
  /** The name that it was asked for by, which differs after a rename. */
  askedAs: string;
  number: number;
  state: "open" | "merged" | "closed";
  url: string;
  title: string | null;
  /** A login. */
  author: string | null;
  head: { commit: string; branch: string | null; repository: string | null };
  base: { commit: string | null; branch: string | null };
  /** Where the repository itself keeps the head, though it comes from a fork. */
  headRef: string;
}

/** How results name a pull request. */
export const PullRequestView = z.object({
  repository: z.string(),
  number: z.int(),
  url: z.string(),
  head: z.string(),
});
export type PullRequestView = z.infer<typeof PullRequestView>;

export function pullRequestView({ repository, number, url, head }: PullRequest): PullRequestView {
  return { repository, number, url, head: head.commit };
}

/** The forge's own diff, which decides where a comment can go. */
export interface ForgeDiff {
  /** `hunks` is null for a file that is binary or too large to show. */
  files: { path: string; oldPath: string; hunks: Hunk[] | null }[];
  /** False if the forge left files out. */
  complete: boolean;
}

/** A place in the pull request as it was at `commit`. A renamed file goes by its new path. */
export interface ForgePlace extends Place {
  commit: string;
}

/**
 * The fields hidden in a posted body, by which we know it again. Anyone can write one, so it proves
 * nothing alone.
 */
export type Marker = Readonly<Record<string, string>>;

/** A comment on a forge, or the text of a review that was submitted there. */
export interface ForgeComment {
  /** Unique on its forge. */
  id: string;
  url: string;
  /** Null for an account that was deleted. */
  login: string | null;
  author: Author;
  /** Whether its author belongs to the repository's team. Null if the forge does not say. */
  isMember: boolean | null;
  /** The line that we put above the words, which names a place or a speaker. */
  heading: string | null;
  /** Without heading and marker. */
  text: string;
  marker: Marker;
  createdAt: string;
  editedAt: string | null;
  /** The first comment of its thread, if it is a reply. */
  parent: string | null;
  /** Whether the forge can put a reply under it. */
  takesReplies: boolean;
  /** Null for a comment on the whole pull request. */
  position: Position | null;
}

export interface Position {
  /** Where it was written. */
  original: ForgePlace;
  /** Null once it is outdated. */
  current: ForgePlace | null;
  /** The code that it was written on, as far as the forge quotes it. */
  excerpt: Excerpt | null;
  /** The forge is not sure which commit the lines are counted in, so the excerpt has the last word. */
  isDoubtful?: boolean;
  /** The commit whose lines the old side counted then, if the forge says. */
  base?: string;
}

export interface ForgeReview extends ForgeComment {
  state: "pending" | "submitted" | "dismissed";
  verdict: Verdict | null;
  commit: string | null;
}

export interface Resolution {
  /** The forge's id for the thread. */
  thread: string;
  resolved: boolean;
  by: Author | null;
  /** The forge resolved it because a push changed its line, which nobody decided. */
  isAutomatic?: boolean;
}
