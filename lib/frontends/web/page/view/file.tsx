// A file's heading, and what stands in for its lines.
import { useState } from "preact/hooks";

import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { isLockFile } from "../../../model/sections.ts";
import { hrefOf } from "../state/address.ts";
import { commentOnFile } from "../state/compose.ts";
import { expand, toggleFile } from "../state/navigate.ts";
import type { ItemOf, Part } from "../state/parts.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { toggleViewed } from "../state/writes.ts";
import { Banner, Icon, IconButton, Pill } from "./bits.tsx";
import { gist } from "./markdown.tsx";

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
  const name = visibleLine(from + page.nameOf(path));
  const elsewhere = page.elsewhere.filter((it) => it.path === path).length;
  const hasLapsed = page.shown.lapsed.has(path) && !viewed;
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
      <span class="facts wide-only">
        {outline && <Counts {...outline.counts} />}
        {(outline?.facts ?? (page.shown.missing ? [] : ["not changed"])).map((fact) => (
          <Pill>{fact}</Pill>
        ))}
        {isLockFile(path) && <Pill>lock file</Pill>}
        {outline?.onlySpace && <Pill tone="caution">only white space</Pill>}
        {hasLapsed && <Pill tone="caution">changed since you viewed it</Pill>}
      </span>
      {hasLapsed && (
        <span
          class="icon history caution narrow-only"
          role="img"
          aria-label="changed since you viewed it"
        />
      )}
      <span class="grow" />
      {folded && elsewhere > 0 && (
        <Pill tone="accent">{plural(elsewhere, "thread")} elsewhere</Pill>
      )}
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

const MOST_NAMED = 5;

/** A commit shows only the threads that were written on it, so the file's others are named. */
export function Elsewhere({ page, path }: { page: ReviewPage; path: string }) {
  const threads = page.elsewhere.filter((it) => it.path === path);
  const scope = { review: page.scope.review };
  return (
    <Banner tone="accent">
      <span>
        This file has {plural(threads.length, "more thread")} in{" "}
        <a href={hrefOf({ scope, spot: { path } })}>the whole change</a>:
        {threads.slice(0, MOST_NAMED).map(({ id, body }) => (
          <a class="clipped small line-link" href={hrefOf({ scope, spot: { thread: id } })}>
            {gist(body)}
          </a>
        ))}
      </span>
    </Banner>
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
