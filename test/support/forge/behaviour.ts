// What holds on every forge. Each forge's test file gives it a way to open a pull request:
// `open()` gives `{repo, server, bodies, comment, judge, setResolved?, pushed?}`.
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { reviewLog } from "../../../lib/actions/log.ts";
import { postFindings } from "../../../lib/actions/post-findings.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { failure, note, post, pull, shown } from "./review.ts";

const TEXTS = ["On a line", "On a range", "On the file", "On the whole", "A reply"];
const ONCE = TEXTS.map(() => 1);
const WRITES = /^POST (?!.*graphql)/;

export function behaviour(test, open) {
  /** A review with a comment of each kind. */
  async function reviewed() {
    const forge = await open();
    const { repo } = forge;
    const id = await note(repo, "a.ts:20", TEXTS[0], { severity: "high" });
    await note(repo, "a.ts:3-5", TEXTS[1], { suggestion: "shorter" });
    await note(repo, "a.ts", TEXTS[2]);
    await note(repo, undefined, TEXTS[3]);
    await replyToNote(id, TEXTS[4], repo.options);
    const counts = async (texts = TEXTS) => {
      const bodies = await forge.bodies();
      return texts.map((text) => bodies.filter((body) => body.includes(text)).length);
    };
    const second = () => forge.server.login(repo.clone("Second"), "second");
    return { ...forge, id, counts, second };
  }

  test("each note appears once: after a second run, a rebase, and from another clone", async () => {
    const { repo, id, counts, second, pushed } = await reviewed();
    const plan = await post(repo, { dryRun: true });
    const { steps, error } = await post(repo);
    const outline = (it) =>
      it.map(({ action, location, fallbackReasons }) => [action, location, fallbackReasons]);
    assert.equal([error, outline(steps)], [undefined, outline(plan.steps)]);
    assert.equal([(await post(repo)).steps, (await pull(repo)).changed], [[], false]);
    repo.sh(
      "git switch -q main; git commit -q --allow-empty -m More; git switch -q topic; git rebase -q main",
    );
    repo.prepend("a.ts", 3).amend();
    repo.sh("git push -qf origin main topic; git review sync");
    await pushed?.();
    assert.equal((await post(repo)).steps, []);
    const other = second();
    other.sh("git review sync");
    await replyToNote(id, "A later answer", other.options);
    assert.equal(
      (await post(other)).steps.map(({ action, status }) => `${action} ${status}`),
      ["reply done"],
    );
    assert.equal(await counts([...TEXTS, "A later answer"]), [...ONCE, 1]);
    await pull(repo);
    assert.equal(
      (await shown(repo)).map(({ replies }) => replies.length),
      [2, 0, 0, 0],
    );
  });

  test("a crash, and a 502 on each write that succeeded, repeat nothing", async () => {
    const { repo, server, counts } = await reviewed();
    repo.sh("git review approve -m 'Fine by me'");
    const meanwhile = () => process.kill(Number(repo.read("../pid")), "SIGKILL");
    server.fail(WRITES, { status: 0, saved: true, skip: 1, meanwhile });
    await repo.start("echo $$ > ../pid; exec git-review post");
    repo.sh("rm -r .git/review-posts");
    server.fail(WRITES, { status: 502, saved: true, times: Infinity });
    assert.is((await post(repo)).error, undefined);
    assert.equal(await counts([...TEXTS, "Fine by me"]), [...ONCE, 1]);
    assert.is((await pull(repo)).changed, false);
  });

  test("300 notes go through with progress, though one write is saved only after it is repeated", async () => {
    const { repo, server, bodies } = await open();
    const notes = Array.from({ length: 300 }, (_, at) => ({
      path: "a.ts",
      start: (at % 40) + 1,
      body: `Finding ${at}.`,
    }));
    await addNotes({ notes }, repo.options);
    server.fail(WRITES, { status: 502, late: true, skip: 1 });
    const heard = [];
    const { error } = await post(repo, {
      onProgress: (done, total) => heard.push(`${done}/${total}`),
    });
    const found = (await bodies()).flatMap((body) => /Finding \d+\./.exec(body) ?? []);
    assert.equal(
      [error, found.length, new Set(found).size, heard.at(-1)],
      [undefined, 300, 300, "300/300"],
    );
    assert.ok(heard.length >= 6);
    assert.equal([(await post(repo)).steps, (await pull(repo)).changed], [[], false]);
  });

  test("a clone that pulls before it syncs ends with each note and verdict once", async () => {
    const { repo, id, counts, second } = await reviewed();
    repo.sh("git review approve");
    await post(repo);
    const other = second();
    await pull(other);
    const copy = (await shown(other)).find(({ body }) => body.includes(TEXTS[0]));
    assert.equal(copy.replies.length, 1);
    await replyToNote(copy.id, "Said to the copy", other.options);
    await post(other);
    repo.sh("git review sync");
    other.sh("git review sync");
    const notes = await shown(other);
    assert.equal(
      notes.map(({ body }) => body),
      TEXTS.slice(0, 4),
    );
    assert.equal(
      [notes[0].id, notes[0].replies.map(({ body }) => body).sort()],
      [id, [TEXTS[4], "Said to the copy"]],
    );
    assert.is(
      (await reviewLog(other.options)).events.filter(({ type }) => type === "verdict").length,
      1,
    );
    assert.equal([(await post(other)).steps, (await pull(other)).changed], [[], false]);
    assert.equal(await counts([...TEXTS, "Said to the copy"]), [...ONCE, 1]);
  });

  test("a thread that was reopened there is not resolved again by another clone", async () => {
    const { repo, id, second, setResolved } = await reviewed();
    await post(repo);
    await setResolved(TEXTS[0], true);
    await decideNotes("resolve", [id], repo.options);
    await post(repo);
    repo.sh("git review sync");
    await setResolved(TEXTS[0], false);
    const other = second();
    other.sh("git review sync");
    assert.equal((await post(other)).steps, []);
    await pull(other);
    assert.is((await shown(other))[0].status, "open");
  });

  test("threads come to their code, and only members' verdicts count", async () => {
    const { repo, comment, judge, pushed } = await open();
    await comment("second", 20, "Why?");
    await judge("stranger", "request-changes");
    const warnings = [];
    const { added } = await pull(repo, { onWarning: (text) => warnings.push(text) });
    assert.equal(
      [added.verdicts, warnings],
      [0, ["only members' verdicts count, which leaves out stranger"]],
    );
    await judge("second", "approve");
    await pull(repo);
    const passes = async () => (await checkReview({ ...repo.options, approvals: 1 })).ok;
    assert.is(await passes(), true);
    repo.prepend("a.ts", 2).commit().sh("git push -q");
    await pushed?.();
    await pull(repo);
    const [first] = await shown(repo);
    assert.equal([first.body, first.anchor.current.start, await passes()], ["Why?", 22, false]);
  });

  test("vette's payloads are posted once, and what is missing is named with the way out", async () => {
    const { repo, server, bodies } = await open();
    const finding = { title: "Title", severity: "note", codeSummary: "C", what: "W", why: "Y" };
    const places = [
      { file: "a.ts", line: 20 },
      { file: "base.txt", line: 2 },
      {},
      { file: "a.ts", line: 99 },
    ];
    const payload = JSON.stringify(places.map((it) => ({ ...finding, ...it })));
    const send = (clone) => postFindings(payload, { ...clone.options, pr: "topic" });
    server.fail(WRITES, { status: 403 });
    assert.match(
      (await send(repo)).error.hint,
      /may be read-only; use one with the (scope|permission)/,
    );
    const { results } = await send(repo);
    assert.match(
      results.map(({ location }) => location).join(),
      /^line,general,general,(file|general)$/,
    );
    assert.ok((await send(repo)).results.every(({ existing }) => existing));
    assert.is((await bodies()).filter((it) => it.includes("Title")).length, 4);

    assert.match(
      (await failure(pull(repo, { pr: 99 }))).message,
      /shows no \w+ request 99 in acme/,
    );
    const variable = Object.keys(repo.env).find((name) => name.endsWith("_TOKEN"));
    const withToken = (token) => failure(pull(repo.at(".", { [variable]: token })));
    assert.match((await withToken("")).hint, `set ${variable}`);
    assert.match((await withToken("wrong")).hint, `the token from ${variable} is wrong`);
  });
}
