import { latestWording, type Saying } from "../../../core/forge/local-comments.ts";
import type { ForgeDiff, Remark } from "../../../core/forge/model.ts";
import { agrees, type Outbox } from "../../../core/forge/plan-post.ts";
import type { PostStep } from "../../../core/forge/results.ts";
import { type Level, levelOf, type Route } from "../../../core/forge/route.ts";
import { type Discussion, ForgeError, forgeFailure, isTrouble } from "../../../io/forge/forge.ts";
import type { Ledger } from "../../../io/local/post-receipts.ts";
import { type Cover, coverParts } from "../review-body.ts";
import type { Journal } from "./journal.ts";
import type { Composer } from "./render.ts";
import type { Courier } from "./send-once.ts";

interface Means {
  discussion: Discussion;
  courier: Courier;
  composer: Composer;
  ledger: Ledger;
}

interface Opening {
  saying: Saying;
  route: Route;
}

/** One run of `post`. A step that fails holds up only those that depend on it. */
export class Posting {
  readonly #journal: Journal;
  readonly #means: Means;
  /** Each saying's remark, by its id. */
  readonly #remarks: Map<string, Remark>;
  /** How each thread that this run opens will sit. */
  readonly #levels = new Map<string, Level | null>();

  constructor(means: Means, journal: Journal, remarks: Map<string, Remark>) {
    this.#journal = journal;
    this.#means = means;
    this.#remarks = remarks;
  }

  /** @param onlyWords why the verdict cannot count, if that is known */
  async openThreads(notes: Saying[], diff: ForgeDiff, cover: Cover, onlyWords: string | null) {
    const all = notes.map((it) => ({
      saying: it,
      route: this.#means.composer.route(it.note, diff),
    }));
    const onLines = new Set(all.filter(({ route }) => levelOf(route.spots[0]) === "line"));
    const together = await this.#submit([...onLines], cover, onlyWords);
    for (const opening of all) if (!together || !onLines.has(opening)) await this.#open(opening);
    if (!together) await this.#submit([], cover, onlyWords);
  }

  async reply(saying: Saying): Promise<void> {
    const { courier, composer } = this.#means;
    const first = this.#remarks.get(saying.note.id);
    const step = this.#add("reply", saying);
    const body = courier.body(composer.reply(saying, first), step.fallbackReasons);
    await this.#journal.take([step], async () => {
      if (!first) throw new ForgeError("refused", true, "its thread is not there yet");
      this.#arrived(step, saying, await courier.reply(first, body));
    });
  }

  async edit({ saying, remark }: Outbox["edits"][number]): Promise<void> {
    const { courier, composer } = this.#means;
    const step = this.#add("edit", saying);
    const parts =
      saying.id === saying.note.id
        ? composer.note(saying, levelOf(remark.position?.original))
        : composer.reply(saying, this.#remarks.get(saying.note.id));
    const body = courier.body(parts, step.fallbackReasons);
    await this.#journal.take([step], async () => {
      await courier.change((discussion) => discussion.edit(remark, body));
      this.#arrived(step, saying, remark);
    });
  }

  async decide(decisions: Outbox["decisions"]): Promise<void> {
    const { discussion, courier, ledger } = this.#means;
    const { dryRun } = this.#journal;
    const threaded = decisions.filter(({ note: { id } }) =>
      dryRun && this.#levels.has(id)
        ? this.#levels.get(id) !== "general"
        : this.#remarks.get(id)?.position,
    );
    if (threaded.length === 0) return;
    const resolutions = await discussion.resolutions().catch(forgeFailure);
    for (const { note, id } of threaded) {
      const remark = this.#remarks.get(note.id);
      const known =
        resolutions instanceof ForgeError ? undefined : resolutions.get(remark?.id ?? "");
      if ((known || this.#levels.has(note.id)) && agrees(note, known)) {
        if (!dryRun) ledger.recordDecision(id);
        continue;
      }
      const step = this.#add(note.status === "open" ? "reopen" : "resolve", { id, note });
      await this.#journal.take([step], async () => {
        if (resolutions instanceof ForgeError) throw resolutions;
        if (!known) throw new ForgeError("missing", true, "its thread is not listed yet");
        await courier.change((it) => it.resolve(known.thread, note.status !== "open"));
        ledger.recordDecision(id);
        step.url = remark?.url ?? null;
      });
    }
  }

  hold({ saying, action, reason }: Outbox["held"][number]): void {
    Object.assign(this.#add(action, saying), { status: "skipped", message: reason });
  }

  /** False if the comments were refused together, and must each find their own way. */
  async #submit(openings: Opening[], cover: Cover, onlyWords: string | null): Promise<boolean> {
    const { courier, composer } = this.#means;
    if (openings.length === 0 && !cover.verdict && cover.summary === null) return true;
    const comments = openings.flatMap(
      ({
        saying,
        route: {
          spots: [spot],
          reasons,
        },
      }) => (spot ? { spot, body: courier.body(composer.note(saying, "line"), reasons) } : []),
    );
    const bodies = comments.map(({ body }) => body);
    const review = this.#add(cover.verdict?.verdict ?? "review", null);
    const steps = openings.map((opening) => this.#addOpening(opening));
    const send = (reason: string | null) => {
      if (reason !== null) review.fallbackReasons.push(`the verdict is stated in words: ${reason}`);
      const body = courier.body(coverParts(cover, bodies, reason !== null), review.fallbackReasons);
      const verdict = reason === null ? (cover.verdict?.verdict ?? null) : null;
      return () => courier.submit({ verdict, body, comments });
    };
    const first = send(onlyWords);
    const failure = await this.#journal.take([review, ...steps], async () => {
      const { url } = await first().catch((error: unknown) => {
        if (!isTrouble(error, "own-verdict")) throw error;
        return send(error.message)();
      });
      review.url = url;
    });
    if (failure?.trouble === "refused" && openings.length > 0) {
      this.#journal.strike(1 + steps.length);
      return false;
    }
    if (review.status !== "done" || openings.length === 0) return true;
    const arrivals = await courier.arrivals(bodies).catch(forgeFailure);
    if (arrivals instanceof ForgeError) return true;
    openings.forEach(({ saying }, at) => {
      const [step, remark] = [steps[at], arrivals[at]];
      if (step && remark) this.#arrived(step, saying, remark);
    });
    return true;
  }

  async #open(opening: Opening): Promise<void> {
    const { courier, composer } = this.#means;
    const { saying, route } = opening;
    const step = this.#addOpening(opening);
    await this.#journal.take([step], async () => {
      const { remark, spot } = await courier.deliver(route, (it) =>
        composer.note(saying, levelOf(it)),
      );
      step.location = levelOf(spot);
      this.#arrived(step, saying, remark);
    });
  }

  #addOpening({ saying, route }: Opening): PostStep {
    const location = levelOf(route.spots[0]);
    this.#levels.set(saying.id, location);
    return Object.assign(this.#add("comment", saying), {
      location,
      fallbackReasons: route.reasons,
    });
  }

  #add(action: PostStep["action"], about: Pick<Saying, "id" | "note"> | null): PostStep {
    const place = about && this.#means.composer.place(about.note);
    return this.#journal.plan(action, about && { note: about.note.id, id: about.id, place });
  }

  #arrived(step: PostStep, saying: Saying, remark: Remark): void {
    step.url = remark.url;
    this.#remarks.set(saying.id, remark);
    this.#means.ledger.recordSaying(saying.id, remark.id, latestWording(saying).version);
  }
}
