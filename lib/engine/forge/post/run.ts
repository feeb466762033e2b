import { placeOf } from "../../../core/anchor/anchor.ts";
import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { ForgeComment, Resolution } from "../../../core/forge/model.ts";
import { agrees, type PostPlan, wordsContradict } from "../../../core/forge/plan-post.ts";
import type { PostStep } from "../../../core/forge/results.ts";
import { type Level, levelOf, type Route } from "../../../core/forge/route.ts";
import type { Note, NoteEvent } from "../../../core/review/review.ts";
import type { BodyParts } from "../../../formats/forge/body.ts";
import { ForgeError, forgeFailure, isForgeFailure } from "../../../io/forge/forge.ts";
import type { PullRequestState } from "../pull-request-state.ts";
import type { ReviewReceipts } from "../receipts.ts";
import { NO_REVIEW_BODY, type ReviewBody, reviewBodyParts } from "../review-body.ts";
import {
  type PlacedNotes,
  placeInPullRequest,
  renderDecision,
  renderNote,
  renderReply,
  routeOf,
} from "./render.ts";
import type { Sender } from "./send-once.ts";

export interface PostSettings {
  state: PullRequestState;
  sender: Sender;
  receipts: ReviewReceipts;
  placed: PlacedNotes;
  /** The forge's comment for each of ours that is there already, by our id. */
  forgeComments: Map<string, ForgeComment>;
  /** Plans every step, and takes none. */
  dryRun: boolean;
  onProgress(done: number): void;
}

interface NewThread {
  local: LocalComment;
  route: Route;
}

/** A comment that went in a batch. The forge's answer does not name it. */
interface Batched {
  local: LocalComment;
  step: PostStep;
  body: string;
}

const NO_REPLIES = "the forge has no replies, so it is a new comment that links back";
const NO_RESOLVING = "the forge cannot resolve or reopen this thread, so it is said in words";

/** One run of `post`: its steps, and what became of each. A step that fails holds up only those that depend on it. */
export class PostRun {
  readonly steps: PostStep[] = [];
  readonly #failures = new Map<PostStep, ForgeError>();
  readonly #settings: PostSettings;
  readonly #sender: Sender;
  readonly #placed: PlacedNotes;
  readonly #forgeComments: Map<string, ForgeComment>;
  /** Where each thread that this run opens will sit. */
  readonly #levels = new Map<string, Level>();
  readonly #batched: Batched[] = [];

  constructor(settings: PostSettings) {
    this.#settings = settings;
    this.#sender = settings.sender;
    this.#placed = settings.placed;
    this.#forgeComments = settings.forgeComments;
  }

  /** Why the first step that failed did. */
  get cause(): ForgeError | undefined {
    return this.steps.map((step) => this.#failures.get(step)).find(Boolean);
  }

  async send(plan: PostPlan, reviewBody: ReviewBody) {
    await this.#openThreads(plan.notes, reviewBody);
    for (const reply of plan.replies) await this.#reply(reply);
    for (const edit of plan.edits) await this.#edit(edit);
    await this.#decide(plan.decisions);
    for (const { local, action, reason } of plan.held)
      Object.assign(this.#add(action, local), { status: "skipped", message: reason });
  }

  /** Notes on lines go in batches where the forge takes them, the last with the verdict. Others go one by one. */
  async #openThreads(notes: LocalComment[], reviewBody: ReviewBody) {
    const { batchSize } = this.#placed.abilities;
    const left = new Set(
      notes.map((local) => ({ local, route: routeOf(this.#placed, local.note) })),
    );
    const onLines = [...left].filter(
      ({ route }) => batchSize > 0 && levelOf(route.targets[0]) === "line",
    );
    let unsentBody = reviewBody;
    while (onLines.length > 0) {
      const batch = onLines.splice(0, batchSize);
      const isLast = onLines.length === 0;
      if (!(await this.#submit(batch, isLast ? reviewBody : null))) continue;
      for (const thread of batch) left.delete(thread);
      if (isLast) unsentBody = NO_REVIEW_BODY;
    }
    await this.#findBatched();
    for (const thread of left) await this.#open(thread);
    if (unsentBody.verdict || unsentBody.summary !== null) await this.#submit([], unsentBody);
  }

  /** Submits one forge review. False if its comments were refused together, and must be sent one by one. */
  async #submit(threads: NewThread[], reviewBody: ReviewBody | null): Promise<boolean> {
    const before = this.steps.length;
    const { verdict, onlyWords } = reviewBody ?? NO_REVIEW_BODY;
    const review = reviewBody && this.#add(verdict?.verdict ?? "review", null);
    const comments = threads.flatMap((thread) => {
      const { local, route } = thread;
      const [target] = route.targets;
      if (!target) return [];
      const body = this.#sender.body(renderNote(this.#placed, local, target), route.reasons);
      return { target, body, local, step: this.#addNewThread(thread) };
    });
    const batchFor = (whyOnlyWords: string | null) => {
      const reasons = review?.fallbackReasons ?? [];
      if (whyOnlyWords !== null) reasons.push(`the verdict is stated in words: ${whyOnlyWords}`);
      const bodies = comments.map(({ body }) => body);
      const parts = reviewBodyParts(
        { ...(reviewBody ?? NO_REVIEW_BODY), onlyWords: whyOnlyWords },
        bodies,
      );
      return {
        verdict: whyOnlyWords === null ? (verdict?.verdict ?? null) : null,
        body: this.#sender.body(parts, reasons),
        comments: comments.map(({ target, body }) => ({ target, body })),
      };
    };
    const batch = batchFor(onlyWords);
    const failure = await this.#take(this.steps.slice(before), async () => {
      const { id, url } = await this.#sender.submit(batch).catch((error: unknown) => {
        if (!batch.verdict || !isForgeFailure(error, "unsupported")) throw error;
        return this.#sender.submit(batchFor(error.message));
      });
      if (review) review.url = url;
      if (verdict) this.#settings.receipts.recordStatement(verdict.id, id);
      this.#batched.push(...comments);
    });
    if (failure?.kind !== "refused" || threads.length === 0) return true;
    this.steps.length = before;
    return false;
  }

  async #findBatched(): Promise<void> {
    if (this.#batched.length === 0) return;
    const arrivals = await this.#sender
      .arrivals(this.#batched.map(({ body }) => body))
      .catch(forgeFailure);
    if (arrivals instanceof ForgeError) return;
    this.#batched.forEach(({ step, local }, at) => {
      const forgeComment = arrivals[at];
      if (forgeComment) this.#arrived(step, local, forgeComment);
    });
  }

  async #open(thread: NewThread): Promise<void> {
    const { local, route } = thread;
    const step = this.#addNewThread(thread);
    await this.#take([step], async () => {
      const { forgeComment, target } = await this.#sender.deliver(route, (it) =>
        renderNote(this.#placed, local, it),
      );
      step.location = levelOf(target);
      this.#arrived(step, local, forgeComment);
    });
  }

  async #reply(local: LocalComment): Promise<void> {
    const step = this.#add("reply", local);
    if (this.#placed.abilities.replies === "nowhere") step.fallbackReasons.push(NO_REPLIES);
    await this.#take([step], async () => {
      const render = (first: ForgeComment) => renderReply(this.#placed, local, first);
      this.#arrived(step, local, await this.#answer(step, local.note, render));
    });
  }

  /** Writes in a note's thread. Where that takes no replies, it writes on the same line, or on the whole. */
  async #answer(
    step: PostStep,
    note: Note,
    render: (first: ForgeComment) => BodyParts,
  ): Promise<ForgeComment> {
    const first = this.#forgeComments.get(note.id);
    if (!first) throw new ForgeError("refused", true, "its thread is not there yet");
    const parts = render(first);
    if (first.takesReplies)
      return this.#sender.reply(first, this.#sender.body(parts, step.fallbackReasons));
    const targets = first.position ? routeOf(this.#placed, note).targets : [];
    return (await this.#sender.deliver({ targets, reasons: step.fallbackReasons }, () => parts))
      .forgeComment;
  }

  async #edit({ local, forgeComment }: PostPlan["edits"][number]): Promise<void> {
    const step = this.#add("edit", local);
    const parts =
      local.id === local.note.id
        ? renderNote(this.#placed, local, forgeComment.position?.original)
        : renderReply(this.#placed, local, this.#forgeComments.get(local.note.id));
    const body = this.#sender.body(parts, step.fallbackReasons);
    const failure = await this.#take([step], async () => {
      await this.#sender.change((discussion) => discussion.edit(forgeComment, body));
      this.#arrived(step, local, forgeComment);
    });
    if (failure?.kind !== "unsupported") return;
    step.status = "skipped";
    this.#failures.delete(step);
  }

  async #decide(decisions: PostPlan["decisions"]): Promise<void> {
    const { resolving, replies } = this.#placed.abilities;
    // Where only threads on code are resolved, a general comment has no state to keep.
    const hasState = (level: Level) => level !== "general" || replies === "anywhere" || !resolving;
    const due = decisions.filter(({ note: { id } }) => {
      const first = this.#forgeComments.get(id);
      const level = first
        ? levelOf(first.position?.original)
        : this.#settings.dryRun && this.#levels.get(id);
      return level && hasState(level);
    });
    if (due.length === 0) return;
    const resolutions = await this.#settings.state.discussion.resolutions().catch(forgeFailure);
    for (const { note, decision } of due) await this.#sendDecision(note, decision, resolutions);
  }

  /**
   * Resolves or reopens a thread, or else says so in it. A decision that is only said gets no receipt, as
   * the forge's state would then pass for a later one.
   */
  async #sendDecision(
    note: Note,
    decision: NoteEvent,
    resolutions: Map<string, Resolution> | ForgeError,
  ) {
    const { receipts, state, dryRun } = this.#settings;
    const { resolving } = this.#placed.abilities;
    const first = this.#forgeComments.get(note.id);
    const known = resolutions instanceof ForgeError ? undefined : resolutions.get(first?.id ?? "");
    const reason = this.steps.find(({ id, action }) => id === decision.id && action === "reply");
    const isStated = ({ id }: NoteEvent) =>
      state.forgeComments.some(({ marker }) => marker.decision === id);
    // A decision's reason is a reply whose heading says it.
    const isSaid = (it: NoteEvent) =>
      isStated(it) || this.#forgeComments.has(it.id) || (it === decision && reason !== undefined);

    const isAgreed = (known || this.#levels.has(note.id) || !resolving) && agrees(note, known);
    if (isAgreed && !wordsContradict(note, resolving ? isStated : isSaid)) {
      if (first && !dryRun) receipts.recordDecision(decision.id, first.id);
      return;
    }
    const isOnlyWords = isAgreed || !resolving;
    if (isStated(decision) || (isOnlyWords && isSaid(decision))) {
      reason?.fallbackReasons.push(NO_RESOLVING);
      return;
    }
    const step = this.#add(note.status === "open" ? "reopen" : "resolve", {
      id: decision.id,
      note,
    });
    if (isOnlyWords) step.fallbackReasons.push(NO_RESOLVING);
    await this.#take([step], async () => {
      step.url = first?.url ?? null;
      if (!isOnlyWords) {
        if (resolutions instanceof ForgeError) throw resolutions;
        if (!first || !known) throw new ForgeError("missing", true, "its thread is not listed yet");
        const failure = await this.#sender
          .change((it) => it.resolve(known.thread, note.status !== "open"))
          .catch(forgeFailure);
        if (!failure) return receipts.recordDecision(decision.id, first.id);
        if (failure.kind !== "unsupported") throw failure;
        step.fallbackReasons.push(NO_RESOLVING);
      }
      if (isSaid(decision)) return;
      const said = await this.#answer(step, note, (it) =>
        renderDecision(this.#placed, decision, it),
      );
      step.url = said.url;
      receipts.recordStatement(decision.id, said.id);
    });
  }

  #addNewThread({ local, route }: NewThread): PostStep {
    const location = levelOf(route.targets[0]);
    this.#levels.set(local.id, location);
    return Object.assign(this.#add("comment", local), { location, fallbackReasons: route.reasons });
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
    if (this.#settings.dryRun) return undefined;
    const failure = await work().then(() => undefined, forgeFailure);
    for (const step of steps) {
      step.status = failure ? "failed" : "done";
      step.message = failure?.message ?? null;
      if (failure) this.#failures.set(step, failure);
    }
    this.#settings.onProgress(this.steps.filter(({ note }) => note).length);
    return failure;
  }

  #arrived(step: PostStep, local: LocalComment, forgeComment: ForgeComment): void {
    step.url = forgeComment.url;
    this.#forgeComments.set(local.id, forgeComment);
    this.#settings.receipts.recordComment(local.id, forgeComment.id, latestWording(local).version);
  }
}
