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
  hint?: string | undefined;
  issues?: readonly Issue[] | undefined;
  cause?: unknown;
}

/** A failure that the user can act on. Callers match on `code`, never on the message. */
export class ReviewError extends Error {
  override readonly name = "ReviewError";
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly issues: readonly Issue[] | undefined;

  constructor(code: ErrorCode, message: string, { hint, issues, cause }: Details = {}) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
    this.issues = issues;
  }

  toJSON() {
    return { code: this.code, message: this.message, hint: this.hint, issues: this.issues };
  }
}

/** A fault in one item of a larger input. */
export interface Fault {
  path: string;
  error: ReviewError;
}

/** One error that reports every fault. A limit outranks the rest, and mixed faults are `invalid_input`. */
export function combineFaults(faults: readonly Fault[], subject: string): ReviewError {
  const issues = faults.map(({ path, error }) => ({ path, message: error.message }));
  const [first] = faults;
  if (first && faults.length === 1) {
    const { code, message, hint } = first.error;
    return new ReviewError(code, first.path ? `${first.path}: ${message}` : message, {
      hint,
      issues,
    });
  }
  const codes = new Set(faults.map(({ error }) => error.code));
  const shared = codes.size === 1 ? first?.error.code : undefined;
  const code = codes.has("limit_exceeded") ? "limit_exceeded" : (shared ?? "invalid_input");
  return new ReviewError(code, `${subject} has ${faults.length} faults`, {
    hint: "nothing was written; mend each fault and try again",
    issues,
  });
}
