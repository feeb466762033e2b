import { decodeInput, type Input } from "./input.ts";

/** The other screen, no wrapping, the mouse with dragging, and marked pastes. */
const ENTER = "\x1b[?1049h\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1006h\x1b[?2004h";
const LEAVE = "\x1b[0m\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?7h\x1b[?25h\x1b[?1049l";
/** How long the rest of a key's sequence may take before its start counts as Escape. */
const ESCAPE_MS = 40;

export interface Size {
  columns: number;
  rows: number;
}

export interface Frame {
  /** One for each row of the screen. */
  lines: string[];
  /** Where text is being typed. */
  caret: { x: number; y: number } | null;
}

export interface TerminalListener {
  input(inputs: Input[]): void;
  /** The size may have changed, and the screen must be drawn again. */
  redraw(): void;
  /** The terminal has gone. */
  hangUp(): void;
}

/** The terminal while we have it. However the process ends, it is given back as it was. */
export class Terminal {
  readonly #listener: TerminalListener;
  readonly #unlisten: (() => void)[] = [];
  #entered = false;
  #shown: string[] = [];
  #unread = "";
  #escapeTimer: NodeJS.Timeout | undefined;

  constructor(listener: TerminalListener) {
    this.#listener = listener;
  }

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  open(): void {
    const { stdin, stdout } = process;
    stdin.setEncoding("utf8");
    this.#on(stdin, "data", (text: string) => this.#read(text, false));
    this.#on(stdin, "end", () => this.#listener.hangUp());
    this.#on(stdout, "resize", () => this.repaint());
    this.#on(process, "exit", () => this.#leave());
    // Stays on, as a terminal that has gone also refuses to be restored.
    stdin.on("error", () => this.#listener.hangUp());
    this.#enter();
  }

  close(): void {
    clearTimeout(this.#escapeTimer);
    for (const unlisten of this.#unlisten.splice(0)) unlisten();
    this.#leave();
  }

  /** Writes only the lines that differ from the last frame's. */
  show({ lines, caret }: Frame): void {
    const changed = lines.map((line, y) =>
      line === this.#shown[y] ? "" : `\x1b[${y + 1};1H\x1b[0m\x1b[2K${line}`,
    );
    this.#shown = lines;
    const cursor = caret ? `\x1b[${caret.y + 1};${caret.x + 1}H\x1b[?25h` : "";
    this.send(`\x1b[?2026h\x1b[?25l${changed.join("")}${cursor}\x1b[?2026l`);
  }

  send(sequence: string): void {
    if (this.#entered) process.stdout.write(sequence);
  }

  /** Lets another program use the terminal. */
  async lend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.#leave();
    try {
      return await use();
    } finally {
      this.#enter();
      this.repaint();
    }
  }

  /** Stops the whole job, as the shell waits for git and not for us, and returns on `fg`. */
  readonly suspend = (): void => {
    this.#leave();
    process.kill(0, "SIGTSTP");
    this.#enter();
    this.repaint();
  };

  #enter(): void {
    this.#entered = true;
    process.on("SIGTSTP", this.suspend);
    process.stdin.setRawMode(true).resume();
    this.send(ENTER);
  }

  #leave(): void {
    if (!this.#entered) return;
    this.send(LEAVE);
    this.#entered = false;
    process.off("SIGTSTP", this.suspend);
    process.stdin.setRawMode(false).pause();
  }

  repaint(): void {
    this.#shown = [];
    this.#listener.redraw();
  }

  #read(text: string, final: boolean): void {
    clearTimeout(this.#escapeTimer);
    const { inputs, rest } = decodeInput(this.#unread + text, final);
    this.#unread = rest;
    if (rest !== "" && !final)
      this.#escapeTimer = setTimeout(() => this.#read("", true), ESCAPE_MS);
    if (inputs.length > 0) this.#listener.input(inputs);
  }

  #on(emitter: NodeJS.EventEmitter, event: string, listener: (text: string) => void): void {
    emitter.on(event, listener);
    this.#unlisten.push(() => emitter.off(event, listener));
  }
}
