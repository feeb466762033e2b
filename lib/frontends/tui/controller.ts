import { browseFile, browseReview } from "../../actions/browse.ts";
import { wholeText } from "../../core/changeset/content.ts";
import { asReviewError } from "../../core/error.ts";
import { targetTitle } from "../../core/review/draft.ts";
import { isPending } from "../../core/review/status.ts";
import { plural } from "../../core/text/wording.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { loadHighlighter } from "../../formats/text/highlight.ts";
import { withThreads } from "../model/shown-review.ts";
import { safeLine } from "../terminal/text.ts";
import type { Input } from "./io/input.ts";
import { seenIn } from "./model/selection.ts";
import { READ, type Request, say, type State } from "./model/state.ts";
import { afterEditor, afterFailure, afterLoad, afterWrite } from "./update/arrivals.ts";
import { expanded, rearrange, withLoneGap } from "./update/rearrange.ts";
import { settle, update } from "./update/update.ts";

/** What only a real terminal can do. */
export interface Host {
  show(state: State): void;
  quit(status: number): void;
  suspend(): void;
  repaint(): void;
  copy(text: string): Promise<void>;
  edit(text: string, guidance: string[]): Promise<string>;
  open(place: { path: string; line: number; text: string }): Promise<void>;
  /** Leaves this review for another. */
  switchTo(review: string): void;
}

/** Holds the state, feeds it input, and carries out what it asks for. */
export class Controller {
  #state: State;
  readonly #options: WriteOptions;
  readonly #host: Host;
  readonly #inputs: Input[] = [];
  readonly #warned = new Set<string>();
  readonly #readForGaps = new Set<string>();
  #warnings: string[] = [];
  #busy = false;
  /** Reads take turns, so that an older one never lands on a newer. */
  #reading: Promise<unknown> = Promise.resolve();
  #refreshing: Promise<void> | null = null;

  constructor(state: State, options: WriteOptions, host: Host) {
    this.#state = state;
    this.#options = { ...options, review: state.shown.name, onWarning: (it) => this.warn(it) };
    this.#host = host;
  }

  get state(): State {
    return this.#state;
  }

  change(edit: (state: State) => State): void {
    this.#state = settle(this.#state, edit(this.#state));
    this.#host.show(this.#state);
  }

  /** Each warning is told once, when the work that gave it is done. */
  warn(message: string): void {
    if (!this.#warned.has(message)) this.#warnings.push(message);
    this.#warned.add(message);
  }

  /** Keys that come during a write wait for it, so that they act on its result. Ctrl-C does not. */
  async input(inputs: readonly Input[]): Promise<void> {
    for (const input of inputs) this.#inputs.push(input);
    if (this.#busy) {
      if (inputs.some((it) => it.type === "key" && it.key === "ctrl-c")) this.#host.quit(130);
      return;
    }
    this.#busy = true;
    for (let input; (input = this.#inputs.shift());) {
      const { request } = (this.#state = update(this.#state, input));
      if (!request) continue;
      this.#host.show(this.#state);
      if (request.type === "quit") return this.#host.quit(request.status);
      await this.#attempt(() => this.#perform(request));
      this.#state = { ...this.#state, request: null };
    }
    this.#busy = false;
    this.#host.show(this.#state);
    await this.showLoneLines();
  }

  /** Reads the files on the screen that hide a single line. If one cannot be read, its gap just stays. */
  async showLoneLines(): Promise<void> {
    const asked = this.#state;
    const { fingerprint } = asked.shown;
    for (const section of withLoneGap(asked)) {
      const [{ path }, seen] = [section, seenIn(asked, section, "new")];
      if (this.#readForGaps.has(`${fingerprint} ${path}`)) continue;
      this.#readForGaps.add(`${fingerprint} ${path}`);
      const read = () =>
        browseFile("new", path, { ...this.#options, seen, commit: asked.shown.commit?.id });
      const lines = wholeText(await this.#inTurn(read).catch(() => undefined));
      const { shown, display } = this.#state;
      if (!lines || shown.fingerprint !== fingerprint || display.expansions.has(path)) continue;
      const expansions = new Map(display.expansions).set(path, { lines, spans: [] });
      this.change((state) => rearrange(state, shown, { expansions }));
    }
  }

  /** Reads the threads again, and leaves the code as it is. Calls that come together share one read. */
  refresh(): Promise<void> {
    return (this.#refreshing ??= this.#inTurn(() => {
      this.#refreshing = null;
      return this.#attempt(async () => {
        const fresh = await browseReview({
          ...this.#options,
          commit: this.#state.shown.commit?.number,
        });
        const look = { ...this.#state.look, now: Date.now() };
        this.change((state) => rearrange({ ...state, look }, withThreads(state.shown, fresh)));
      }, true);
    }));
  }

  /** Loads the grammars of the files that there are now. */
  async highlight(): Promise<void> {
    if (!this.#state.look.paint.enabled) return;
    const highlight = await loadHighlighter(this.#state.sections.map(({ path }) => path));
    this.change((state) => ({ ...state, colours: { ...state.colours, highlight } }));
  }

  #inTurn<Result>(read: () => Promise<Result>): Promise<Result> {
    const result = this.#reading.then(read);
    this.#reading = result.catch(() => {});
    return result;
  }

  /** A failure that the user can act on is shown. Any other is a bug, and ends the program. */
  async #attempt(work: () => Promise<void>, isRead = false): Promise<void> {
    try {
      await work();
      // A read in the middle of a write leaves the warnings to the write, whose own notice would cover them.
      if (isRead && this.#busy) return;
      const warnings = this.#warnings.splice(0).map((text) => `Warning: ${text}`);
      if (warnings.length > 0)
        this.change((it) => say(it, [it.notice?.text ?? [], warnings].flat().join(". ")));
    } catch (failure) {
      const error = asReviewError(failure);
      if (error.code === "internal") throw failure;
      this.change((state) => afterFailure(state, error));
    }
  }

  async #perform(request: Exclude<Request, { type: "quit" }>): Promise<void> {
    const { shown } = this.#state;
    switch (request.type) {
      case "suspend":
        return this.#host.suspend();
      case "repaint":
        return this.#host.repaint();
      case "load":
        return this.#load(request.since);
      case "commit": {
        const { listCommits } = await import("../../actions/commits.ts");
        const stops = (await listCommits(this.#options)).commits.length + 1;
        if (stops === 1) return this.change((it) => say(it, "The review has no commits."));
        // The whole change lies before the first commit, and after the last.
        const from = Math.min(shown.commit?.number ?? 0, stops);
        return this.#load(shown.since, (from + request.by + stops) % stops);
      }
      case "stack":
        return this.#stepInStack(request.by);
      case "open":
        await this.#host.open(request);
        return this.refresh();
      case "copy": {
        const { markdownReport } = await import("../../formats/report/markdown.ts");
        const notes = shown.notes.filter(isPending);
        if (notes.length === 0) return this.change((it) => say(it, "No thread is open"));
        await this.#host.copy(markdownReport({ review: shown.review, notes }));
        return this.change((it) =>
          say(it, `Copied ${plural(notes.length, "open thread")}`, "good"),
        );
      }
      case "editor": {
        const { text, target } = request.draft;
        const edited = await this.#host.edit(text, [safeLine(targetTitle(target))]);
        return this.change((state) => afterEditor(state, edited));
      }
      case "expand": {
        const { path, seen, spans } = request;
        const lines = wholeText(
          await browseFile("new", path, { ...this.#options, seen, commit: shown.commit?.id }),
        );
        return this.change((state) =>
          lines
            ? expanded(state, path, lines, spans(lines.length))
            : say(state, "There is no more of this file to show."),
        );
      }
      case "send":
      case "decide":
      case "apply":
      case "move":
      case "viewed": {
        const { write } = await import("./writes.ts");
        const written = await write(request, shown, this.#options).catch(async (error: unknown) => {
          await this.refresh();
          throw error;
        });
        // The box closes first: were the program to end now, its text must not come back as unsent.
        if (request.type === "send") this.change((it) => ({ ...it, mode: READ, mark: null }));
        await (request.type === "apply" ? this.#load(shown.since) : this.refresh());
        return this.change((state) => afterWrite(state, request, written));
      }
    }
  }

  async #stepInStack(by: 1 | -1): Promise<void> {
    const { reviewStatus } = await import("../../actions/status.ts");
    const { stack = [] } = await reviewStatus(this.#options);
    const at = stack.findIndex(({ id }) => id === this.#state.shown.id);
    const next = stack[at + by];
    if (next) return this.#host.switchTo(next.id);
    this.change((it) => say(it, `No review is ${by > 0 ? "above" : "below"} this one.`));
  }

  /** @param commit its number, or 0 for the whole change */
  async #load(since: boolean, commit = this.#state.shown.commit?.number): Promise<void> {
    await this.#inTurn(async () => {
      const fresh = await browseReview({ ...this.#options, since, commit: commit || undefined });
      this.change((state) => afterLoad(state, fresh));
    });
    await this.highlight();
  }
}
