import type { Review } from "./reviews.ts";

/** The text about a whole review, and the line that stands for each thread that is on no file. */
export function overviewOf({ outline, failure, threads }: Review) {
  const { title = "Review", summary, cautions = [], verdicts = [] } = outline ?? {};
  const paragraphs = [
    [title],
    summary?.split("\n") ?? [],
    failure ? [`The review cannot be read: ${failure}`] : cautions,
    verdicts,
    ["For a note on the whole review, click the plus in the gutter."],
  ];
  const lines = paragraphs.flatMap((it) => (it.length > 0 ? [...it, ""] : []));
  const lineOf = new Map<string, number>();
  for (const { id, document, heading } of threads)
    if (document.kind === "overview") lineOf.set(id, lines.push(heading, "") - 1);
  return { text: lines.join("\n"), lineOf };
}
