import { isatty } from "node:tty";
import type { RepositoryOptions } from "../../engine/options.ts";
import { visibleJson } from "../../formats/text/visible.ts";
import type { Config } from "../../io/git/config.ts";
import type { Look } from "../terminal/look.ts";
import { palette } from "../terminal/palette.ts";
import { safeLine } from "../terminal/text.ts";

const WRITE_CHARACTERS = 32 * 1024;

export type Draw<Result> = (result: Result, look: Look) => Iterable<string>;

/** Where a command's output goes, by git's conventions for colour, pager and progress. */
export class Console {
  /** Set again once the arguments are parsed. */
  json: boolean;
  color: string | undefined;
  readonly #warned = new Set<string>();
  #repo: { prefix: string; config: Config } | undefined;

  constructor(json: boolean) {
    this.json = json;
  }

  /** What every action is called with. */
  get actionOptions(): RepositoryOptions {
    return { onWarning: (message) => this.warn(message), onOpen: (repo) => (this.#repo = repo) };
  }

  /** Draws progress, or is undefined if nobody watches. */
  get progress(): ((text: string) => void) | undefined {
    return isatty(2) && !this.json
      ? (text) =>
          void process.stderr.write(
            text
              .split(/([\r\n])/)
              .map((it, at) => (at % 2 ? it : safeLine(it)))
              .join(""),
          )
      : undefined;
  }

  look(descriptor: 1 | 2 = 1): Look {
    // Git runs the pager itself for `git -p review`, and says so.
    const watched =
      isatty(descriptor) || (descriptor === 1 && process.env.GIT_PAGER_IN_USE === "true");
    const columns = watched
      ? Number(process.env.COLUMNS) || process.stdout.columns || 80
      : Infinity;
    return {
      paint: palette(this.#wantsColor(watched)),
      columns,
      now: Date.now(),
      prefix: this.#repo?.prefix ?? "",
    };
  }

  /** Prints a result as JSON if that was asked for, else as `draw` has it. */
  print<Result>(result: Result, draw: Draw<Result>): void {
    if (this.json) this.printJson(result);
    else this.#writeAll(draw(result, this.look()), "\n");
  }

  /** As `print`, but through git's pager on a terminal. */
  async page<Result>(result: Result, draw: Draw<Result>): Promise<void> {
    if (this.json || !isatty(1)) return this.print(result, draw);
    const { page } = await import("./pager.ts");
    const text = joinLines([...draw(result, this.look())]);
    if (!(await page(text))) this.write(text);
  }

  printJson(value: unknown, indentation = isatty(1) ? 2 : 0): void {
    if (indentation > 0) this.write(`${visibleJson(value, indentation)}\n`);
    else this.#writeAll(jsonPieces(value), "");
  }

  write(output: string | Uint8Array): void {
    process.stdout.write(output);
  }

  /** A write that is tried again says the same things again, and once is enough. */
  warn(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    process.stderr.write(`${this.look(2).paint.caution("warning:")} ${safeLine(message)}\n`);
  }

  /** Writes as it goes, since the whole of a large review may be more than one string can hold. */
  #writeAll(pieces: Iterable<string>, terminator: string): void {
    let pending = "";
    for (const piece of pieces) {
      pending += piece + terminator;
      if (pending.length < WRITE_CHARACTERS) continue;
      this.write(pending);
      pending = "";
    }
    if (pending !== "") this.write(pending);
  }

  #wantsColor(watched: boolean): boolean {
    const { NO_COLOR, TERM } = process.env;
    const config = this.#repo?.config;
    const when =
      this.color ??
      (NO_COLOR ? "never" : (config?.get("color.review") ?? config?.get("color.ui") ?? "auto"));
    if (/^(never|false|no|off|0)$/i.test(when)) return false;
    return when === "always" || (watched && TERM !== "dumb");
  }
}

function joinLines(lines: string[]): string {
  return lines.length > 0 ? `${lines.join("\n")}\n` : "";
}

/** Compact JSON and its line feed, with each item of a top-level list as a piece of its own. */
function* jsonPieces(value: unknown): Generator<string> {
  const isPlain = typeof value === "object" && value !== null && value.constructor === Object;
  const fields = isPlain ? Object.entries(value).filter(([, field]) => field !== undefined) : [];
  for (const [at, [name, field]] of fields.entries()) {
    yield `${at === 0 ? "{" : ","}${visibleJson(name)}:`;
    if (!Array.isArray(field) || field.length === 0) yield visibleJson(field);
    else {
      for (const [index, item] of field.entries())
        yield (index === 0 ? "[" : ",") + visibleJson(item ?? null);
      yield "]";
    }
  }
  yield fields.length > 0 ? "}\n" : `${visibleJson(value)}\n`;
}
