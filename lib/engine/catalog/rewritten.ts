// Whether commits that a review never recorded are its work. A branch's name alone is no evidence of that, as
// a clone may still have the branch from when the name was last used.
import { commitIdentity } from "../../core/changeset/commit-identity.ts";
import { shortHash } from "../../core/changeset/sketch.ts";
import type { Event } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { firstParent } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";

/** How many commits below a tip are looked at. */
const MOST_STEPS = 100;

/** A recorded head, and what its sketch knows its commits by. The hashes are joined by spaces. */
export interface RecordedWork {
  head: string;
  base: string | null;
  /** Of the commits' ids, change ids and authorships. Empty without a sketch. */
  marks: string;
  /** Of the commits that the branch was at before. */
  earlier: string;
}

export function recordedWork(events: readonly Event[], head: string): RecordedWork {
  const versions = eventsOf(events, "version").filter((it) => it.head === head);
  const sketch = versions.findLast((it) => it.sketch)?.sketch;
  return {
    head,
    base: versions.at(-1)?.base ?? null,
    marks: sketch ? [...sketch.commits, ...sketch.authorships].join(" ") : "",
    earlier: sketch?.earlier.join(" ") ?? "",
  };
}

/** Whether `tip` came after the work: it has the work's head, or one of its commits in a new form. */
export async function goesOnFrom(repo: Repository, tip: string, work: RecordedWork) {
  const marks = await marksOf(repo, work);
  if (tip !== work.head && work.earlier.includes(shortHash(tip))) return false;
  for await (const oid of lineFrom(repo, tip)) {
    if (oid === work.head) return true;
    if (oid === work.base || marks.includes(shortHash(oid))) return false;
    if (await isMarked(repo, oid, marks)) return true;
  }
  return false;
}

/** The commit below the work's rewritten commits, if `head` is one of them. */
export async function baseOfRewritten(
  repo: Repository,
  head: string,
  work: RecordedWork,
): Promise<string | undefined> {
  if (!(await goesOnFrom(repo, head, work))) return undefined;
  for await (const oid of lineFrom(repo, head))
    if (oid === work.base || !(await isMarked(repo, oid, work.marks)))
      return oid === head ? undefined : oid;
  return undefined;
}

/** Without a sketch, the head alone tells, if this clone has it. */
async function marksOf(repo: Repository, { head, marks }: RecordedWork): Promise<string> {
  return marks || (await identityOf(repo, head)).join(" ");
}

async function isMarked(repo: Repository, oid: string, marks: string): Promise<boolean> {
  return (await identityOf(repo, oid)).some((hash) => marks.includes(hash));
}

async function identityOf(repo: Repository, oid: string): Promise<string[]> {
  const text = (await repo.objects.read(oid))?.data?.toString();
  if (text === undefined) return [];
  const { header, trailer, authorship } = commitIdentity(text);
  return [header ?? [], trailer ?? [], authorship].flat().map(shortHash);
}

async function* lineFrom(repo: Repository, tip: string): AsyncGenerator<string> {
  let oid: string | null = tip;
  for (let steps = 0; oid !== null && steps < MOST_STEPS; steps++) {
    yield oid;
    oid = await firstParent(repo, oid);
  }
}
