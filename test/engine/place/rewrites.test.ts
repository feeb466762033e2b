import { test } from "uvu";
import * as assert from "uvu/assert";
import { refreshReview } from "../../../lib/actions/refresh.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";

test("a note keeps its id and replies through an amend", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  repo.sh(`git review reply ${id} -m Because`);
  repo.prepend("a.ts", 3).amend();
  const [note] = repo.notes();
  assert.equal([note.id, note.replies[0].body, note.anchor.origin.start], [id, "Because", 20]);
  assert.equal(repo.places(), ["moved a.ts:23"]);
  assert.is(repo.json("list").reviews.length, 1);
});

test("notes on both sides follow a rebase and a squash", () => {
  const repo = emptyRepo().write("a.ts", source()).commit();
  repo.sh("git switch -q -c topic; git review setup");
  repo.edit("a.ts", (text) => text.replace(", 30)", ", 300)")).commit();
  repo.add("a.ts:20");
  repo.add("a.ts:30 --side old");
  repo.sh("git switch -q main");
  repo.prepend("a.ts", 10).commit();
  assert.match(repo.sh("git switch -q topic; git rebase main"), "git review: 2 notes moved\n");
  assert.equal(repo.places(), ["moved a.ts:30", "moved a.ts:40"]);
  repo
    .prepend("a.ts", 2)
    .sh("git commit -qa --fixup HEAD; GIT_SEQUENCE_EDITOR=: git rebase -i --autosquash main");
  assert.equal(repo.places(), ["moved a.ts:32", "moved a.ts:40"]);
});

const UNHOOKED = {
  "a soft reset": (repo) =>
    repo.prepend("a.ts", 4).sh("git reset -q --soft main; git commit -qam Again"),
  "a cherry-pick": (repo) => {
    repo.sh("git switch -q -c other");
    repo.prepend("a.ts", 4).amend();
    repo.sh("git switch -q topic; git reset -q --hard main; git cherry-pick other");
  },
  "another clone's force-push": (repo) => {
    const other = repo.publish().clone("Reviewer");
    other.prepend("a.ts", 4).amend();
    other.sh("git push -qf");
    repo.sh("git fetch -q; git reset -q --hard @{u}");
  },
};

for (const [name, rewrite] of Object.entries(UNHOOKED)) {
  test(`show is right after ${name}, and only the first refresh writes`, () => {
    const repo = topicRepo();
    repo.add("a.ts:20");
    rewrite(repo);
    const unread = repo.refs();
    assert.equal(repo.places(), ["moved a.ts:24"]);
    assert.is(repo.refs(), unread);
    const { changed, counts } = repo.json("refresh");
    assert.equal([changed, counts], [true, { exact: 0, moved: 1, stale: 0, ambiguous: 0 }]);
    const refreshed = repo.refs();
    assert.is(repo.json("refresh").changed, false);
    assert.is(repo.refs(), refreshed);
  });
}

test("rewording a commit makes no new version", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh("git commit -q --amend -m Reworded");
  assert.is(repo.json("refresh").changed, false);
});

test("an edited or re-indented line keeps its note, open", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.add("a.ts:30-31");
  repo
    .edit("a.ts", (text) =>
      text.replace("basalt20", "renamed").replace(/^.*, 3[01]\);$/gm, "    $&"),
    )
    .amend();
  assert.equal(repo.places("--status open"), ["moved edited a.ts:20", "moved edited a.ts:30-31"]);
});

test("a note never jumps to a twin, and comes back with its code", () => {
  const twin = (name) => `function ${name}() {\n  check${name}();\n  return null;\n}\n`;
  const whole = source(17) + twin("First") + source(11, 2) + twin("Second");
  const repo = topicRepo().write("a.ts", whole).commit();
  repo.add("a.ts:20");
  repo.write("a.ts", whole.replace(twin("First"), "")).amend();
  assert.is(repo.json("refresh").counts.stale, 1);
  repo.sh("git rm -q a.ts; git commit -q --amend --no-edit");
  assert.match(
    repo.sh("git review show"),
    /unplaced \(stale\), was line 20[^]*> 20 │ {3}return null;/,
  );
  repo.write("a.ts", whole).amend();
  assert.equal([repo.json("refresh").changed, repo.places()], [true, ["exact a.ts:20"]]);
});

test("notes follow a renamed file and code that moves to another", () => {
  const repo = topicRepo()
    .write("logo.png", Buffer.from([0, 1, 2]))
    .commit();
  for (const location of ["a.ts:5", "a.ts", "a.ts:36-38", "logo.png"]) repo.add(location);
  const lines = source().split(/(?<=\n)/);
  repo.sh("git rm -q a.ts; git mv logo.png mark.png");
  repo.write("b.ts", lines.slice(0, 34).join("")).write("c.ts", lines.slice(34).join("")).amend();
  assert.equal(repo.places(), ["moved b.ts:5", "moved b.ts", "moved c.ts:2-4", "moved mark.png"]);
});

test("equal candidates are all kept, and a move by hand is followed from there", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  const line = `${source().split("\n")[19]}\n`;
  repo
    .edit("a.ts", (text) => text.replace(line, ""))
    .write("b.ts", source(3, 2) + line)
    .write("c.ts", source(5, 3) + line)
    .amend();
  const { state, candidates } = repo.notes()[0].anchor;
  assert.equal(
    [state, candidates.map(({ path, start }) => `${path}:${start}`)],
    ["ambiguous", ["b.ts:4", "c.ts:6"]],
  );
  repo.sh(`git review move ${id} c.ts:6`);
  repo.prepend("c.ts", 2).amend();
  assert.equal(repo.places(), ["moved c.ts:8"]);
  assert.is(repo.notes()[0].anchor.origin.path, "a.ts");
});

test("notes on uncommitted work outlive the commit, and stay off other branches", () => {
  const repo = topicRepo().prepend("a.ts", 2).write("new.ts", source(5, 2));
  const state = () => repo.sh("cksum .git/index a.ts new.ts");
  const before = state();
  const id = repo.add("a.ts:1");
  repo.add("new.ts:3");
  assert.is(state(), before);
  repo.commit().sh(`git review resolve ${id}`);
  assert.equal(repo.places(), ["exact a.ts:1", "exact new.ts:3"]);
  assert.equal(repo.places("--status open"), ["exact new.ts:3"]);
  repo.sh("git switch -q -c unrelated main");
  assert.equal(repo.json("show"), { schema: 1, review: null, notes: [] });
});

test("a note on an untracked file follows its edits after git gc", () => {
  const repo = topicRepo().write("new.ts", source(30, 2));
  repo.add("new.ts:15");
  repo.prepend("new.ts", 5).sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  assert.equal(repo.places(), ["moved new.ts:20"]);
});

test("--committed and --staged count lines in the tip and the index", () => {
  const repo = topicRepo().prepend("a.ts", 1);
  repo.sh("git add a.ts");
  repo.prepend("a.ts", 2).add("a.ts:20 --committed");
  assert.equal(
    ["--committed", "--staged", ""].flatMap((view) => repo.places(view)),
    ["exact a.ts:20", "moved a.ts:21", "moved a.ts:23"],
  );
});

test("during a rebase, lines are those of the tip from before it, and no version is recorded", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  repo.sh("git review setup; GIT_SEQUENCE_EDITOR='sed -i.bak s/^pick/edit/' git rebase -i main");
  assert.is(repo.prepend("a.ts", 3).amend(), "");
  assert.match(repo.sh(`git review reply ${id} -m Meanwhile`), "topic is being rebased");
  assert.equal([repo.places(), repo.json("show").review.versions.length], [["exact a.ts:20"], 1]);
  assert.match(repo.sh("git rebase --continue"), "git review: 1 note moved");
});

test("small edits do not carry a note onto other code, and ten rewrites end where one would", async () => {
  const words = "alpha bravo charlie delta echo foxtrot golf hotel india juliet".split(" ");
  const other = "kilo lima mike november oscar papa quebec romeo sierra tango".split(" ");
  const version = (step) =>
    `${"// more\n".repeat(step)}${source(9)}${[...other.slice(0, step), ...words.slice(step)].join(" ")}\n${source(9, 1)}`;
  const repo = topicRepo().write("a.ts", version(0)).commit();
  repo.add("a.ts:10");
  repo.add("a.ts:15");
  for (let step = 1; step <= 10; step++) {
    repo.write("a.ts", version(step)).amend();
    await refreshReview(repo.options);
  }
  assert.equal(repo.places(), ["stale", "moved a.ts:25"]);
});

test("a note steps from its last recorded place when the original leaves a choice", () => {
  const block = source(3, 5);
  const repo = topicRepo()
    .write("a.ts", source() + block)
    .commit();
  repo.add("a.ts:42");
  repo.write("a.ts", source()).write("b.ts", block).amend();
  repo.sh("git review refresh");
  repo.write("c.ts", block).prepend("b.ts", 1).amend();
  assert.equal(repo.places(), ["moved b.ts:3"]);
});

test("a note that was recorded as stale finds its code when that turns up in another file", () => {
  const block = source(3, 5);
  const repo = topicRepo()
    .write("a.ts", source() + block)
    .commit();
  repo.add("a.ts:42");
  repo.add("a.ts:5");
  repo.sh("git rm -q a.ts");
  repo.write("b.ts", source()).amend();
  assert.is(repo.json("refresh").counts.stale, 1);
  repo.edit("base.txt", (text) => text + block);
  assert.equal(repo.places(), ["moved base.txt:22", "moved b.ts:5"]);
});

test("a clone that never had the old version tells twins from moves as the writer's does", () => {
  const [twin, moved] = [source(3, 5), source(3, 6)];
  const repo = topicRepo()
    .write("a.ts", source(9) + twin + source(9, 2) + moved)
    .write("b.ts", source(9, 3) + twin)
    .commit()
    .publish();
  for (const location of ["a.ts:11", "a.ts:23"]) repo.add(location);
  repo.sh("git review sync");
  repo
    .write("a.ts", source(9) + source(9, 2))
    .edit("b.ts", (text) => moved + text)
    .amend();
  repo.sh("git push -qf");
  const other = repo.clone("Reviewer");
  other.sh("git review sync");
  assert.not.equal(other.run(`git cat-file -e ${other.notes()[0].anchor.origin.commit}`).status, 0);
  for (const clone of [repo, other]) assert.equal(clone.places(), ["stale", "moved b.ts:2"]);
});

test("another clone follows a note on uncommitted work by its quoted lines", () => {
  const twin = "releaseLock(connection, owner);\n";
  const draft = source(9, 2) + twin + source(9, 3) + twin + source(9, 4);
  const repo = topicRepo().publish().write("new.ts", draft);
  for (const location of ["new.ts:10", "new.ts:15", "new.ts:20"]) repo.add(location);
  repo.sh("git review sync");
  repo
    .write("new.ts", draft.replace(twin, "").replace("3005)", "3005, true)"))
    .prepend("new.ts", 3)
    .commit()
    .sh("git push -q");
  const other = repo.clone("Reviewer");
  other.sh("git review sync");
  for (const clone of [repo, other])
    assert.equal(clone.places(), ["stale", "moved edited new.ts:17", "moved new.ts:22"]);
});

test("an old-side note follows the base to other files, and the commands for its candidates work as printed", () => {
  const block = source(3, 5);
  const repo = emptyRepo()
    .write("a.ts", source() + block)
    .commit();
  repo.sh("git switch -q -c topic");
  repo.write("own.ts", source(3, 2)).commit();
  const id = repo.add("a.ts:42 --side old");
  repo.sh("git switch -q main");
  repo.write("a.ts", source()).write("it's $HOME.ts", block).write("-b.ts", block).commit();
  const commands =
    repo.sh(`git rebase -q main topic; git review show ${id}`).match(/git review move .*/g) ?? [];
  assert.equal(
    commands.map((command) => (repo.sh(command), repo.notes()[0].anchor.current)),
    ["-b.ts", "it's $HOME.ts"].map((path) => ({ path, side: "old", start: 2, end: 2 })),
  );
});

test("show says in plain words why a named note is where it is", () => {
  const repo = topicRepo();
  const ids = [1, 10, 20, 30, 35].map((line) => repo.add(`a.ts:${line}`));
  repo
    .edit("a.ts", (text) =>
      text
        .replace(/.*, 10\);\n/, "")
        .replace(", 30)", ", 30, true)")
        .replace(/.*, 35\);/, "  $&"),
    )
    .amend();
  const shown = repo.sh(`git review show ${ids.join(" ")}`);
  assert.equal(shown.match(/(?<=^ +)(Written on|The code).*/gm), [
    "The code is unchanged, and where it was.",
    "Written on a.ts:20. The code is unchanged, but lines above it came or went.",
    "Written on a.ts:30. The code was edited: it is 93% like the original.",
    "Written on a.ts:35. The code differs only in white space.",
    "The code was removed or rewritten: nothing new is clearly the same. If it comes back, so does the note. To place the note yourself:",
  ]);
  assert.not.match(repo.sh("git review show"), "Written on");
});

test.run();
