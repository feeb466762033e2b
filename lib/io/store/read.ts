import { compareText, groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { eventId } from "../../core/review/ids.ts";
import { phrase } from "../../core/text/phrase.ts";
import { ARCHIVE, ARCHIVE_FORMAT } from "../../formats/store/archive.ts";
import {
  type DecodedEvent,
  decodeEvent,
  decodeManifest,
  decodePlainEvent,
  encodeManifest,
  FORMAT,
  type StoredEntry,
  withErased,
} from "../../formats/store/stored-review.ts";
import { type Entry, MODES } from "../git/object-reader.ts";
import { objectId, type Repository } from "../git/repository.ts";
import { CheckedFiles } from "../local/checked-files.ts";
import { catalogOf, howToRemove, type Tip } from "./tips.ts";

/** How deep folders below `events` are read, whatever another writer nests. */
const FOLDER_DEPTH = 8;
const SLICE_BYTES = 16 * 1024 * 1024;
const DECODED_AT_ONCE = 32 * 1024;
/** Up to this many lines of one file that are plainly no events are reported one by one. */
const JUNK_LINES_NAMED = 20;
/** A file is read no further once this many of its events are invalid. */
const MOST_INVALID_IN_FILE = 1000;

/** A stored line that may have been an event, and cannot be applied. One of an unknown type is not among them. */
export interface InvalidEvent {
  /** The event's id. Lines that were not read one by one share an id, made from that of their file. */
  id: string;
  /** As in "its field 'severity' is invalid". */
  reason: string;
  /** A ref that holds it. */
  ref: string;
}

/** Something that was skipped, and the ref that holds it. */
export interface Problem {
  ref: string;
  message: string;
}

/** The union of what every tip of one review holds. */
export interface StoredReview {
  id: string;
  /** Only those that hold this review. */
  tips: Tip[];
  /** Erased events are among them, for the order and the revision. Only those with `hasLine` are really held. */
  entries: StoredEntry[];
  bytes: number;
  /** The blobs of the files of events that were read, by `fileKey`, so that a write can use them again. */
  files: Map<string, string>;
  /** The files that notes were written on. */
  blobs: Set<string>;
  /** What was skipped, and why. */
  problems: Problem[];
  /** In the order of their ids. Each is among the problems too. */
  invalid: InvalidEvent[];
}

export function emptyStoredReview(id: string): StoredReview {
  return {
    id,
    tips: [],
    entries: [],
    bytes: 0,
    files: new Map(),
    blobs: new Set(),
    problems: [],
    invalid: [],
  };
}

export function fileKey(entries: readonly StoredEntry[]): string {
  return entries.map(({ id }) => id).join("");
}

export async function readStoredReview(
  repo: Repository,
  id: string,
  tips = catalogOf(repo.refs).tips.get(id) ?? [],
): Promise<StoredReview> {
  const reader = new ReviewReader(repo, id);
  await reader.readTips(tips);
  reader.checked.save();
  reader.stored.entries = withErased(reader.stored.entries);
  reader.stored.problems.sort((a, b) => compareText(a.message, b.message));
  reader.stored.invalid.sort((a, b) => compareText(a.id, b.id));
  return reader.stored;
}

/** As `readStoredReview`, but null where the tips are refused: of a newer format, or over a limit. */
export function tryStoredReview(
  repo: Repository,
  id: string,
  tips?: Tip[],
): Promise<StoredReview | null> {
  return readStoredReview(repo, id, tips).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code !== "git_failed") return null;
    throw error;
  });
}

/** The ids of the events whose lines `tips` hold. Files that were read for `stored` are not read again. */
export async function eventIdsIn(
  repo: Repository,
  stored: StoredReview,
  tips: Tip[],
): Promise<Set<string>> {
  const known = new Map([...stored.files].map(([key, oid]) => [oid, key]));
  const reader = new ReviewReader(repo, stored.id, new Set(known.keys()));
  await reader.readTips(tips);
  return new Set([
    ...reader.stored.entries.map(({ id }) => id),
    ...reader.passedOver.flatMap((oid) => known.get(oid)?.match(/.{32}/g) ?? []),
  ]);
}

/** The ids of the events and of the noted files that a tip holds. Files that were read for `stored` are not read again. */
export async function contentOf(
  repo: Repository,
  stored: StoredReview,
  tip: Tip,
): Promise<Set<string>> {
  const [events, root] = await Promise.all([eventIdsIn(repo, stored, [tip]), rootOf(repo, tip)]);
  const blobs = events.size > 0 && root?.get("blobs");
  for (const oid of notedFiles(blobs && (await repo.objects.tree(blobs.oid)))) events.add(oid);
  return events;
}

function notedFiles(tree: ReadonlyMap<string, Entry> | null | undefined | false | ""): string[] {
  return [...(tree || [])].flatMap(([name, { oid, mode }]) =>
    name === oid && mode === MODES.file ? oid : [],
  );
}

async function rootOf({ objects }: Repository, { oid, archived }: Pick<Tip, "oid" | "archived">) {
  if (archived) return objects.subtree(oid);
  const commit = await objects.commit(oid);
  return commit && objects.tree(commit.tree);
}

/** Whether this is a tip of the review, in a format that this release reads. */
export async function holdsReview(
  repo: Repository,
  id: string,
  tip: Pick<Tip, "oid" | "archived">,
): Promise<boolean> {
  const root = await rootOf(repo, tip);
  const manifest = await readManifest(repo, id, root?.get("review.json")?.oid);
  return manifest?.format === FORMAT && manifest.id === id;
}

/** Reads `review.json`. The usual one is known by its id alone, which saves a read for each review. */
async function readManifest(repo: Repository, id: string, oid: string | undefined) {
  const usual = encodeManifest(id);
  if (oid === objectId(repo, "blob", Buffer.from(usual))) return decodeManifest(usual);
  const data = oid && (await repo.objects.read(oid, SLICE_BYTES))?.data;
  return data ? decodeManifest(data.toString()) : null;
}

class ReviewReader {
  readonly stored: StoredReview;
  readonly passedOver: string[] = [];
  readonly checked: CheckedFiles;
  readonly #repo: Repository;
  readonly #unwanted: ReadonlySet<string>;
  readonly #visited = new Set<string>();
  readonly #byId = new Map<string, DecodedEvent>();

  /** @param unwanted files of events to pass over */
  constructor(repo: Repository, id: string, unwanted: ReadonlySet<string> = new Set()) {
    this.#repo = repo;
    this.#unwanted = unwanted;
    this.stored = emptyStoredReview(id);
    this.checked = new CheckedFiles(repo, id);
  }

  async readTips(tips: Tip[]): Promise<void> {
    const groups = [...groupBy(tips, ({ oid, archived }) => `${oid} ${archived}`).values()];
    await Promise.all(groups.map((group) => this.#readTip(group)));
  }

  /** @param names tips that all point at one commit */
  async #readTip(names: Tip[]): Promise<void> {
    const [tip] = names as [Tip];
    const [{ ref }, { objects }] = [tip, this.#repo];
    const root = await rootOf(this.#repo, tip);
    const [manifestEntry, events, blobs] = ["review.json", "events", "blobs"].map(
      (name) => root?.get(name)?.oid,
    );
    const [manifest, shared] = await Promise.all([
      readManifest(this.#repo, this.stored.id, manifestEntry),
      blobs && objects.tree(blobs),
      events && objects.tree(events),
    ]);
    if (this.stored.id === ARCHIVE && manifest?.format === ARCHIVE_FORMAT)
      return this.#skip(ref, `${ref} is a damaged archive, and its reviews were skipped`);
    if (manifest && manifest.format !== FORMAT) throw unsupported(this.#repo, tip, manifest.format);
    if (manifest?.id !== this.stored.id)
      return this.#skip(ref, `${ref} does not hold this review, and was skipped`);
    this.stored.tips.push(...names);
    for (const oid of notedFiles(shared)) this.stored.blobs.add(oid);
    if (events) await this.#readFiles(ref, await this.#listFiles(ref, events, FOLDER_DEPTH));
  }

  /** The files of events below `tree` that no other tip has listed. */
  async #listFiles(ref: string, tree: string, depth: number): Promise<string[]> {
    const entries = await this.#repo.objects.tree(tree);
    if (!entries) this.#skipMany(ref, tree, "this clone lacks their folder");
    const [files, folders]: [string[], Promise<string[]>[]] = [[], []];
    for (const [name, { mode, oid }] of entries ?? []) {
      const wanted = mode === MODES.tree ? depth > 0 : name.endsWith(".jsonl");
      if (!wanted || this.#visited.has(oid)) continue;
      this.#visited.add(oid);
      if (mode === MODES.tree) folders.push(this.#listFiles(ref, oid, depth - 1));
      else (this.#unwanted.has(oid) ? this.passedOver : files).push(oid);
    }
    return [...files, ...(await Promise.all(folders)).flat()];
  }

  /**
   * Reads files of events. Sizes come first, so that too much is refused unread, and the rest is read a
   * slice at a time.
   */
  async #readFiles(ref: string, oids: string[]): Promise<void> {
    const { objects } = this.#repo;
    const sizes = await objects.sizes(oids);
    for (const oid of oids)
      if (!sizes.has(oid)) this.#skipMany(ref, oid, "this clone lacks their file");
    const check = (bytes: number) =>
      checkLimit("eventBytes", bytes, `review ${this.stored.id}`, howToRemove(this.#repo, ref));
    const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    check(total);
    this.checked.loadFor(total);
    let [reads, bytes]: [Promise<void>[], number] = [[], 0];
    for (const [oid, size] of sizes) {
      reads.push(objects.blob(oid).then((data) => this.#decodeFile(ref, oid, data)));
      if ((bytes += size) < SLICE_BYTES) continue;
      await Promise.all(reads);
      check(this.stored.bytes);
      [reads, bytes] = [[], 0];
    }
    await Promise.all(reads);
  }

  #decodeFile(ref: string, oid: string, data: Buffer | null): void {
    if (!data) return this.#skipMany(ref, oid, "their file cannot be read");
    const ids = this.checked.idsIn(oid);
    const entries = ids ? this.#decodeChecked(ref, data, ids) : this.#decodeNew(ref, oid, data);
    // A file with anything else in it is not passed on as it is.
    if (entries.reduce((sum, { bytes }) => sum + bytes, 0) !== data.length) return;
    this.stored.files.set(fileKey(entries), oid);
    this.checked.add(oid, entries);
  }

  #decodeChecked(ref: string, data: Buffer, ids: readonly string[]): StoredEntry[] {
    const lines = data.toString().split("\n", ids.length);
    return lines.map(
      (line, at) => this.#decodeLine(ref, line, ids[at], decodePlainEvent).entry as StoredEntry,
    );
  }

  #decodeNew(ref: string, oid: string, data: Buffer): StoredEntry[] {
    const entries: StoredEntry[] = [];
    const junk: string[] = [];
    let [junkLines, faults] = [0, 0];
    for (const line of linesOf(data)) {
      if (!mayBeEvent(line)) {
        if (line.trim() !== "" && ++junkLines <= JUNK_LINES_NAMED) junk.push(line);
        continue;
      }
      const { entry, fault } = this.#decodeLine(ref, line);
      if (entry) entries.push(entry);
      if (fault && ++faults === MOST_INVALID_IN_FILE) break;
    }
    if (faults === MOST_INVALID_IN_FILE)
      this.#skipMany(ref, oid, `they follow ${faults} invalid ones in their file`);
    else if (junkLines > JUNK_LINES_NAMED)
      this.#skipMany(ref, oid, `${junkLines} lines of one file are not events`);
    else for (const line of junk) this.#decodeLine(ref, line);
    return entries;
  }

  #decodeLine(
    ref: string,
    line: string,
    id = eventId(line),
    decode: typeof decodePlainEvent = decodeEvent,
  ): DecodedEvent {
    const known = this.#byId.get(id);
    if (known) return known;
    const decoded = decode(line, id);
    const { entry, fault } = decoded;
    this.#byId.set(id, decoded);
    if (fault) {
      this.stored.invalid.push({ id, reason: fault, ref });
      this.#skip(ref, `an event in ${ref} was skipped: ${fault}`);
    }
    if (entry) {
      this.stored.entries.push(entry);
      this.stored.bytes += entry.bytes;
    }
    return decoded;
  }

  /** Reports the events in the file or folder `oid` as one. */
  #skipMany(ref: string, oid: string, reason: string): void {
    this.stored.invalid.push({ id: eventId(oid), reason, ref });
    this.#skip(ref, `events in ${ref} were skipped: ${reason}`);
  }

  #skip(ref: string, message: string): void {
    this.stored.problems.push({ ref, message });
  }
}

/** The lines of a file. Short ones are decoded many at a time, which halves the cost, and a long one alone. */
function* linesOf(data: Buffer): Generator<string> {
  for (let start = 0, end = 0; start < data.length; start = end + 1) {
    end = data.lastIndexOf(0x0a, start + DECODED_AT_ONCE);
    if (end < start) end = data.indexOf(0x0a, start);
    if (end < 0) end = data.length;
    yield* data.toString("utf8", start, Math.min(end, start + LIMITS.inputBytes.most)).split("\n");
  }
}

/** A quick look that spares a flood of other lines the parser. JSON may spell any key with `\u`. */
function mayBeEvent(line: string): boolean {
  return line.includes('"parents"') || line.includes("\\u");
}

function unsupported(repo: Repository, { review, ref }: Tip, format: number): ReviewError {
  return new ReviewError(
    "unsupported_version",
    `review ${review} is stored in format ${format}, and this release reads format ${FORMAT}`,
    {
      hint: phrase`upgrade git review; other reviews are not affected. If that ref is a mistake, ${howToRemove(repo, ref)}`,
    },
  );
}
