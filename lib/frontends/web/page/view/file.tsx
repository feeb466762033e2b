// A file's heading, and what stands in for its lines.
import { useState } from "preact/hooks";
import { MESSAGE_PATH } from "../../../../core/series/commit.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { hrefOf } from "../state/address.ts";
import { commentOnFile } from "../state/compose.ts";
import { expand, toggleFile } from "../state/navigate.ts";
import type { ItemOf, Part } from "../state/parts.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { toggleViewed } from "../state/writes.ts";
import { Icon, IconButton, Pill } from "./bits.tsx";

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="counts">
      {added > 0 && <span class="good">+{added.toLocaleString("en")}</span>}
      {removed > 0 && <span class="bad">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}

export function FileHeading({ page, part }: { page: ReviewPage; part: Part }) {
  const { section, outline } = part;
  const { path, folded, notes, open, viewed } = section;
  const from = outline?.oldPath && outline.oldPath !== path ? `${outline.oldPath} → ` : "";
  const name =
    page.shown.commit && path === MESSAGE_PATH ? "Commit message" : visibleLine(from + path);
  return (
    <div class="file-heading">
      <IconButton
        icon={folded ? "chevron-right" : "chevron-down"}
        label={`${folded ? "Show" : "Fold"} ${name}`}
        expanded={!folded}
        onClick={() => toggleFile(page, part)}
      />
      <h2 class="path" title={name}>
        <a href={hrefOf({ scope: page.scope, spot: { path } })}>
          <bdi>{name}</bdi>
        </a>
      </h2>
      <span class="facts">
        {outline && <Counts {...outline.counts} />}
        {(outline?.facts ?? ["not changed"]).map((fact) => (
          <Pill>{fact}</Pill>
        ))}
        {page.shown.lapsed.has(path) && !viewed && (
          <Pill tone="caution">changed since you viewed it</Pill>
        )}
      </span>
      <span class="grow" />
      {notes.length > 0 && (
        <span class="muted together" title={`${plural(notes.length, "thread")}, ${open} open`}>
          <Icon name="comment-discussion" /> {notes.length}
          <span class="wide-only">{notes.length === 1 ? "thread" : "threads"}</span>
        </span>
      )}
      {part.hasCode && outline?.status === "modified" && !outline.binary && (
        <span class="wide-only">
          <IconButton
            icon="unfold"
            label="Show the whole file"
            onClick={() => expand(page, path, 1, Infinity)}
          />
        </span>
      )}
      <IconButton
        icon="comment"
        label="Comment on this file"
        onClick={() => commentOnFile(page, part)}
      />
      {outline && !page.scope.until && (
        <label class="viewed">
          <input type="checkbox" checked={viewed} onChange={() => toggleViewed(page, part)} />{" "}
          Viewed
        </label>
      )}
    </div>
  );
}

export function Images({ item: { images }, path }: { item: ItemOf<"images">; path: string }) {
  return (
    <div class="images">
      {images.old && <Picture title="Before" source={images.old} path={path} />}
      {images.new && <Picture title="After" source={images.new} path={path} />}
    </div>
  );
}

function Picture({ title, source, path }: { title: string; source: string; path: string }) {
  const [size, setSize] = useState("");
  return (
    <figure>
      <figcaption>
        <b class={title === "Before" ? "bad" : "good"}>{title}</b> <span class="muted">{size}</span>
      </figcaption>
      <img
        src={source}
        alt={`${title}: ${visibleLine(path)}`}
        onLoad={({ currentTarget: it }) => setSize(`${it.naturalWidth} × ${it.naturalHeight}`)}
        onError={() => setSize("not a valid image")}
      />
    </figure>
  );
}
