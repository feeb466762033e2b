import { gitText, records } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The latest `most` commits from `base` to `head`, oldest first, each with its whole message. */
export async function commitMessages(
  repo: Repository,
  base: string | null,
  head: string,
  most: number,
): Promise<{ id: string; message: string }[]> {
  const format = ["-z", "--format=%H%n%B", "--encoding=UTF-8", "--no-show-signature", "--no-notes"];
  const range = [
    `--max-count=${most}`,
    "--topo-order",
    "--reverse",
    head,
    ...(base ? [`^${base}`] : []),
  ];
  return records(await gitText(repo, ["log", ...format, ...range, "--"])).map((record) => {
    const [id = "", ...lines] = record.split("\n");
    return { id, message: lines.join("\n").trim() };
  });
}
