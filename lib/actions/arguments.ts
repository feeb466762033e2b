// Actions check their arguments, since JavaScript and HTTP callers have no compiler to do it.
import * as z from "zod/mini";
import { combineFaults, ReviewError } from "../core/error.ts";
import { RepositoryPath } from "../core/path.ts";
import { Author, Severity } from "../core/review/event.ts";
import type { NoteFilter } from "../core/review/filter.ts";
import { Status } from "../core/review/review.ts";
import type {
  ReaderOptions,
  ReadOptions,
  RepositoryOptions,
  WriteOptions,
} from "../engine/options.ts";
import type { ThreadWriteOptions } from "../engine/write/thread-guard.ts";
import { examine } from "../formats/text/validate.ts";

/** A schema for each option of an action. The compiler sees to it that none is left out. */
export type OptionSchemas<Options> = Record<keyof Options, z.ZodMiniType>;

export const Flag = z.boolean();
export const Count = z.int().check(z.minimum(0));
/** Seconds or bytes, which may be without limit. */
export const Amount = z.custom(
  (value) => typeof value === "number" && value >= 0,
  "expected a number, 0 or more",
);
export const TextOrBytes = z.union([z.string(), z.instanceof(Uint8Array)]);
export const Texts = z.array(z.string());
export const CommitOption = z.union([z.int(), z.string()]);
export const SinceOption = z.union([z.int(), z.literal("viewed")]);
export const Callback = z.custom((value) => typeof value === "function", "expected a function");

const AnyObject = z.custom((value) => typeof value === "object", "expected an object");

export const REPOSITORY_OPTIONS: OptionSchemas<RepositoryOptions> = {
  cwd: z.string(),
  env: AnyObject,
  onWarning: Callback,
  onOpen: Callback,
  holder: AnyObject,
  spelling: AnyObject,
};

export const INDEX_OPTIONS = { ...REPOSITORY_OPTIONS, onProgress: Callback };

export const READ_OPTIONS: OptionSchemas<ReadOptions> = {
  ...REPOSITORY_OPTIONS,
  review: z.string(),
  view: z.enum(["committed", "staged"]),
  unsaved: z.map(RepositoryPath, z.string()),
};

export const READER_OPTIONS: OptionSchemas<ReaderOptions> = {
  ...READ_OPTIONS,
  author: Author,
  // Its values are checked together with those from the environment.
  provenance: z.string(),
  producer: z.string(),
};

export const WRITE_OPTIONS: OptionSchemas<WriteOptions> = {
  ...READER_OPTIONS,
  revision: Count,
  fingerprint: z.string(),
  sign: Flag,
};

export const THREAD_OPTIONS: OptionSchemas<ThreadWriteOptions> = {
  ...WRITE_OPTIONS,
  threadRevision: Count,
};

export const FILTER_OPTIONS: OptionSchemas<NoteFilter> = {
  status: z.array(Status),
  severity: Severity,
};

export const FORGE_OPTIONS = { pr: z.union([z.string(), z.int()]), repo: z.string() };

/** The argument as its schema parses it, or an `invalid_input` that names it. */
export function checkArgument<Schema extends z.ZodMiniType>(
  name: string,
  schema: Schema,
  value: unknown,
): z.infer<Schema> {
  const result = examine(schema, value, [name]);
  if ("faults" in result) throw combineFaults(result.faults, "the call");
  return result.value;
}

/** The option that an unknown one is a slip for: it differs in case, in dashes, or by one letter too few or too many. */
function meantOption(unknown: string, known: readonly string[]): string | undefined {
  const plain = (name: string) => name.replace(/[-_]/g, "").toLowerCase();
  const lacksOne = (short: string, long: string) =>
    long.length > "paths".length &&
    Array.from(long, (_, at) => long.slice(0, at) + long.slice(at + 1)).includes(short);
  const typed = plain(unknown);
  return known.find(
    (it) => plain(it) === typed || lacksOne(typed, plain(it)) || lacksOne(plain(it), typed),
  );
}

/**
 * The options without those that are null, as JSON says "left out". An unknown one passes, so that one
 * object can serve several actions, unless it is a misspelling: an ignored `dryrun` would change files.
 */
export function checkOptions<Options extends object>(
  schemas: OptionSchemas<NoInfer<Options>>,
  options: Options,
  name = "options",
): Options {
  checkArgument(name, z.object({}), options);
  const given = Object.entries(options).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  const faults = given.flatMap(([key, value]) => {
    if (!Object.hasOwn(schemas, key)) {
      const meant = meantOption(key, Object.keys(schemas));
      if (meant === undefined) return [];
      const error = new ReviewError("invalid_input", "unknown option", {
        hint: `did you mean ${meant}?`,
      });
      return { path: `${name}.${key}`, error };
    }
    const result = examine(schemas[key as keyof Options], value, [name, key]);
    return "faults" in result ? result.faults : [];
  });
  if (faults.length > 0) throw combineFaults(faults, "the call");
  return Object.fromEntries(given) as Options;
}
