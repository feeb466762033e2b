import { EventEmitter, workspace } from "vscode";
import type { Changed } from "../lsp/client/methods.ts";
import type { Outline, Threads } from "../lsp/client/protocol.ts";
import { messageOf } from "./messages.ts";
import type { Server } from "./server.ts";

/** One work tree's review, as the server last told it. */
export interface Review extends Threads {
  root: string;
  outline: Outline | null;
  /** Why it could not be read last time. Its threads are then those of the time before. */
  failure: string | null;
}

/** What is yet to be read of a work tree. */
interface Wanted {
  outline: boolean;
  threads: boolean;
}

/** The reviews of all work trees, kept in step with the server. */
export class Reviews {
  readonly #changes = new EventEmitter<void>();
  readonly onDidChange = this.#changes.event;
  readonly #server: Server;
  /** By root. */
  readonly #reviews = new Map<string, Review>();
  readonly #reading = new Map<string, { wanted: Wanted; done: Promise<void> }>();
  readonly #open = new Set<string>();
  #keystrokes = 0;

  constructor(server: Server) {
    this.#server = server;
    server.onDidChange((changed) => this.#hear(changed));
    server.onWillStart(() => {
      this.#open.clear();
      for (const { root } of this.all) void this.#dropUnlessOpen(root);
    });
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.uri.scheme === "file" && contentChanges.length > 0) this.#keystrokes++;
    });
  }

  get all(): Review[] {
    return [...this.#reviews.values()].sort((a, b) => a.root.localeCompare(b.root));
  }

  get(root: string): Review | undefined {
    return this.#reviews.get(root);
  }

  /** Reads a review again. Calls that come during a reading share the next one. */
  refresh(root: string, outline = true): Promise<void> {
    const running = this.#reading.get(root);
    const wanted = running?.wanted ?? { outline, threads: true };
    Object.assign(wanted, { outline: wanted.outline || outline, threads: true });
    if (running) return running.done;
    const done = this.#readWhileWanted(root, wanted);
    this.#reading.set(root, { wanted, done });
    return done;
  }

  #hear({ root, change }: Changed): void {
    if (change === "closed") {
      this.#open.delete(root);
      if (this.#reviews.delete(root)) this.#changes.fire();
    } else {
      this.#open.add(root);
      void this.refresh(root, change !== "text");
    }
  }

  /** A review outlasts a restart of the server, and with it what is being typed in its threads. */
  async #dropUnlessOpen(root: string): Promise<void> {
    const folders = workspace.workspaceFolders ?? [];
    const asked = folders.map(({ uri }) =>
      this.#server.request("locate", { uri: `${uri.toString()}/-` }),
    );
    await Promise.allSettled(asked);
    if (!this.#open.has(root) && this.#reviews.delete(root)) this.#changes.fire();
  }

  async #readWhileWanted(root: string, wanted: Wanted): Promise<void> {
    do {
      const [needsOutline, keystrokes] = [wanted.outline, this.#keystrokes];
      Object.assign(wanted, { outline: false, threads: false });
      const review = await this.#read(root, needsOutline);
      // The editor moves threads along as one types, and lines from before a keystroke would put them back.
      const isLate = keystrokes !== this.#keystrokes;
      if (isLate) Object.assign(wanted, { outline: wanted.outline || needsOutline, threads: true });
      else if (this.#open.has(root)) {
        this.#reviews.set(root, review);
        this.#changes.fire();
      }
    } while (wanted.threads && this.#open.has(root));
    this.#reading.delete(root);
  }

  async #read(root: string, needsOutline: boolean): Promise<Review> {
    const last = this.#reviews.get(root) ?? { root, outline: null, review: null, threads: [] };
    try {
      const [threads, outline] = await Promise.all([
        this.#server.request("threads", { root }),
        needsOutline || !last.outline ? this.#server.request("outline", { root }) : last.outline,
      ]);
      return { root, ...threads, outline, failure: null };
    } catch (failure) {
      return { ...last, outline: null, failure: messageOf(failure) };
    }
  }
}
