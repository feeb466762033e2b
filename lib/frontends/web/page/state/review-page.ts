import type { Side } from "../../../../core/changeset/changeset.ts";
import { type Target, targetKey } from "../../../../core/review/draft.ts";
import { MESSAGE_PATH } from "../../../../core/series/commit.ts";
import type { Expansion } from "../../../model/rows.ts";
import type { Display } from "../../../model/sections.ts";
import {
  afterShowing,
  type ShownReview,
  shownReview,
  withThreads,
} from "../../../model/shown-review.ts";
import type { FileOutline, ReviewOutline, Scope } from "../../protocol.ts";
import type { Tab } from "./address.ts";
import { call, type Output } from "./connection.ts";
import type { Drafts } from "./drafts.ts";
import { LoadedCode } from "./loaded-code.ts";
import { describeFailure, tell } from "./notices.ts";
import { type Item, type Part, partsOf } from "./parts.ts";
import { redraw } from "./redraw.ts";
import { narrow, settings } from "./settings.ts";
import { type RowId, Viewport } from "./viewport.ts";

/** The check keeps the server busy, so files and further notes get a head start on it. */
const CHECK_AFTER_MS = 250;

export interface Read {
  outline: ReviewOutline & { threadsKey: string };
  warnings: string[];
}

/** @param before an earlier read, whose threads are not sent again unless they have changed */
export async function readOutline(scope: Scope, before?: Read["outline"]): Promise<Read> {
  const warnings: string[] = [];
  const read = await call(
    "review",
    { scope, after: before?.threadsKey },
    (it) => void warnings.push(it),
  );
  const known = new Map(before?.notes.map((note) => [note.id, note]));
  const notes = read.notes.flatMap((it) => (typeof it === "string" ? (known.get(it) ?? []) : it));
  return { outline: { ...read, notes }, warnings };
}

function browsedOf({ files, viewed, lapsed, ...rest }: ReviewOutline) {
  const withoutHunks = files.map((file) => ({ ...file, hunks: [] }));
  return { ...rest, files: withoutHunks, viewed: new Set(viewed), lapsed: new Set(lapsed) };
}

/** One diff of one review, as it is on the screen. Its threads are kept fresh; its code changes only when asked. */
export class ReviewPage {
  readonly scope: Scope;
  readonly drafts: Drafts;
  readonly viewport = new Viewport();
  shown: ShownReview;
  subject: string;
  elsewhere: ReviewOutline["elsewhere"];
  outlines: ReadonlyMap<string, FileOutline>;
  code: LoadedCode;
  warnings: string[];
  /** Why the threads could not be read again. */
  failure: string | null = null;
  standing: Output<"standing"> | null = null;
  /** What the status and the check assumed or advise. */
  standingWarnings: string[] = [];
  /** Why `standing` could not be read. */
  standingFailure: string | null = null;
  about: Output<"about"> | null = null;

  tab: Tab = "changes";
  folds: Display["folds"] = new Map();
  expansions: ReadonlyMap<string, Expansion> = new Map();
  readonly turns = new Map<string, number>();
  /** The part at the top of the screen. */
  current: string | undefined;
  cursor: RowId | null = null;
  /** The row that an address or a search led to. It is lit while the cursor stays there. */
  linked: RowId | null = null;
  /** The other end of the selection, in the cursor's part. */
  mark: string | null = null;
  /** Side by side, the half that the cursor is in. */
  half: Side = "new";
  isDragging = false;
  /** Whether the cursor's row is to take the keyboard when it is drawn. */
  wantsFocus = false;
  /** A note, or a draft whose code has changed, that waits to be given lines. */
  placing: { note: string } | { draft: Target } | null = null;
  /** Whether the tree is open over the diff, on a narrow screen. */
  drawer = false;

  #parts: { inputs: unknown[]; parts: Part[] } | undefined;
  #latest: Read["outline"];
  #reading = Promise.resolve();
  #queued: Promise<void> | null = null;
  #isJudgeDue = false;
  #judging: "no" | "yes" | "again" = "no";

  /** @param before the diff that the reader comes from */
  constructor(
    scope: Scope,
    { outline, warnings }: Read,
    drafts: Drafts,
    before: ReviewPage | null,
  ) {
    this.scope = scope;
    this.drafts = drafts;
    this.#latest = outline;
    const browsed = browsedOf(outline);
    this.shown =
      before && !before.scope.until ? afterShowing(before.shown, browsed) : shownReview(browsed);
    this.subject = outline.subject;
    this.elsewhere = outline.elsewhere;
    if (before?.shown.id === outline.id)
      [this.about, this.standing] = [before.about, before.standing];
    this.outlines = new Map(outline.files.map((file) => [file.path, file]));
    this.code = new LoadedCode(scope, outline.codeKey);
    this.warnings = warnings;
    this.#judgeSoon();
  }

  get display(): Display {
    const { folds, expansions } = this;
    return { split: settings.split && !narrow.matches, folds, expansions };
  }

  get parts(): Part[] {
    const { shown, outlines, code, display, elsewhere } = this;
    const targets = this.drafts.all.map(({ target }) => target);
    const inputs = [
      shown,
      code,
      code.version,
      ...Object.values(display),
      targets.map(targetKey).join(),
    ];
    if (!this.#parts?.inputs.every((it, at) => it === inputs[at]))
      this.#parts = {
        inputs,
        parts: partsOf({ shown, outlines, code, display, elsewhere, targets }),
      };
    return this.#parts.parts;
  }

  part(key: string | undefined): Part | undefined {
    return this.parts.find((it) => it.key === key);
  }

  item(row: RowId | null | undefined): Item | undefined {
    return this.part(row?.part)
      ?.items()
      .find(({ key }) => key === row?.item);
  }

  /** A path as people read it. A commit's message is shown as a file, but is none. */
  nameOf(path: string): string {
    return this.shown.commit && path === MESSAGE_PATH ? "Commit message" : path;
  }

  /** Folds or opens a file by its path or a thread by its id. Undefined leaves it to its own state. */
  fold(name: string, folded: boolean | undefined): void {
    const folds = new Map(this.folds);
    if (folded === undefined) folds.delete(name);
    else folds.set(name, folded);
    this.folds = folds;
    redraw();
  }

  /** Tells of a call's warning, unless the page shows it already. */
  readonly warn = (warning: string): void => {
    if (!this.warnings.includes(warning)) tell(warning, "caution");
  };

  /** Reads the threads again. Calls made while one waits its turn share it. */
  refresh(): Promise<void> {
    return (this.#queued ??= this.#read(({ outline }) => {
      this.shown = withThreads(this.shown, browsedOf(outline));
    }));
  }

  /** Shows the code as it is now. */
  reload(): Promise<void> {
    return this.#read(({ outline }) => {
      this.shown = shownReview(browsedOf(outline));
      this.subject = outline.subject;

      if (outline.codeKey === this.code.key) return;
      this.outlines = new Map(outline.files.map((file) => [file.path, file]));
      this.code = new LoadedCode(this.scope, outline.codeKey);
      this.expansions = new Map();
      this.mark = null;
    });
  }

  #read(use: (read: Read) => void): Promise<void> {
    return (this.#reading = this.#reading.then(async () => {
      this.#queued = null;
      try {
        const read = await readOutline(this.scope, this.#latest);
        this.#latest = read.outline;
        use(read);
        [this.warnings, this.failure] = [read.warnings, null];
        this.elsewhere = read.outline.elsewhere;
        this.#judgeSoon();
      } catch (failure) {
        this.failure = describeFailure(failure);
      }
      redraw();
    }));
  }

  #judgeSoon(): void {
    // Reads that come in a burst share one check, which does not wait for the burst to end.
    if (this.#isJudgeDue) return;
    this.#isJudgeDue = true;
    setTimeout(() => {
      this.#isJudgeDue = false;
      void this.#reading.then(() => this.#judge());
    }, CHECK_AFTER_MS);
  }

  /** Reads the verdicts and what `check` wants. They take longer than the threads, which do not wait for them. */
  async #judge(): Promise<void> {
    if (this.#judging !== "no") return void (this.#judging = "again");
    const input = { review: this.scope.review };
    do {
      this.#judging = "yes";
      const warnings: string[] = [];
      const about = call("about", input, () => {});
      const standing = call("standing", input, (it) => void warnings.push(it));
      await Promise.all([about.then((it) => ((this.about = it), redraw())), standing]).then(
        ([, it]) => ([this.standing, this.standingFailure] = [it, null]),
        (failure) => ([this.standing, this.standingFailure] = [null, describeFailure(failure)]),
      );
      this.standingWarnings = warnings;
      redraw();
    } while ((this.#judging as string) === "again");
    this.#judging = "no";
  }
}
