import * as z from "zod/mini";
import { unique } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import { ownersOfAny } from "../core/gate/owners.ts";
import { Id } from "../core/review/event.ts";
import { checkBody } from "../core/review/note-input.ts";
import { whyNotOverrule } from "../core/review/permissions.ts";
import { speakerKey } from "../core/review/speaker.ts";
import { standingRequests, type VerdictView } from "../core/review/verdicts.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { Change } from "../engine/gate/change.ts";
import { judge } from "../engine/gate/check.ts";
import { readGate } from "../engine/gate/gate.ts";
import type { Blockers } from "../engine/gate/judge.ts";
import type { WriteOptions } from "../engine/options.ts";
import { writeReview } from "../engine/write/write.ts";
import { checkArgument, checkOptions, WRITE_OPTIONS } from "./arguments.ts";

export interface OverruleOptions extends WriteOptions {
  /** The branch whose policy applies, as for `checkReview`. */
  base?: string | undefined;
}

export const Overruled = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  changed: z.boolean(),
  /** `by` is who had requested changes, or null for an invalid event. */
  events: z.array(z.object({ id: Id, by: z.nullable(z.string()) })),
});
export type Overruled = z.infer<typeof Overruled>;

/**
 * Sets aside a person's request for changes, or an invalid event, on the record.
 * @param what an address, a unique part of a name, or the start of an event's id
 */
export async function overrule(
  what: string,
  why: string,
  options: OverruleOptions = {},
): Promise<Overruled> {
  checkArgument("what", z.string().check(z.minLength(1)), what);
  checkBody(checkArgument("why", z.string(), why));
  options = checkOptions({ ...WRITE_OPTIONS, base: z.string() }, options);
  const { result, review, changed } = await writeReview(options, {}, async (transaction) => {
    const { stamp, permissions } = transaction;
    const gate = await readGate(transaction.open.repo, { base: options.base });
    const { open, blockers, paths } = await judge(gate, transaction.open);
    if (open.code.missing) throw open.code.missing;
    const events = findOverruled(blockers, what);
    const authors = (await Change.of(open)?.record())?.authors ?? [];
    const owners = ownersOfAny(gate.rules.ownersOf, paths);
    const authorsMay = !gate.strict && events.every(({ by }) => by === null);
    const earlier = authorsOfRequested(blockers, events);
    const refusal = whyNotOverrule(stamp, {
      authors: [...authors, ...earlier],
      owners,
      authorsMay,
    });
    if (refusal) throw refused(refusal, owners);
    if (gate.signatures && !permissions.signs) {
      throw new ReviewError("invalid_input", "under this policy, only a signed overruling counts", {
        hint: phrase`add ${option("sign")}`,
      });
    }
    transaction.append({
      type: "overrule",
      events: events.map(({ id }) => id),
      authors,
      body: why,
    });
    return events;
  });
  return { schema: SCHEMA, review, changed, events: result };
}

function findOverruled(blockers: readonly Blockers[], what: string): Overruled["events"] {
  const text = what.toLowerCase();
  const requests = standingRequests(blockers.flatMap((it) => it.requests));
  const invalid = blockers.flatMap((it) => it.invalid).map(({ id }) => ({ id, by: null }));
  const named = ({ id, author }: VerdictView) => ({ id, by: author.name || author.email });
  const byId = [...requests.map(named), ...invalid].filter(({ id }) => id.startsWith(text));
  if (text.length >= 4 && unique(byId.map(({ id }) => id)).length === 1) return byId.slice(0, 1);
  const exact = requests.filter(({ author }) =>
    [author.email, author.name].some((it) => it.toLowerCase() === text),
  );
  const partial = requests.filter(({ author }) =>
    `${author.name} <${author.email}>`.toLowerCase().includes(text),
  );
  const found = exact.length > 0 ? exact : partial;
  const people = unique(found.map((it) => speakerKey(it).split("\n", 1)[0]));
  if (people.length === 1) return found.map(named);
  throw new ReviewError(
    "invalid_input",
    people.length > 1
      ? `'${what}' could be ${people.join(" or ")}`
      : `'${what}' names no standing request for changes, and no one invalid event`,
    { hint: phrase`${action("check")} shows what stands in the way` },
  );
}

/** The authors of the code as it was when the changes were requested. */
function authorsOfRequested(blockers: readonly Blockers[], events: Overruled["events"]): string[] {
  return blockers
    .flatMap(({ review }) => review?.events ?? [])
    .filter(({ id }) => events.some((it) => it.id === id))
    .flatMap((event) => (event.type === "verdict" && event.change?.authors) || []);
}

function refused(refusal: "program" | "author" | "no-owner", owners: string[]): ReviewError {
  const who = {
    program: "a program",
    author: "an author of the change",
    "no-owner": "someone who owns none of the changed files",
  }[refusal];
  const others = owners.length > 0 ? `an owner: ${owners.join(", ")}` : "another reviewer";
  return new ReviewError("invalid_input", `${who} cannot overrule`, { hint: `ask ${others}` });
}
