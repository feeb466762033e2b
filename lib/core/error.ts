import { COMMAND_LINE, phrase, type Sentence, spell, type Spelling } from "./text/phrase.ts";

/** Every way to fail, with the exit status that the command line gives it. */
export const EXIT_STATUS = {
  not_a_repository: 1,
  repository_mismatch: 1,
  no_identity: 1,
  base_not_found: 1,
  code_unavailable: 1,
  git_failed: 1,
  write_failed: 1,
  sync_failed: 1,
  signing_failed: 1,
  cancelled: 1,
  timeout: 1,
  internal: 1,
  usage: 2,
  invalid_input: 3,
  location_not_found: 3,
  location_ambiguous: 3,
  note_not_found: 3,
  review_not_found: 3,
  unsupported_version: 3,
  limit_exceeded: 3,
  context_too_large: 3,
  suggestion_outdated: 3,
  forge_lookup_failed: 4,
  post_failed: 5,
  revision_conflict: 6,
} as const;

export type ErrorCode = keyof typeof EXIT_STATUS;

/** One fault among several, with its place in the input: `notes[3].start`. */
export interface Issue {
  path: string;
  message: string;
}

interface Details {
  /** The way out. */
  hint?: Sentence | undefined;
  issues?: readonly IssueDetails[] | undefined;
  cause?: unknown;
}

interface IssueDetails {
  path: string;
  message: Sentence;
  hint?: Sentence | undefined;
}

/** A failure that the user can act on. Callers match on `code`, never on the message. */
export class ReviewError extends Error {
  override readonly name = "ReviewError";
  readonly code: ErrorCode;
  hint: string | undefined;
  readonly issues: readonly Issue[] | undefined;
  readonly #sentences: Omit<Details, "cause"> & { message: Sentence };

  constructor(code: ErrorCode, message: Sentence, { hint, issues, cause }: Details = {}) {
    super(spell(message), { cause });
    this.code = code;
    this.#sentences = { message, hint, issues };
    ({ hint: this.hint, issues: this.issues } = this.spelled(COMMAND_LINE));
  }

  /** The message, the hint and the issues, with the actions and options that they mention as data. */
  get sentences(): Readonly<Omit<Details, "cause"> & { message: Sentence }> {
    return this.#sentences;
  }

  /** The same in one front end's terms. */
  spelled(spelling: Spelling) {
    const { message, hint, issues } = this.#sentences;
    return {
      message: spell(message, spelling),
      hint: hint && spell(hint, spelling),
      issues: issues?.map((issue): Issue => ({
        ...issue,
        message: spell(issue.message, spelling),
        ...(issue.hint && { hint: spell(issue.hint, spelling) }),
      })),
    };
  }

  /** Adds to the hint, and keeps the error's class and details. */
  alsoHint(more: Sentence): this {
    const { hint } = this.#sentences;
    this.#sentences.hint = hint ? phrase`${hint}; ${more}` : more;
    this.hint = spell(this.#sentences.hint);
    return this;
  }

  toJSON() {
    return { code: this.code, message: this.message, hint: this.hint, issues: this.issues };
  }
}

/** Whatever was thrown, as a `ReviewError`. What is neither ours nor the system's is a bug: `internal`. */
export function asReviewError(failure: unknown): ReviewError {
  if (failure instanceof ReviewError) return failure;
  const message = failure instanceof Error ? failure.message : String(failure);
  const [code, hint] =
    failure instanceof Error && "syscall" in failure
      ? (["write_failed", "check the file's permissions, and that the disk is not full"] as const)
      : (["internal", "this is a bug; GIT_REVIEW_DEBUG=1 prints where it happened"] as const);
  return new ReviewError(code, message, { hint, cause: failure });
}

/** A fault in one item of a larger input. */
export interface Fault {
  path: string;
  error: ReviewError;
}

/** One error that reports every fault. A limit outranks the rest, and mixed faults are `invalid_input`. */
export function combineFaults(faults: readonly Fault[], subject: string): ReviewError {
  const issues = faults.map(({ path, error }) => ({ path, message: error.sentences.message }));
  const [first] = faults;
  if (first && faults.length === 1) {
    const { message, hint } = first.error.sentences;
    return new ReviewError(
      first.error.code,
      first.path ? phrase`${first.path}: ${message}` : message,
      {
        hint,
        issues,
      },
    );
  }
  const codes = new Set(faults.map(({ error }) => error.code));
  const shared = codes.size === 1 ? first?.error.code : undefined;
  const code = codes.has("limit_exceeded") ? "limit_exceeded" : (shared ?? "invalid_input");
  return new ReviewError(code, `${subject} has ${faults.length} faults`, {
    hint: "nothing was written; mend each fault and try again",
    issues,
  });
}
