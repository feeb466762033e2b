// A model test: three clones work on branches in any order, and the model knows which work each note is about.
import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { addNote, closeReview, deleteReview, listReviews, syncReviews } from "../../lib/index.ts";
import { emptyRepo, source } from "../support/sandbox.ts";
import { seen } from "../support/seen.ts";

/** Few names, so that unrelated work often shares one. Every work changes the same file. */
const NAMES = ["patch-1", "fix"];
const HOUR = 3_600_000;
const SKEWS = [0, -30 * HOUR, 7 * HOUR];

class Team {
  /** Each clone, with the work that each of its branches holds and the one that is checked out. */
  clones;
  /** The work on each of the remote's branches. */
  pushed = new Map();
  /** By a note's text. */
  notes = new Map();
  deleted = new Set();
  count = 0;

  constructor() {
    const first = emptyRepo().write("shared.ts", source()).commit("Base").publish();
    const repos = [first, first.clone("Reviewer", ""), first.clone("Tester", "")];
    this.clones = repos.map((repo, at) => ({ repo, skew: SKEWS[at], works: new Map(), on: null }));
  }

  /** Runs a step by the clone's own clock, which both git and the actions read. */
  async take(clone, step) {
    const RealDate = Date;
    const now = Date.now() + clone.skew + ++this.count * 1000;
    const date = new Date(now).toISOString();
    Object.assign(clone.repo.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    globalThis.Date = new Proxy(RealDate, {
      construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [now]),
    });
    try {
      await step();
    } finally {
      globalThis.Date = RealDate;
    }
  }

  /** No note shows on unrelated work, and this clone's own notes show on theirs. */
  async check(clone) {
    const { bodies } = await seen(clone.repo);
    const work = clone.works.get(clone.on);
    for (const body of bodies)
      assert.is(this.notes.get(body).work, work, `${body} is on work ${work}`);
    return bodies;
  }
}

const STEPS = {
  async branch(team, clone, name) {
    const work = team.count;
    clone.repo.sh(`git switch -q main; git branch -qD ${name} || :; git switch -qc ${name}`);
    clone.repo.edit("shared.ts", (text) => source(6, work) + text).commit("Update shared.ts");
    clone.works.set((clone.on = name), work);
    await STEPS.note(team, clone);
  },
  async checkout(team, clone, name) {
    if (!team.pushed.has(name)) return;
    clone.repo.sh(
      `git fetch -qp; git switch -q main; git branch -qD ${name} || :; git switch -q ${name}`,
    );
    clone.works.set((clone.on = name), team.pushed.get(name));
  },
  async note(team, clone) {
    const body = `note ${team.count}`;
    const place = team.count % 2 === 0 ? { path: "shared.ts", start: 3 } : {};
    const { review } = await addNote({ body, ...place }, clone.repo.options);
    team.notes.set(body, { work: clone.works.get(clone.on), review: review.id });
    assert.ok((await team.check(clone)).includes(body));
  },
  amend: (team, { repo }) =>
    repo.edit("shared.ts", (text) => `step(${team.count});\n${text}`).amend(),
  rebase: ({ count }, { repo, on }) =>
    repo.sh(
      `git switch -q main; git pull -q; echo ${count} >${count}.txt; git add .; git commit -qm Upstream; git push -q; git rebase -q main ${on}`,
    ),
  rename(team, clone) {
    const name = `renamed-${team.count}`;
    clone.repo.sh(`git branch -m ${name}; git push -qu origin ${name}`);
    clone.works.set(name, clone.works.get(clone.on));
    clone.on = name;
  },
  // Pushing over someone else's branch would be a rewrite of it, for all that git records.
  push(team, { repo, on, works }) {
    if ((team.pushed.get(on) ?? works.get(on)) !== works.get(on)) return;
    repo.sh(`git push -qfu origin ${on}`);
    team.pushed.set(on, works.get(on));
  },
  async close(_, { repo }) {
    if ((await seen(repo)).review?.state === "open") await closeReview(repo.options);
  },
  async delete(team, { repo }) {
    const { review } = await seen(repo);
    if (!review) return;
    await deleteReview(repo.options);
    for (const [body, note] of team.notes) if (note.review === review.id) team.deleted.add(body);
  },
  sync: (_, { repo }) => syncReviews(repo.options),
};

const step = fc.record({
  clone: fc.nat(2),
  action: fc.constantFrom("note", "sync", "sync", "push", "checkout", ...Object.keys(STEPS)),
  name: fc.constantFrom(...NAMES),
});

test("three clones that work in any order lose no note, show none on unrelated work, and agree", async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 24, maxLength: 24 }),
    async (steps) => {
      const team = new Team();
      for (const { clone: at, action, name } of steps) {
        const clone = team.clones[at];
        const chosen =
          clone.on === null && !(action === "checkout" && team.pushed.has(name))
            ? "branch"
            : action;
        await team.take(clone, () => STEPS[chosen](team, clone, name));
        if (chosen === "sync" || chosen === "checkout") await team.check(clone);
      }
      for (const { repo } of [...team.clones, ...team.clones]) await syncReviews(repo.options);
      const views: { id: string; state: string; revision: number; bodies: string[] }[][] = [];
      for (const clone of team.clones) {
        if (clone.on !== null) await team.check(clone);
        const { reviews } = await listReviews({ ...clone.repo.options, all: true });
        const view: (typeof views)[number] = [];
        for (const { id, state, revision } of reviews)
          view.push({
            id,
            state,
            revision,
            bodies: (await seen(clone.repo, { review: id })).bodies,
          });
        views.push(view);
      }
      for (const view of views) assert.equal(view, views[0]);
      const kept = new Set(views.flat().flatMap(({ bodies }) => bodies));
      const lost = [...team.notes.keys()].filter(
        (body) => !kept.has(body) && !team.deleted.has(body),
      );
      assert.equal(lost, []);
    },
  );
  const numRuns = Number(process.env.MODEL_RUNS ?? 2);
  await fc.assert(property, { seed: 2026, numRuns, endOnFailure: true });
});

test.run();
