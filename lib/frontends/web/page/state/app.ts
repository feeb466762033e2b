// Which page is open, by the address.
import { type Address, asksForFinished, hrefOf, parseAddress, sameScope } from "./address.ts";
import { call, follow, type Output, redeemTicket } from "./connection.ts";
import { Drafts } from "./drafts.ts";
import { goToSpot, loaded } from "./navigate.ts";
import { HEADING } from "./parts.ts";
import { describeFailure } from "./notices.ts";
import { redraw } from "./redraw.ts";
import { readOutline, ReviewPage } from "./review-page.ts";
import { search } from "./search.ts";
import type { Anchor } from "./viewport.ts";

const SAVE_PLACE_MS = 300;

class App {
  clone: Output<"clone"> | null = null;
  /** At most one of these three is set. */
  page: ReviewPage | null = null;
  inbox: Output<"inbox"> | null = null;
  failure: string | null = null;
  isLoading = true;
  dialog: "help" | "finish" | "drafts" | "request" | null = null;

  /** By review, so that they outlast a change of the diff that is shown. */
  readonly #drafts = new Map<string, Drafts>();
  #visits = 0;
  #placeTimer: ReturnType<typeof setTimeout> | undefined;

  async start(): Promise<void> {
    await redeemTicket();
    addEventListener("popstate", () => void this.#onAddress());
    addEventListener("click", (event) => this.#onLink(event));
    addEventListener("pagehide", () => this.#savePlace());
    addEventListener("focus", () => void this.page?.drafts.catchUp());
    void follow((change) => void this.#onChange(change === "ready"));
    await this.visit();
  }

  go(address: Address | string): Promise<void> {
    const href = typeof address === "string" ? address : hrefOf(address);
    this.#savePlace();
    const isSame = href === location.pathname + location.search;
    history[isSame ? "replaceState" : "pushState"](null, "", href);
    return this.visit();
  }

  show(dialog: App["dialog"]): void {
    this.dialog = dialog;
    if (this.page) this.page.drafts.focused = null;
    redraw();
  }

  /** Back, forward and a reload come back to the row that was at the top. */
  onScroll(): void {
    clearTimeout(this.#placeTimer);
    this.#placeTimer = setTimeout(() => this.#savePlace(), SAVE_PLACE_MS);
  }

  /** Opens what the address names. */
  async visit(): Promise<void> {
    const visit = ++this.#visits;
    const address = parseAddress(new URL(location.href));
    const anchor = history.state as Anchor | null;
    clearTimeout(this.#placeTimer);
    this.isLoading = true;
    redraw();
    const opened = await this.#open(address).catch((it: unknown) => ({
      failure: describeFailure(it),
    }));
    if (visit !== this.#visits) return;
    const before = this.page;
    Object.assign(this, { page: null, inbox: null, failure: null, isLoading: false }, opened);
    redraw();
    const { page } = this;
    if (page !== before) search.close();
    if (!page || !address) return;
    page.tab = address.tab ?? "changes";
    page.drawer = false;
    // After a reload, typing goes on where it was.
    if (page.drafts.focusedDraft?.target.type === "verdict") this.dialog = "finish";
    if (page.tab !== "changes") return;
    if (!anchor) return address.spot && goToSpot(page, address.spot);
    const part = page.part(anchor.part);
    // Only a file that was open has a row below its heading.
    if (part) await loaded(page, part, anchor.item !== HEADING);
    page.viewport.restore(anchor);
    redraw();
  }

  async #open(address: Address | null) {
    const clone = (this.clone ??= await call("clone", {}));
    if (!address)
      return {
        inbox: await call("inbox", { onlyCurrent: !asksForFinished(new URL(location.href)) }),
      };
    const { scope } = address;
    if (this.page && sameScope(this.page.scope, scope)) return { page: this.page };
    const read = await readOutline(scope);
    const name = `${clone.id} ${read.outline.id}`;
    let drafts = this.#drafts.get(name);
    if (!drafts) {
      this.#drafts.set(name, (drafts = new Drafts(scope.review, name)));
      await drafts.load();
    }
    return { page: new ReviewPage(scope, read, drafts, this.page) };
  }

  async #onAddress(): Promise<void> {
    // A new ticket may be that of another repository's server.
    if (await redeemTicket()) location.reload();
    else await this.visit();
  }

  async #onChange(mayHaveMissedSome: boolean): Promise<void> {
    if (mayHaveMissedSome) {
      this.page?.code.retry();
      for (const drafts of this.#drafts.values()) void drafts.catchUp();
    }
    if (this.page) await this.page.refresh();
    else if (!this.isLoading) await this.visit();
    else setTimeout(() => void this.#onChange(false), SAVE_PLACE_MS);
  }

  /** Follows the page's own links without loading it again. */
  #onLink(event: MouseEvent): void {
    const href = (event.target as Element).closest("a:not([target])")?.getAttribute("href");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!href?.startsWith("/") || !isPlain || event.defaultPrevented) return;
    event.preventDefault();
    this.dialog = null;
    void this.go(href);
  }

  #savePlace(): void {
    const anchor = this.page?.tab === "changes" && !this.isLoading && this.page.viewport.anchor;
    if (anchor) history.replaceState(anchor, "");
  }
}

export const app = new App();
