// Search over paths, code and threads. The browser's own finds only the rows that are drawn.
import { groupBy } from "../../../../core/collections.ts";
import { placeName } from "../../../../core/text/wording.ts";
import { searchPattern } from "../../../model/search.ts";
import type { CodeHit } from "../../protocol.ts";
import type { Spot } from "./address.ts";
import { goToSpot, pointAt } from "./navigate.ts";
import { tellFailure } from "./notices.ts";
import type { Part } from "./parts.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";

const PAUSE_MS = 150;

export interface Hit {
  kind: "file" | "code" | "thread";
  spot: Spot;
  label: string;
  text: string;
}

class Search {
  query = "";
  /** Null until the query has been answered. */
  hits: Hit[] | null = null;
  /** How many more lines have the text than are listed. */
  unlisted = 0;
  index = -1;
  #found = Promise.resolve();

  type(page: ReviewPage, query: string): void {
    Object.assign(this, { query, hits: null, unlisted: 0, index: -1 });
    if (query !== "") this.#found = this.#find(page, query).catch(tellFailure);
    redraw();
  }

  close(): void {
    Object.assign(this, { query: "", hits: null });
    redraw();
  }

  async step(page: ReviewPage, by: 1 | -1): Promise<void> {
    await this.#found;
    const count = this.hits?.length ?? 0;
    if (count > 0)
      await this.go(page, (Math.max(this.index, by > 0 ? -1 : 0) + by + count) % count);
  }

  async go(page: ReviewPage, index: number): Promise<void> {
    const hit = this.hits?.[(this.index = index)];
    if (!hit) return;
    page.drawer = false;
    pointAt(page, hit.spot);
    await goToSpot(page, hit.spot);
  }

  async #find(page: ReviewPage, query: string): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const pattern = searchPattern(query);
    if (query !== this.query || !pattern) return;
    const { hits, total } = await page.code.search(query);
    if (query !== this.query) return;
    const byPath = groupBy(hits, ({ path }) => path);
    this.hits = page.parts.flatMap((part) =>
      hitsIn(page, part, pattern, byPath.get(part.section.path) ?? []),
    );
    this.unlisted = total - hits.length;
    redraw();
  }
}

function hitsIn(
  page: ReviewPage,
  { section: { path, notes } }: Part,
  pattern: RegExp,
  code: CodeHit[],
): Hit[] {
  const lines = code.map(({ side, line, text }): Hit => {
    const spot = { path, side, start: line, end: line };
    return { kind: "code", spot, label: placeName({ ...spot, path: page.nameOf(path) }), text };
  });
  const threads = notes.flatMap((note): Hit[] => {
    const said = [note, ...note.replies, ...note.events].map(({ body }) => body);
    const text = [...said, note.suggestion]
      .flatMap((it) => it?.split("\n") ?? [])
      .find((it) => pattern.test(it));
    const place = note.anchor?.current;
    const label = place ? placeName({ ...place, path: page.nameOf(place.path) }) : "Thread";
    return text ? [{ kind: "thread", spot: { thread: note.id }, label, text }] : [];
  });
  const file: Hit[] = pattern.test(path)
    ? [{ kind: "file", spot: { path }, label: "File", text: path }]
    : [];
  return [...file, ...lines, ...threads];
}

export const search = new Search();
