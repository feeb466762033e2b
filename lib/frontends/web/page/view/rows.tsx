// What each row of the scrolling page is drawn as.
import type { Side } from "../../../../core/changeset/changeset.ts";
import type { Target } from "../../../../core/review/draft.ts";
import { rowKey } from "../../../model/long-lines.ts";
import { linesOf, startPlacing } from "../state/compose.ts";
import type { Item, ItemOf, Part } from "../state/parts.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { search } from "../state/search.ts";
import { Banner, Icon, Message } from "./bits.tsx";
import { CodeRow, Gap } from "./code-row.tsx";
import { Composer } from "./composer.tsx";
import { Elsewhere, FileHeading, Images } from "./file.tsx";
import { Quote } from "./markdown.tsx";
import { Overview } from "./overview.tsx";
import { Thread } from "./thread.tsx";

/** For each row of a part, the half that is selected or has a box open on it. */
export function selectionIn(page: ReviewPage, part: Part): (item: ItemOf<"code">) => Side | null {
  const { cursor, mark, half } = page;
  const items = part.items();
  const ends =
    cursor?.part === part.key && mark
      ? [cursor.item, mark].map((key) => items.findIndex((it) => it.key === key))
      : [];
  const marked = new Set(
    ends.includes(-1) ? [] : items.slice(Math.min(...ends), Math.max(...ends) + 1),
  );
  const linked = cursor === page.linked && cursor?.part === part.key ? cursor.item : null;
  const places = items.flatMap((it) =>
    it.kind === "draft" && !it.adrift && it.target.type === "note" ? (it.target.place ?? []) : [],
  );
  return (item) => {
    if (marked.has(item) || item.key === linked) return half;
    const covers = ({ side, start, end }: (typeof places)[number]) => {
      const line = item[side]?.[side];
      return line && start && end && start <= line && line <= end;
    };
    return places.find(covers)?.side ?? null;
  };
}

export function drawItem(
  page: ReviewPage,
  part: Part,
  item: Item,
  selection: ReturnType<typeof selectionIn>,
) {
  const { path, kind } = part.section;
  switch (item.kind) {
    case "heading":
      if (kind === "overview") return <Overview page={page} part={part} />;
      if (kind === "file") return <FileHeading page={page} part={part} />;
      return (
        <div class="file-heading">
          <Icon name="alert" tone="caution" />
          <h2>Unplaced threads</h2>
          <span class="muted clipped">Their code is gone, or is in several places.</span>
        </div>
      );
    case "code":
      return (
        <CodeRow
          page={page}
          partKey={part.key}
          path={path}
          item={item}
          syntax={part.code?.syntax}
          split={page.display.split}
          selected={selection(item)}
          query={search.query}
          turns={page.turns.get(rowKey(path, item)) ?? 0}
        />
      );
    case "gap":
      return <Gap page={page} part={part} item={item} />;
    case "thread":
      return <Thread page={page} note={item.note} alone={item.alone} />;
    case "draft":
      return (
        <div class="thread">
          <Composer
            page={page}
            target={item.target}
            lines={item.adrift ? null : linesOf(part, item.target)}
          >
            {item.adrift && <Adrift page={page} target={item.target} />}
          </Composer>
        </div>
      );
    case "elsewhere":
      return <Elsewhere page={page} path={path} />;
    case "images":
      return <Images item={item} path={path} />;
    case "text":
      return <p class="remark">{item.text}</p>;
    case "loading":
      if (!item.failure)
        return (
          <p class="remark" style={{ height: `${Math.max(item.guess, 52)}px` }}>
            Loading…
          </p>
        );
      return (
        <Banner tone="bad">
          <Message text={item.failure} />
          <button onClick={() => page.reload().then(() => page.code.retry())}>Try again</button>
        </Banner>
      );
  }
}

/** Above a draft whose lines are not those that are shown. */
function Adrift({ page, target }: { page: ReviewPage; target: Target }) {
  const quote = page.drafts.get(target)?.quote;
  return (
    <>
      <Banner tone="caution">
        <span class="grow">
          What this draft was written on has changed, or is not in this diff.
        </span>
        {target.type === "note" && (
          <button onClick={() => startPlacing(page, { draft: target })}>Place on lines…</button>
        )}
      </Banner>
      {quote && target.type === "note" && (
        <figure class="quote">
          <figcaption>Written on</figcaption>
          <Quote lines={quote} kind="context" start={target.place?.start ?? null} />
        </figure>
      )}
    </>
  );
}

/** Side by side, a thread or a box stands under its own half. */
export function sideOf(item: Item): Side | false {
  const place =
    item.kind === "thread"
      ? !item.alone && item.note.anchor?.current
      : item.kind === "draft" && !item.adrift && item.target.type === "note" && item.target.place;
  return place && place.start ? place.side : false;
}
