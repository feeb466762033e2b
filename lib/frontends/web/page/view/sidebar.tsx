// The file tree, or in its place the matches of a search.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { searchPattern } from "../../../model/search.ts";
import { treeOf } from "../../../model/tree.ts";
import { hrefOf } from "../state/address.ts";
import { setCursor } from "../state/navigate.ts";
import { HEADING, type Part } from "../state/parts.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { search } from "../state/search.ts";
import { classes, Icon, LongList } from "./bits.tsx";
import { CodeText } from "./code-text.tsx";

const [ROW_HEIGHT, ROWS_BEYOND] = [28, 10];
const STATUS_ICONS = {
  added: "diff-added",
  deleted: "diff-removed",
  modified: "diff-modified",
  renamed: "diff-renamed",
  copied: "diff-added",
};

export function Sidebar({ page }: { page: ReviewPage }) {
  return (
    <nav class={classes("sidebar", page.drawer && "open")} aria-label="Files">
      {search.query === "" ? <Tree page={page} /> : <Matches page={page} />}
    </nav>
  );
}

/** Up and down go from entry to entry, so that the list is one stop for Tab. */
function onArrow(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const entries = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .entry")];
  entries[entries.indexOf(event.target as HTMLElement) + by]?.focus();
}

function Tree({ page }: { page: ReviewPage }) {
  const [filter, setFilter] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [top, setTop] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const entries = useMemo(() => {
    const pattern = searchPattern(filter);
    const parts = page.parts.filter(({ section }) => pattern?.test(section.path) ?? true);
    let hiddenBelow = Infinity;
    return treeOf(parts.map(({ section }) => section)).entries.flatMap((entry) => {
      const part = parts[entry.section];
      if (!part || entry.depth > hiddenBelow) return [];
      const key = entry.folder ? `${entry.depth} ${part.key}` : part.key;
      hiddenBelow = entry.folder && closed.has(key) && !pattern ? entry.depth : Infinity;
      return { ...entry, part, key };
    });
  }, [page.parts, filter, closed]);

  const current = entries.findIndex(({ key }) => key === page.current);
  useLayoutEffect(() => {
    const [element, at] = [list.current, current * ROW_HEIGHT];
    if (element && current >= 0)
      element.scrollTop = Math.min(
        at,
        Math.max(element.scrollTop, at + 2 * ROW_HEIGHT - element.clientHeight),
      );
  }, [current]);

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - ROWS_BEYOND);
  const end = first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * ROWS_BEYOND;
  const stop = current >= first && current < end ? current : first;
  const toggle = (key: string) =>
    setClosed(new Set(closed.has(key) ? [...closed].filter((it) => it !== key) : [...closed, key]));
  return (
    <div class="tree" onKeyDown={onArrow}>
      <input
        type="search"
        placeholder="Filter files"
        aria-label="Filter files"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <div class="entries" ref={list} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
        {entries.length === 0 && <p class="remark">No file matches.</p>}
        <div
          style={{
            height: `${entries.length * ROW_HEIGHT}px`,
            paddingTop: `${first * ROW_HEIGHT}px`,
          }}
        >
          {entries.slice(first, end).map(({ key, label, depth, folder, part }, at) => {
            const common = {
              class: "entry",
              style: { paddingLeft: `${8 + depth * 14}px` },
              tabIndex: first + at === stop ? 0 : -1,
            };
            const name = (
              <span class="grow clipped">
                {visibleLine(
                  depth === 0 && !folder ? page.nameOf(label) : label.replace(/\/$/, ""),
                )}
              </span>
            );
            if (folder) {
              return (
                <button
                  key={key}
                  {...common}
                  aria-expanded={!closed.has(key)}
                  onClick={() => toggle(key)}
                >
                  <Icon name={closed.has(key) ? "chevron-right" : "chevron-down"} />
                  {name}
                </button>
              );
            }
            const { path, notes, open, viewed } = part.section;
            return (
              <a
                key={key}
                {...common}
                href={hrefOf({ scope: page.scope, spot: path ? { path } : undefined })}
                title={visibleLine(page.nameOf(path))}
                aria-current={first + at === current}
                onClick={() => path || setCursor(page, { part: key, item: HEADING }, "start")}
              >
                <Icon name={iconOf(part)} />
                {name}
                {notes.length > 0 && (
                  <span
                    class={classes("count", open > 0 && "accent")}
                    role="img"
                    aria-label={`${plural(notes.length, "thread")}, ${open} open`}
                  >
                    {open || notes.length}
                  </span>
                )}
                {viewed && <span class="icon check good" role="img" aria-label="viewed" />}
              </a>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function iconOf({ section: { kind }, outline }: Part): string {
  return outline
    ? STATUS_ICONS[outline.status]
    : { overview: "comment-discussion", unplaced: "alert", file: "file" }[kind];
}

function Matches({ page }: { page: ReviewPage }) {
  const { hits, unlisted, index, query } = search;
  return (
    <div class="entries matches" onKeyDown={onArrow}>
      <p class="remark" role="status">
        {hits ? plural(hits.length, "match", "matches") : "Searching…"}
        {unlisted > 0 && `, and ${unlisted} more that are not listed`}
      </p>
      <LongList
        key={query}
        of={hits ?? []}
        row={({ kind, label, text }, at) => (
          <li>
            <button class="entry" aria-current={at === index} onClick={() => search.go(page, at)}>
              <span class="muted clipped">
                {kind === "thread" && <Icon name="comment" />} {visibleLine(label)}
              </span>
              <code class="clipped">
                <CodeText text={text.slice(0, 200)} query={query} />
              </code>
            </button>
          </li>
        )}
      />
    </div>
  );
}
