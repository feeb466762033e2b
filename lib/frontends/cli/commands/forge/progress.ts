import type { Console } from "../../console.ts";

/** Runs a post with a count on the terminal, which is wiped when it ends. */
export async function withProgress<Result>(
  { progress }: Console,
  post: (onProgress: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  let shown = "";
  try {
    return await post((done, total) => progress?.(`${(shown = `Posting: ${done} of ${total}`)}\r`));
  } finally {
    if (shown) progress?.(`${" ".repeat(shown.length)}\r`);
  }
}
