import { test } from "uvu";
import * as assert from "uvu/assert";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { button, closeBrowser, newPage, testInBrowser } from "./support/browser.ts";
import { PROJECT } from "./support/needs.ts";
import { topicRepo } from "./support/sandbox.ts";

/** The files that `npm pack` takes, unpacked outside the checkout, with the checkout's dependencies. */
function unpacked() {
  const repo = topicRepo();
  const home = dirname(repo.cwd);
  repo.sh(
    `mkdir -p ../staging ../user/node_modules; cd "${PROJECT}"; cp -R bin dist docs hooks README.md LICENSE "$HOME/staging"`,
  );
  // npm runs `prepare` whatever it is told, and a build would pull `dist` from under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(repo.sh(`cat "${PROJECT}/package.json"`));
  repo.write("../staging/package.json", JSON.stringify(manifest));
  execSync("npm pack --silent && tar xzf *.tgz", { cwd: join(home, "staging") });
  repo.sh("mv ../staging/package ../user/node_modules/git-review");
  symlinkSync(join(PROJECT, "node_modules"), join(home, "node_modules"));
  return repo.at(".", { PATH: `${home}/user/node_modules/git-review/bin:${repo.env.PATH}` });
}

const repo = unpacked();

test("the packed commands run, and have a man page", () => {
  assert.match(
    repo.sh("git review --version; git rv setup"),
    /^git review \d+\.\d+\.\d+\nInstalled the hook/,
  );
  assert.match(
    repo.read("../user/node_modules/git-review/dist/man/git-review.1"),
    /^\.TH "GIT\\?-REVIEW"[^]*accept\\?-risk/,
  );
});

test("the packed library runs, and its declarations check a caller", () => {
  const program = `import { addNote, ReviewError, showReview } from "git-review";
    await addNote({ path: "a.ts", start: 20, body: "From a program" });
    const { notes } = await showReview();
    const failure = await addNote({ body: "" }).catch((error) => error instanceof ReviewError && error.code);
    console.log(notes[0]?.anchor?.current?.start, failure);\n`;
  repo
    .write("../user/use.mjs", program)
    .write("../user/use.mts", `${program}// @ts-expect-error\nawait addNote({ body: 1 });\n`);
  assert.is(repo.sh("node ../user/use.mjs"), "20 invalid_input\n");
  repo.sh(
    "cd ../user; ../node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module nodenext --types node use.mts",
  );
});

testInBrowser("the packed page opens with no build and no network, and takes a note", async () => {
  const program = join(repo.cwd, "../user/node_modules/git-review/bin/git-review");
  const child = spawn(program, ["web", "--no-open", "--json"], repo.options);
  try {
    const [first] = await once(createInterface(child.stdout), "line");
    const { page, faults } = await newPage();
    await page.goto(JSON.parse(first).url);
    await button(page, "Comment on added line 3").click();
    await page.locator("textarea").fill("From the page");
    await button(page, "Comment").click();
    await page.locator("article", { hasText: "From the page" }).waitFor();
    assert.ok(repo.places().includes("exact a.ts:3"));
    assert.ok((await page.locator(".line .k").count()) > 0);
    assert.equal(faults, []);
    assert.match(repo.read("../user/node_modules/git-review/dist/web/licenses.txt"), /^preact$/m);
  } finally {
    child.kill();
    await closeBrowser();
  }
});

test.run();
