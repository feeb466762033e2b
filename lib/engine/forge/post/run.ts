import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { ForgeDiff, ForgeComment } from "../../../core/forge/model.ts";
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
import type { Journal } from "./journal.ts";
import type { Composer } from "./render.ts";
import type { Sender } from "./send-once.ts";

interface Means {
  discussion: Discussion;
  sender: Sender;
  composer: Composer;
  receipts: PostReceipts;
}

interface Opening {
  local: LocalComment;
  route: Route;
}

/** One run of `post`. A step that fails holds up only those that depend on it. */
export class Posting {
  readonly #journal: Journal;
  readonly #means: Means;
  /** Each saying's remark, by its id. */
  readonly #forgeComments: Map<string, ForgeComment>;
  /** How each thread that this run opens will sit. */
  readonly #levels = new Map<string, Level | null>();

  constructor(means: Means, journal: Journal, forgeComments: Map<string, ForgeComment>) {
    this.#journal = journal;
    this.#means = means;
    this.#forgeComments = forgeComments;
  }

  /** @param onlyWords why the verdict cannot count, if that is known */
  async openThreads(
    notes: LocalComment[],
    diff: ForgeDiff,
    reviewBody: ReviewBody,
    onlyWords: string | null,
  ) {
    const all = notes.map((it) => ({
      local: it,
      route: this.#means.composer.route(it.note, diff),
    }));
    const onLines = new Set(all.filter(({ route }) => levelOf(route.spots[0]) === "line"));
    const together = await this.#submit([...onLines], reviewBody, onlyWords);
    for (const opening of all) if (!together || !onLines.has(opening)) await this.#open(opening);
    if (!together) await this.#submit([], reviewBody, onlyWords);
  }

  async reply(local: LocalComment): Promise<void> {
    const { sender, composer } = this.#means;
    const first = this.#forgeComments.get(local.note.id);
    const step = this.#add("reply", local);
    const body = sender.body(composer.reply(local, first), step.fallbackReasons);
    await this.#journal.take([step], async () => {
      if (!first) throw new ForgeError("refused", true, "its thread is not there yet");
      this.#arrived(step, local, await sender.reply(first, body));
    });
  }

  async edit({ local, forgeComment }: PostPlan["edits"][number]): Promise<void> {
    const { sender, composer } = this.#means;
    const step = this.#add("edit", local);
    const parts =
      local.id === local.note.id
        ? composer.note(local, levelOf(forgeComment.position?.original))
        : composer.reply(local, this.#forgeComments.get(local.note.id));
    const body = sender.body(parts, step.fallbackReasons);
    await this.#journal.take([step], async () => {
      await sender.change((discussion) => discussion.edit(forgeComment, body));
      this.#arrived(step, local, forgeComment);
    });
  }

  async decide(decisions: PostPlan["decisions"]): Promise<void> {
    const { discussion, sender, receipts } = this.#means;
    const { dryRun } = this.#journal;
    const threaded = decisions.filter(({ note: { id } }) =>
      dryRun && this.#levels.has(id)
        ? this.#levels.get(id) !== "general"
        : this.#forgeComments.get(id)?.position,
    );
    if (threaded.length === 0) return;
    const resolutions = await discussion.resolutions().catch(forgeFailure);
    for (const { note, id } of threaded) {
      const forgeComment = this.#forgeComments.get(note.id);
      const known =
        resolutions instanceof ForgeError ? undefined : resolutions.get(forgeComment?.id ?? "");
      if ((known || this.#levels.has(note.id)) && agrees(note, known)) {
        if (!dryRun) receipts.recordDecision(id);
        continue;
      }
      const step = this.#add(note.status === "open" ? "reopen" : "resolve", { id, note });
      await this.#journal.take([step], async () => {
        if (resolutions instanceof ForgeError) throw resolutions;
        if (!known) throw new ForgeError("missing", true, "its thread is not listed yet");
        await sender.change((it) => it.resolve(known.thread, note.status !== "open"));
        receipts.recordDecision(id);
        step.url = forgeComment?.url ?? null;
      });
    }
  }

  hold({ local, action, reason }: PostPlan["held"][number]): void {
    Object.assign(this.#add(action, local), { status: "skipped", message: reason });
  }

  /** False if the comments were refused together, and must each find their own way. */
  async #submit(
    openings: Opening[],
    reviewBody: ReviewBody,
    onlyWords: string | null,
  ): Promise<boolean> {
    const { sender, composer } = this.#means;
    if (openings.length === 0 && !reviewBody.verdict && reviewBody.summary === null) return true;
    const comments = openings.flatMap(
      ({
        local,
        route: {
          spots: [spot],
          reasons,
        },
      }) => (spot ? { spot, body: sender.body(composer.note(local, "line"), reasons) } : []),
    );
    const bodies = comments.map(({ body }) => body);
    const review = this.#add(reviewBody.verdict?.verdict ?? "review", null);
    const steps = openings.map((opening) => this.#addOpening(opening));
    const send = (reason: string | null) => {
      if (reason !== null) review.fallbackReasons.push(`the verdict is stated in words: ${reason}`);
      const body = sender.body(
        reviewBodyParts(reviewBody, bodies, reason !== null),
        review.fallbackReasons,
      );
      const verdict = reason === null ? (reviewBody.verdict?.verdict ?? null) : null;
      return () => sender.submit({ verdict, body, comments });
    };
    const first = send(onlyWords);
    const failure = await this.#journal.take([review, ...steps], async () => {
      const { url } = await first().catch((error: unknown) => {
        if (!isForgeFailure(error, "own-verdict")) throw error;
        return send(error.message)();
      });
      review.url = url;
    });
    if (failure?.kind === "refused" && openings.length > 0) {
      this.#journal.strike(1 + steps.length);
      return false;
    }
    if (review.status !== "done" || openings.length === 0) return true;
    const arrivals = await sender.arrivals(bodies).catch(forgeFailure);
    if (arrivals instanceof ForgeError) return true;
    openings.forEach(({ local }, at) => {
      const [step, forgeComment] = [steps[at], arrivals[at]];
      if (step && forgeComment) this.#arrived(step, local, forgeComment);
    });
    return true;
  }

  async #open(opening: Opening): Promise<void> {
    const { sender, composer } = this.#means;
    const { local, route } = opening;
    const step = this.#addOpening(opening);
    await this.#journal.take([step], async () => {
      const { forgeComment, spot } = await sender.deliver(route, (it) =>
        composer.note(local, levelOf(it)),
      );
      step.location = levelOf(spot);
      this.#arrived(step, local, forgeComment);
    });
  }

  #addOpening({ local, route }: Opening): PostStep {
    const location = levelOf(route.spots[0]);
    this.#levels.set(local.id, location);
    return Object.assign(this.#add("comment", local), {
      location,
      fallbackReasons: route.reasons,
    });
  }

  #add(action: PostStep["action"], about: Pick<LocalComment, "id" | "note"> | null): PostStep {
    const place = about && this.#means.composer.place(about.note);
    return this.#journal.plan(action, about && { note: about.note.id, id: about.id, place });
  }

  #arrived(step: PostStep, local: LocalComment, forgeComment: ForgeComment): void {
    step.url = forgeComment.url;
    this.#forgeComments.set(local.id, forgeComment);
    this.#means.receipts.recordComment(local.id, forgeComment.id, latestWording(local).version);
  }
}
