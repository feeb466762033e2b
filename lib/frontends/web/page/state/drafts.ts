import { Draft, EMPTY_DRAFT, type Target, targetKey } from "../../../../core/review/draft.ts";
import type { Failure } from "../../protocol.ts";
import { call } from "./connection.ts";
import { redraw } from "./redraw.ts";
import { recall, remember, rememberedKeys } from "./storage.ts";

const SAVE_AFTER_MS = 400;

/**
 * The open text boxes of one review. Each key that is typed goes to the browser's storage at once, and
 * stays there until the server has put it with the drafts that `ui` has too.
 */
export class Drafts {
  readonly #review: string;
  readonly #prefix: string;
  readonly #open = new Map<string, Draft>();
  /** Boxes that nothing was typed in. They are not saved, and close when another opens. */
  readonly #untouched = new Set<string>();
  /** What the server has yet to hear. Null removes a draft. */
  readonly #unsaved = new Map<string, Draft | null>();
  #saving = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Why a box's text was refused. */
  readonly failures = new Map<string, Failure>();
  readonly sending = new Set<string>();
  #focused: string | null = null;

  /** @param name tells this review of this clone from any other in the browser's storage */
  constructor(review: string, name: string) {
    this.#review = review;
    this.#prefix = `draft ${name} `;
  }

  async load(): Promise<void> {
    const saved = await call("drafts", { review: this.#review }, () => {}).catch(() => []);
    for (const draft of saved) this.#open.set(targetKey(draft.target), draft);
    for (const stored of rememberedKeys(this.#prefix))
      this.#change(stored.slice(this.#prefix.length), Draft.safeParse(recall(stored)).data ?? null);
    const focused = recall(`focus ${this.#prefix}`, "sessionStorage") as string;
    if (this.#open.has(focused)) this.#focused = focused;
  }

  /** Saves what could not be, and takes in what another tab or `ui` has done with the rest. */
  catchUp(): Promise<void> {
    for (const [key, { code }] of this.failures) if (code === "offline") this.failures.delete(key);
    return (this.#saving = this.save().then(async () => {
      const saved = await call("drafts", { review: this.#review }, () => {}).catch(() => null);
      const byKey = new Map(saved?.map((draft) => [targetKey(draft.target), draft]));
      for (const key of saved ? [...this.#open.keys(), ...byKey.keys()] : []) {
        if (this.#unsaved.has(key) || this.#untouched.has(key) || this.sending.has(key)) continue;
        const draft = byKey.get(key);
        if (draft) this.#open.set(key, draft);
        else this.#close(key);
      }
      redraw();
    }));
  }

  /** The key of the box that has the keyboard, even while it is scrolled out of the page, and over a reload. */
  get focused(): string | null {
    return this.#focused;
  }

  set focused(key: string | null) {
    remember(`focus ${this.#prefix}`, (this.#focused = key) ?? undefined, "sessionStorage");
  }

  get focusedDraft(): Draft | undefined {
    return this.#open.get(this.#focused ?? "");
  }

  get all(): Draft[] {
    return [...this.#open.values()];
  }

  /** Those with text of the reader's. */
  get typed(): Draft[] {
    return [...this.#open].flatMap(([key, draft]) => (this.#untouched.has(key) ? [] : draft));
  }

  get(target: Target): Draft | undefined {
    return this.#open.get(targetKey(target));
  }

  isUntouched(target: Target): boolean {
    return this.#untouched.has(targetKey(target));
  }

  /** Opens a box and gives it the keyboard. One that has text keeps it. */
  open(target: Target, start: Partial<Draft> = {}): void {
    this.closeUntouched();
    const key = (this.focused = targetKey(target));
    if (!this.#open.has(key)) {
      this.#open.set(key, { ...EMPTY_DRAFT, ...start, target });
      this.#untouched.add(key);
    }
    redraw();
  }

  closeUntouched(): void {
    for (const key of this.#untouched) if (!this.sending.has(key)) this.#change(key, null);
  }

  set(draft: Draft): void {
    const key = targetKey(draft.target);
    this.#change(key, draft.text === "" ? null : draft, draft);
  }

  remove(target: Target): void {
    this.#change(targetKey(target), null);
  }

  /** Drops the stored copy of a draft that was sent. Its box stays until its comment can take the place. */
  forget(target: Target): void {
    const draft = this.get(target);
    if (draft) this.#change(targetKey(target), null, draft);
  }

  /** Gives the server what it lacks. What fails stays for the next time. */
  save(): Promise<void> {
    return (this.#saving = this.#saving.then(async () => {
      for (const [key, draft] of this.#unsaved) {
        const kept = call("keepDraft", { review: this.#review, key, draft }, () => {});
        if ((await kept.catch(() => false)) === false) return;
        if (this.#unsaved.get(key) !== draft) continue;
        this.#unsaved.delete(key);
        remember(this.#prefix + key, undefined);
      }
    }));
  }

  /** @param shown what the box has, if it stays open with nothing to store */
  #change(key: string, stored: Draft | null, shown = stored): void {
    if (stored || !this.#untouched.has(key)) {
      this.#unsaved.set(key, stored);
      remember(this.#prefix + key, stored);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.save(), stored ? SAVE_AFTER_MS : 0);
    }
    if (shown && !stored) this.#untouched.add(key);
    else this.#untouched.delete(key);
    if (shown) this.#open.set(key, shown);
    else this.#close(key);
    redraw();
  }

  #close(key: string): void {
    this.#open.delete(key);
    this.failures.delete(key);
    if (this.focused === key) this.focused = null;
  }
}
