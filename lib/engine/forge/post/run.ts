import { placeOf } from "../../../core/anchor/anchor.ts";
import type { Link } from "../../../core/forge/links.ts";
import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { ForgeComment, ForgeDiff } from "../../../core/forge/model.ts";
import { agrees, type PostPlan } from "../../../core/forge/plan-post.ts";
import type { PostStep } from "../../../core/forge/results.ts";
import { type Level, levelOf, type Route } from "../../../core/forge/route.ts";
import {
  type Discussion,
  ForgeError,
  forgeFailure,
  isForgeFailure,
} from "../../../io/forge/forge.ts";
import type { PostReceipts } from "../../../io/local/post-receipts.ts";
import { type ReviewBody, reviewBodyParts } from "../review-body.ts";
import {
  type PlacedNotes,
  placeInPullRequest,
  renderNote,
  renderReply,
  routeOf,
} from "./render.ts";
import type { Sender } from "./send-once.ts";

export interface PostSettings {
  discussion: Discussion;
  sender: Sender;
  receipts: PostReceipts;
  placed: PlacedNotes;
  /** The comments that are on the pull request already. */
  links: ReadonlyMap<string, Link>;
  /** Plans every step, and takes none. */
  dryRun: boolean;
  onProgress(done: number): void;
}

interface NewThread {
  local: LocalComment;
  route: Route;
}

/** One run of `post`: its steps, and what became of each. A step that fails holds up only those that depend on it. */
export class PostRun {
  readonly steps: PostStep[] = [];
  readonly #failures = new Map<PostStep, ForgeError>();
  readonly #discussion: Discussion;
  readonly #sender: Sender;
  readonly #receipts: PostReceipts;
  readonly #placed: PlacedNotes;
  readonly #dryRun: boolean;
  readonly #onProgress: (done: number) => void;
  /** The forge's comment for each of ours, by our id. */
  readonly #forgeComments: Map<string, ForgeComment>;
  /** Where each thread that this run opens will sit. */
  readonly #levels = new Map<string, Level | null>();

  constructor(settings: PostSettings) {
    this.#discussion = settings.discussion;
    this.#sender = settings.sender;
    this.#receipts = settings.receipts;
    this.#placed = settings.placed;
    this.#dryRun = settings.dryRun;
    this.#onProgress = (done) => settings.onProgress(done);
    this.#forgeComments = new Map([...settings.links].map(([id, link]) => [id, link.forgeComment]));
  }

  /** Why the first step that failed did. */
  get cause(): ForgeError | undefined {
    return this.steps.map((step) => this.#failures.get(step)).find(Boolean);
  }

  /** @param onlyWords why the verdict cannot count on the forge, if that is known */
  async send(plan: PostPlan, diff: ForgeDiff, reviewBody: ReviewBody, onlyWords: string | null) {
    await this.#openThreads(plan.notes, diff, reviewBody, onlyWords);
    for (const reply of plan.replies) await this.#reply(reply);
    for (const edit of plan.edits) await this.#edit(edit);
    await this.#decide(plan.decisions);
    for (const { local, action, reason } of plan.held)
      Object.assign(this.#add(action, local), { status: "skipped", message: reason });
  }

  /** Notes on lines go together as one forge review if it takes them, and all others one by one. */
  async #openThreads(
    notes: LocalComment[],
    diff: ForgeDiff,
    reviewBody: ReviewBody,
    onlyWords: string | null,
  ) {
    const all = notes.map((it) => ({
      local: it,
      route: routeOf(this.#placed, it.note, diff),
    }));
    const onLines = new Set(all.filter(({ route }) => levelOf(route.spots[0]) === "line"));
    const together = await this.#submit([...onLines], reviewBody, onlyWords);
    for (const thread of all) if (!together || !onLines.has(thread)) await this.#open(thread);
    if (!together) await this.#submit([], reviewBody, onlyWords);
  }

  async #reply(local: LocalComment): Promise<void> {
    const first = this.#forgeComments.get(local.note.id);
    const step = this.#add("reply", local);
    const body = this.#sender.body(renderReply(this.#placed, local, first), step.fallbackReasons);
    await this.#take([step], async () => {
      if (!first) throw new ForgeError("refused", true, "its thread is not there yet");
      this.#arrived(step, local, await this.#sender.reply(first, body));
    });
  }

  async #edit({ local, forgeComment }: PostPlan["edits"][number]): Promise<void> {
    const step = this.#add("edit", local);
    const parts =
      local.id === local.note.id
        ? renderNote(this.#placed, local, levelOf(forgeComment.position?.original))
        : renderReply(this.#placed, local, this.#forgeComments.get(local.note.id));
    const body = this.#sender.body(parts, step.fallbackReasons);
    await this.#take([step], async () => {
      await this.#sender.change((discussion) => discussion.edit(forgeComment, body));
      this.#arrived(step, local, forgeComment);
    });
  }

  async #decide(decisions: PostPlan["decisions"]): Promise<void> {
    const threaded = decisions.filter(({ note: { id } }) =>
      this.#dryRun && this.#levels.has(id)
        ? this.#levels.get(id) !== "general"
        : this.#forgeComments.get(id)?.position,
    );
    if (threaded.length === 0) return;
    const resolutions = await this.#discussion.resolutions().catch(forgeFailure);
    for (const { note, id } of threaded) {
      const forgeComment = this.#forgeComments.get(note.id);
      const known =
        resolutions instanceof ForgeError ? undefined : resolutions.get(forgeComment?.id ?? "");
      if ((known || this.#levels.has(note.id)) && agrees(note, known)) {
        if (!this.#dryRun) this.#receipts.recordDecision(id);
        continue;
      }
      const step = this.#add(note.status === "open" ? "reopen" : "resolve", { id, note });
      await this.#take([step], async () => {
        if (resolutions instanceof ForgeError) throw resolutions;
        if (!known) throw new ForgeError("missing", true, "its thread is not listed yet");
        await this.#sender.change((it) => it.resolve(known.thread, note.status !== "open"));
        this.#receipts.recordDecision(id);
        step.url = forgeComment?.url ?? null;
      });
    }
  }

  /** Submits one forge review. False if its comments were refused together, and must be sent one by one. */
  async #submit(
    threads: NewThread[],
    reviewBody: ReviewBody,
    onlyWords: string | null,
  ): Promise<boolean> {
    if (threads.length === 0 && !reviewBody.verdict && reviewBody.summary === null) return true;
    const comments = threads.flatMap(
      ({
        local,
        route: {
          spots: [spot],
          reasons,
        },
      }) =>
        spot
          ? { spot, body: this.#sender.body(renderNote(this.#placed, local, "line"), reasons) }
          : [],
    );
    const bodies = comments.map(({ body }) => body);
    const review = this.#add(reviewBody.verdict?.verdict ?? "review", null);
    const steps = threads.map((thread) => this.#addNewThread(thread));
    const send = (reason: string | null) => {
      if (reason !== null) review.fallbackReasons.push(`the verdict is stated in words: ${reason}`);
      const body = this.#sender.body(
        reviewBodyParts(reviewBody, bodies, reason !== null),
        review.fallbackReasons,
      );
      const verdict = reason === null ? (reviewBody.verdict?.verdict ?? null) : null;
      return () => this.#sender.submit({ verdict, body, comments });
    };
    const first = send(onlyWords);
    const failure = await this.#take([review, ...steps], async () => {
      const { url } = await first().catch((error: unknown) => {
        if (!isForgeFailure(error, "own-verdict")) throw error;
        return send(error.message)();
      });
      review.url = url;
    });
    if (failure?.kind === "refused" && threads.length > 0) {
      this.steps.length -= 1 + steps.length;
      return false;
    }
    if (review.status !== "done" || threads.length === 0) return true;
    const arrivals = await this.#sender.arrivals(bodies).catch(forgeFailure);
    if (arrivals instanceof ForgeError) return true;
    threads.forEach(({ local }, at) => {
      const [step, forgeComment] = [steps[at], arrivals[at]];
      if (step && forgeComment) this.#arrived(step, local, forgeComment);
    });
    return true;
  }

  async #open(thread: NewThread): Promise<void> {
    const { local, route } = thread;
    const step = this.#addNewThread(thread);
    await this.#take([step], async () => {
      const { forgeComment, spot } = await this.#sender.deliver(route, (it) =>
        renderNote(this.#placed, local, levelOf(it)),
      );
      step.location = levelOf(spot);
      this.#arrived(step, local, forgeComment);
    });
  }

  #addNewThread({ local, route }: NewThread): PostStep {
    const location = levelOf(route.spots[0]);
    this.#levels.set(local.id, location);
    return Object.assign(this.#add("comment", local), {
      location,
      fallbackReasons: route.reasons,
    });
  }

  #add(action: PostStep["action"], about: Pick<LocalComment, "id" | "note"> | null): PostStep {
    const place = about && placeInPullRequest(this.#placed, about.note);
    const step: PostStep = {
      action,
      status: "planned",
      note: about?.note.id ?? null,
      id: about?.id ?? null,
      place: place && placeOf(place),
      location: null,
      fallbackReasons: [],
      url: null,
      message: null,
    };
    this.steps.push(step);
    return step;
  }

  /** Does the work that `steps` stand for, and gives its failure. */
  async #take(steps: PostStep[], work: () => Promise<void>): Promise<ForgeError | undefined> {
    if (this.#dryRun) return undefined;
    const failure = await work().then(() => undefined, forgeFailure);
    for (const step of steps) {
      step.status = failure ? "failed" : "done";
      step.message = failure?.message ?? null;
      if (failure) this.#failures.set(step, failure);
    }
    this.#onProgress(this.steps.filter(({ note }) => note).length);
    return failure;
  }

  #arrived(step: PostStep, local: LocalComment, forgeComment: ForgeComment): void {
    step.url = forgeComment.url;
    this.#forgeComments.set(local.id, forgeComment);
    this.#receipts.recordComment(local.id, forgeComment.id, latestWording(local).version);
  }
}
