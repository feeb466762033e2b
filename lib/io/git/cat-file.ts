import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { LIMITS } from "../../core/limits.ts";
import { cannotRun, gitFailed, type GitContext, startGit } from "./process.ts";

const COMMAND = ["cat-file", "--batch-command", "--buffer"];
/** How many answers git sends at a time, so that we work on some while it reads the next. */
const FLUSH_EVERY = 16;

export interface GitObject {
  type: string;
  size: number;
  /** Null if only its size was asked for, or it is larger than anything that we read. */
  data: Buffer | null;
}

export interface Question {
  want: "info" | "contents";
  oid: string;
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

/** One `git cat-file` that answers questions in the order asked, for as long as it is open. */
export class CatFile {
  readonly #context: GitContext;
  #child: ChildProcessWithoutNullStreams | undefined;
  #questions: Question[] = [];
  #answered = 0;
  #header = "";
  #body: { object: GitObject; received: number } | undefined;

  constructor(context: GitContext) {
    this.#context = context;
  }

  ask(questions: readonly Question[]): void {
    this.#questions = this.#questions.concat(questions);
    this.#child ??= this.#start();
    const lines = questions.map(
      ({ want, oid }, at) => `${want} ${oid}\n${(at + 1) % FLUSH_EVERY ? "" : "flush\n"}`,
    );
    this.#child.stdin.write(`${lines.join("")}flush\n`);
  }

  /** Ends the process once it has answered. If it is idle, the next question starts another. */
  close(): void {
    this.#child?.stdin.end();
    if (this.#questions.length === 0) this.#child = undefined;
  }

  get isIdle(): boolean {
    return this.#questions.length === 0;
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = startGit(this.#context, COMMAND);
    let stderr = "";
    const fail = (error: Error) => {
      if (this.#child !== child) return;
      for (const question of this.#questions.splice(0).slice(this.#answered))
        question.reject(error);
      [this.#child, this.#body, this.#answered, this.#header] = [undefined, undefined, 0, ""];
    };
    child.stdout.on("data", (chunk: Buffer) => {
      for (let at = 0; at < chunk.length;)
        at = this.#body ? this.#receiveBody(this.#body, chunk, at) : this.#receiveHeader(chunk, at);
    });
    child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    child.on("error", (cause) => fail(cannotRun(this.#context, cause)));
    child.on("close", () => fail(gitFailed(COMMAND, stderr)));
    return child;
  }

  #receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf(0x0a, at);
    this.#header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [, type = "", sizeText] = this.#header.split(" ");
    const size = Number(sizeText);
    this.#header = "";
    if (sizeText === undefined) this.#answer(null);
    else if (this.#questions[this.#answered]?.want === "info")
      this.#answer({ type, size, data: null });
    else
      this.#body = {
        object: {
          type,
          size,
          data: size > LIMITS.eventBytes.most ? null : Buffer.allocUnsafe(size),
        },
        received: 0,
      };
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
    this.#questions[this.#answered++]?.resolve(object);
    if (this.#answered === this.#questions.length) [this.#questions, this.#answered] = [[], 0];
  }
}
