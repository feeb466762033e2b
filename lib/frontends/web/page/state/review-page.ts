import type { Side } from "../../../../core/changeset/changeset.ts";
import { type Target, targetKey } from "../../../../core/review/draft.ts";
import type { Expansion } from "../../../model/rows.ts";
import type { Display } from "../../../model/sections.ts";
import { type ShownReview, shownReview, withThreads } from "../../../model/shown-review.ts";
import type { FileOutline, ReviewOutline, Scope } from "../../protocol.ts";
import type { Tab } from "./address.ts";
import { call, type Output } from "./connection.ts";
import type { Drafts } from "./drafts.ts";
import { LoadedCode } from "./loaded-code.ts";
import { describeFailure } from "./notices.ts";
import { type Item, type Part, partsOf } from "./parts.ts";
import { redraw } from "./redraw.ts";
import { narrow, settings } from "./settings.ts";
import { type RowId, Viewport } from "./viewport.ts";

/** The first files get a head start on the check, which keeps the server busy. */
const CODE_FIRST_MS = 150;

export interface Read {
  outline: ReviewOutline;
  warnings: string[];
}

export async function readOutline(scope: Scope): Promise<Read> {
  const warnings: string[] = [];
  return { outline: await call("review", { scope }, (it) => void warnings.push(it)), warnings };
}

function browsedOf({ files, viewed, lapsed, ...rest }: ReviewOutline) {
  const withoutHunks = files.map((file) => ({ ...file, hunks: [] }));
  return { ...rest, files: withoutHunks, viewed: new Set(viewed), lapsed: new Set(lapsed) };
}

function wholeFingerprint({ commit }: Scope, { review, fingerprint }: ReviewOutline) {
  return (review ? review.fingerprint : commit ? null : fingerprint) ?? undefined;
}

/** One diff of one review, as it is on the screen. Its threads are kept fresh; its code changes only when asked. */
export class ReviewPage {
  readonly scope: Scope;
  readonly drafts: Drafts;
  readonly viewport = new Viewport();
  shown: ShownReview;
  subject: string;
  /** Of the whole change when the code was loaded, whichever part of it is shown. */
  fingerprint: string | undefined;
  outlines: ReadonlyMap<string, FileOutline>;
  code: LoadedCode;
  warnings: string[];
  /** Why the threads could not be read again. */
  failure: string | null = null;
  standing: Output<"standing"> | null = null;

  tab: Tab = "changes";
  folds: Display["folds"] = new Map();
  expansions: ReadonlyMap<string, Expansion> = new Map();
  readonly turns = new Map<string, number>();
  /** The part at the top of the screen. */
  current: string | undefined;
  cursor: RowId | null = null;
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
  #reading = Promise.resolve();
  #queued: Promise<void> | null = null;
  #judging: "no" | "yes" | "again" = "no";

  constructor(scope: Scope, { outline, warnings }: Read, drafts: Drafts) {
    this.scope = scope;
    this.drafts = drafts;
    this.shown = shownReview(browsedOf(outline));
    this.subject = outline.subject;
    this.fingerprint = wholeFingerprint(scope, outline);
    this.outlines = new Map(outline.files.map((file) => [file.path, file]));
    this.code = new LoadedCode(scope, outline.codeKey);
    this.warnings = warnings;
    setTimeout(() => void this.#judge(), CODE_FIRST_MS);
  }

  get display(): Display {
    const { folds, expansions } = this;
    return { split: settings.split && !narrow.matches, folds, expansions };
  }

  get parts(): Part[] {
    const { shown, outlines, code, display } = this;
    const targets = this.drafts.all.map(({ target }) => target);
    const inputs = [
      shown,
      code,
      code.version,
      ...Object.values(display),
      targets.map(targetKey).join(),
    ];
    if (!this.#parts?.inputs.every((it, at) => it === inputs[at]))
      this.#parts = { inputs, parts: partsOf({ shown, outlines, code, display, targets }) };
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

  /** Folds or opens a file by its path or a thread by its id. Undefined leaves it to its own state. */
  fold(name: string, folded: boolean | undefined): void {
    const folds = new Map(this.folds);
    if (folded === undefined) folds.delete(name);
    else folds.set(name, folded);
    this.folds = folds;
    redraw();
  }

  /** Reads the threads again. Calls made while one waits its turn share it. */
  refresh(): Promise<void> {
    return (this.#queued ??= this.#read(({ outline }) => {
      const { commit } = this.shown;
      const fresh = browsedOf(outline);
      // A reworded commit has the same code, but another message and id.
      if (commit?.id !== fresh.commit?.id) fresh.fingerprint = null;
      const shown = withThreads(this.shown, fresh);
      const whole = wholeFingerprint(this.scope, outline);
      this.fingerprint ??= whole;
      this.shown = { ...shown, outdated: shown.outdated || whole !== this.fingerprint };
    }));
  }

  /** Shows the code as it is now. */
  reload(): Promise<void> {
    return this.#read(({ outline }) => {
      this.shown = shownReview(browsedOf(outline));
      this.subject = outline.subject;
      this.fingerprint = wholeFingerprint(this.scope, outline);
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
        const read = await readOutline(this.scope);
        use(read);
        [this.warnings, this.failure] = [read.warnings, null];
        void this.#judge();
      } catch (failure) {
        this.failure = describeFailure(failure);
      }
      redraw();
    }));
  }

  /** Reads the verdicts and what `check` wants. They take longer than the threads, which do not wait for them. */
  async #judge(): Promise<void> {
    if (this.#judging !== "no") return void (this.#judging = "again");
    do {
      this.#judging = "yes";
      this.standing = await call("standing", { review: this.scope.review }, () => {}).catch(
        () => null,
      );
      redraw();
    } while ((this.#judging as string) === "again");
    this.#judging = "no";
  }
}
