import { Component } from "preact";
import { app } from "../state/app.ts";
import { setCursor } from "../state/navigate.ts";
import type { Item, Part } from "../state/parts.ts";
import { redraw } from "../state/redraw.ts";
import type { ReviewPage } from "../state/review-page.ts";
import type { Frame, Slice } from "../state/viewport.ts";
import { classes } from "./bits.tsx";
import { drawItem, selectionIn, sideOf } from "./rows.tsx";

/** Files are fetched this many screens ahead, once the scrolling has been there for a moment. */
const [SCREENS_AHEAD, FETCH_AFTER_MS] = [1.5, 30];

const Space = ({ height }: { height: number }) => <div style={{ height: `${height}px` }} />;

/** The scrolling page. It draws the rows that the viewport names, and tells it their heights. */
export class Scroller extends Component<{ page: ReviewPage }> {
  #element: HTMLElement | null = null;
  #frame: Frame = { above: 0, slices: [], below: 0 };
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #resizes = new ResizeObserver(() => this.forceUpdate());

  override componentDidMount(): void {
    for (const it of [this.#element, this.#element?.firstElementChild])
      if (it) this.#resizes.observe(it);
    this.componentDidUpdate();
    if (document.activeElement === document.body) this.#element?.focus();
  }

  override componentWillUnmount(): void {
    this.#resizes.disconnect();
    clearTimeout(this.#timer);
  }

  override componentDidUpdate(): void {
    const { page } = this.props;
    const { viewport } = page;
    const element = this.#element;
    if (!element) return;
    const rows = element.querySelectorAll<HTMLElement>(".row");
    const drawn = this.#frame.slices.flatMap(({ part, items }) =>
      items.map((item) => [part, item] as const),
    );
    const hasChanged = viewport.measure(
      drawn.map(([part, item], at): [Part, Item, number] => [
        part,
        item,
        rows[at]?.getBoundingClientRect().height ?? 0,
      ]),
    );
    if (Math.abs(element.scrollTop - viewport.top) >= 1) element.scrollTop = viewport.top;
    if (hasChanged) this.forceUpdate();

    const cursor = page.wantsFocus && element.querySelector<HTMLElement>(".cursor");
    if (cursor && !page.drafts.focused && document.activeElement?.id !== "search")
      cursor.focus({ preventScroll: true });
    page.wantsFocus = false;

    const current = viewport.visible()[0]?.part;
    if (current !== page.current) {
      page.current = current;
      redraw();
    }
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      for (const { hasCode, section } of [...viewport.near(0), ...viewport.near(SCREENS_AHEAD)])
        if (hasCode) void page.code.load(section.path);
    }, FETCH_AFTER_MS);
  }

  override render() {
    const { page } = this.props;
    const { viewport } = page;
    viewport.hold(
      this.#element?.scrollTop ?? viewport.top,
      this.#element?.clientHeight ?? innerHeight,
    );
    const { above, slices, below } = (this.#frame = viewport.frame(page.parts));
    const onScroll = () => {
      app.onScroll();
      this.forceUpdate();
    };
    return (
      <div
        class={classes("scroller", page.display.split && "split")}
        role="region"
        aria-label="The diff"
        tabIndex={0}
        ref={(element) => void (this.#element = element ?? this.#element)}
        onScroll={onScroll}
      >
        <div>
          <Space height={above} />
          {slices.map((slice) => this.#part(slice))}
          <Space key="below" height={below} />
        </div>
      </div>
    );
  }

  #part({ part, items, above, below }: Slice) {
    const { page } = this.props;
    const selection = selectionIn(page, part);
    const [heading, ...rows] = items.map((item) => {
      const isCursor = page.cursor?.part === part.key && page.cursor.item === item.key;
      const take = (event: Event) => {
        // A box leaves the cursor on its lines, and a press on a line's number has placed it already.
        if (item.kind === "draft") page.viewport.preferred = { part: part.key, item: item.key };
        else if (!isCursor && !event.defaultPrevented && !page.isDragging) {
          page.mark = null;
          setCursor(page, { part: part.key, item: item.key });
        }
      };
      return (
        <div
          key={item.key}
          class={classes(
            "row",
            `is-${item.kind}`,
            isCursor && `cursor in-${page.half}`,
            sideOf(item),
          )}
          tabIndex={-1}
          onFocusIn={take}
        >
          {drawItem(page, part, item, selection)}
        </div>
      );
    });
    return (
      <div key={part.key} class={`part ${part.section.kind}`}>
        <div class="card">
          {heading}
          <Space key="above" height={above} />
          {rows}
          <Space key="below" height={below} />
        </div>
      </div>
    );
  }
}
