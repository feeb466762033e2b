import { type Hover, MarkupKind } from "vscode-languageserver";
import { blameThreads } from "../../actions/blame.ts";
import type { ShownOnDisk } from "../../actions/show-on-disk.ts";
import { ReviewError } from "../../core/error.ts";
import { memoize } from "../../core/memoize.ts";
import type { PastThread } from "../../core/team/past.ts";
import { plural } from "../../core/text/wording.ts";
import { overlaps } from "../../engine/memory/blame.ts";
import { marksOn } from "./marks.ts";
import type { Feature } from "./session.ts";
import { MARKDOWN, PLAIN, threadText } from "./thread-text.ts";
import type { WorkTree } from "./work-tree.ts";

const MOST_PAST = 5;

/** The threads on a line: this review's, and then those of others. */
export const hover: Feature = (session) => {
  const { connection, settings, client } = session;
  if (!settings.hover) return;
  const isMarkdown = client.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown);
  const style = isMarkdown ? MARKDOWN : PLAIN;
  /** By path. A reading stands for as long as nothing changes, and so do these. */
  const pastOf = new WeakMap<ShownOnDisk, (path: string) => Promise<PastThread[]>>();

  connection.onHover(({ textDocument, position }) =>
    session.onFile(textDocument.uri, async (file, shown): Promise<Hover | null> => {
      const { tree, path } = file;
      const line = position.line + 1;
      const marks = marksOn(file, shown, { start: line, end: line });
      const pastIn = pastOf.get(shown) ?? memoize((it: string) => pastThreads(tree, it));
      pastOf.set(shown, pastIn);
      const past = (await pastIn(path)).filter(
        ({ review, anchor }) =>
          review !== shown.review?.id && overlaps(anchor?.current, line, line),
      );
      const more = past.length - MOST_PAST;
      const texts = [
        ...(settings.hover === "past" ? [] : marks).map((it) =>
          threadText(it.note, it.about, style),
        ),
        ...past.slice(0, MOST_PAST).map((note) => {
          const about = `From the ${note.outcome} review ${note.title ?? note.review}`;
          return threadText(note, about, style);
        }),
        ...(more > 0 ? [`\`git review blame\` has ${plural(more, "more thread")}.`] : []),
      ];
      if (texts.length === 0) return null;
      const kind = isMarkdown ? MarkupKind.Markdown : MarkupKind.PlainText;
      return { contents: { kind, value: texts.join("\n\n---\n\n") } };
    }),
  );
  return { hoverProvider: true };
};

async function pastThreads(tree: WorkTree, path: string): Promise<PastThread[]> {
  try {
    return (await tree.readAside((options) => blameThreads(path, { ...options, fromRoot: true })))
      .notes;
  } catch (failure) {
    // A file that git ignores, or that was never saved.
    if (failure instanceof ReviewError && failure.code === "location_not_found") return [];
    throw failure;
  }
}
