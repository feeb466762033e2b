import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { LIMITS } from "../../core/limits.ts";
import { cannotRun, gitFailed, type Place, records, runGit, startGit } from "./process.ts";

export interface GitObject {
  oid: string;
  type: string;
  size: number;
  /** Null if the object is larger than was asked for. */
  data: Buffer | null;
}

export interface Entry {
  /** Six octal digits. */
  mode: string;
  oid: string;
}

export const MODES = {
  file: "100644",
  executable: "100755",
  link: "120000",
  tree: "040000",
  submodule: "160000",
};

export interface Commit {
  tree: string;
  message: string;
}

/** Bytes that a group of reads may still hold in memory. */
export interface Budget {
  left: number;
}

interface Request {
  budget: Budget;
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

const COMMAND = ["cat-file", "--batch"];

/** Reads any number of objects through one git process, so packs are never loaded here. */
export class ObjectReader {
  readonly #place: Place;
  readonly #trees = new Map<string, Promise<Map<string, Entry> | null>>();
  #child: ChildProcessWithoutNullStreams | undefined;
  #requests: Request[] = [];
  #closed = false;
  #answered = 0;
  #unsent = "";
  #header = "";
  #body: { object: GitObject; received: number } | undefined;

  constructor(place: Place) {
    this.#place = place;
  }

  /** Null if the repository lacks the object. Reads made together travel together. */
  read(oid: string, budget: Budget = { left: LIMITS.inputBytes.most }): Promise<GitObject | null> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new Error("the repository was read after it was closed");
      if (this.#unsent === "") setImmediate(() => this.#send());
      this.#unsent += `${oid}\n`;
      this.#requests.push({ budget, resolve, reject });
    });
  }

  async blob(oid: string): Promise<Buffer | null> {
    const object = await this.read(oid);
    return object?.type === "blob" ? object.data : null;
  }

  async commit(oid: string): Promise<Commit | null> {
    const object = await this.read(oid);
    if (object?.type !== "commit" || !object.data) return null;
    const text = object.data.toString();
    return {
      tree: text.slice("tree ".length, text.indexOf("\n")),
      message: text.slice(text.indexOf("\n\n") + 2),
    };
  }

  /** The entries of a tree, or of a commit's tree, by name. */
  tree(oid: string): Promise<Map<string, Entry> | null> {
    let tree = this.#trees.get(oid);
    if (!tree) this.#trees.set(oid, (tree = this.#readTree(oid)));
    return tree;
  }

  /** The sizes of those objects that exist, without reading them. */
  async sizes(oids: readonly string[]): Promise<Map<string, number>> {
    if (oids.length === 0) return new Map();
    const args = ["cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer"];
    const lines = records(await runGit(this.#place, args, { input: `${oids.join("\n")}\n` }), "\n");
    const pairs = lines.map((line) => line.split(" ")).filter(([, size]) => size !== "missing");
    return new Map(pairs.map(([oid = "", size]) => [oid, Number(size)]));
  }

  close(): void {
    this.#closed = true;
    this.#child?.stdin.end(this.#unsent);
    this.#unsent = "";
  }

  async #readTree(oid: string): Promise<Map<string, Entry> | null> {
    const object = await this.read(oid);
    if (object?.type === "commit" && object.data) {
      return this.tree(object.data.toString("latin1", "tree ".length, "tree ".length + oid.length));
    }
    return object?.type === "tree" && object.data ? parseTree(object.data, oid.length / 2) : null;
  }

  #send(): void {
    if (this.#closed) return;
    this.#child ??= this.#start();
    this.#child.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = startGit(this.#place, COMMAND);
    let stderr = "";
    const fail = (error: Error) => {
      if (this.#child !== child) return;
      for (const request of this.#requests.splice(0).slice(this.#answered)) request.reject(error);
      [this.#child, this.#body, this.#answered, this.#header] = [undefined, undefined, 0, ""];
    };
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    child.on("error", (cause) => fail(cannotRun(this.#place, cause)));
    child.on("close", () => fail(gitFailed(COMMAND, stderr)));
    return child;
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      at = this.#body ? this.#receiveBody(this.#body, chunk, at) : this.#receiveHeader(chunk, at);
    }
  }

  #receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf("\n", at);
    this.#header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [oid = "", type = "", sizeText] = this.#header.split(" ");
    const budget = this.#requests[this.#answered]?.budget ?? { left: 0 };
    this.#header = "";
    if (sizeText === undefined) this.#answer(null);
    else {
      const size = Number(sizeText);
      budget.left -= size;
      const data = budget.left < 0 ? null : Buffer.allocUnsafe(size);
      this.#body = { object: { oid, type, size, data }, received: 0 };
    }
    return end + 1;
  }

  #receiveBody(body: { object: GitObject; received: number }, chunk: Buffer, at: number): number {
    const { size, data } = body.object;
    const withLineFeed = size + 1;
    const end = Math.min(chunk.length, at + withLineFeed - body.received);
    if (data && body.received < size) chunk.copy(data, body.received, at, end);
    body.received += end - at;
    if (body.received === withLineFeed) this.#answer(body.object);
    return end;
  }

  #answer(object: GitObject | null): void {
    this.#body = undefined;
    this.#requests[this.#answered++]?.resolve(object);
    if (this.#answered === this.#requests.length) [this.#requests, this.#answered] = [[], 0];
  }
}

function parseTree(data: Buffer, oidBytes: number): Map<string, Entry> | null {
  const entries = new Map<string, Entry>();
  for (let at = 0; at < data.length;) {
    const [space, end] = [data.indexOf(0x20, at), data.indexOf(0, at)];
    if (space < 0 || end < space || end + oidBytes >= data.length) return null;
    const mode = data.toString("latin1", at, space).padStart(6, "0");
    at = end + 1 + oidBytes;
    entries.set(data.toString("utf8", space + 1, end), {
      mode,
      oid: data.toString("hex", end + 1, at),
    });
  }
  return entries;
}
