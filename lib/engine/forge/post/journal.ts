import { type Place, placeOf } from "../../../core/anchor/anchor.ts";
import type { PostStep } from "../../../core/forge/results.ts";
import { type ForgeError, forgeFailure } from "../../../io/forge/forge.ts";

/** The steps of one post, and what became of each. A dry run plans them all, and takes none. */
export class Journal {
  readonly steps: PostStep[] = [];
  readonly dryRun: boolean;
  readonly #onProgress: (done: number) => void;
  readonly #failures = new Map<PostStep, ForgeError>();

  constructor(dryRun: boolean, onProgress: (done: number) => void) {
    this.dryRun = dryRun;
    this.#onProgress = onProgress;
  }

  /** Why the first step that failed did. */
  get cause(): ForgeError | undefined {
    return this.steps.map((step) => this.#failures.get(step)).find(Boolean);
  }

  plan(
    action: PostStep["action"],
    about: { note: string; id: string; place: Place | null } | null,
  ): PostStep {
    const step: PostStep = {
      action,
      status: "planned",
      note: about?.note ?? null,
      id: about?.id ?? null,
      place: about?.place ? placeOf(about.place) : null,
      location: null,
      fallbackReasons: [],
      url: null,
      message: null,
    };
    this.steps.push(step);
    return step;
  }

  /** Does the work that `steps` stand for, and gives its failure. */
  async take(steps: PostStep[], work: () => Promise<void>): Promise<ForgeError | undefined> {
    if (this.dryRun) return undefined;
    const failure = await work().then(() => undefined, forgeFailure);
    for (const step of steps) {
      step.status = failure ? "failed" : "done";
      step.message = failure?.message ?? null;
      if (failure) this.#failures.set(step, failure);
    }
    this.#onProgress(this.steps.filter(({ note }) => note).length);
    return failure;
  }

  /** Forgets the last `count` steps, as they will be taken another way. */
  strike(count: number): void {
    this.steps.length -= count;
  }
}
