import { test } from "uvu";
import * as assert from "uvu/assert";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { button, closeBrowser, newPage, testInBrowser } from "./support/browser.ts";
import { PROJECT } from "./support/needs.ts";
import { topicRepo } from "./support/sandbox.ts";

/** The files that `npm pack` takes, unpacked outside the checkout, with the checkout's dependencies. */
function unpacked() {
  const repo = topicRepo();
  const home = dirname(repo.cwd);
  repo.sh(
    `mkdir -p ../staging ../user/node_modules; cd "${PROJECT}"; cp -R bin dist docs hooks package.json README.md LICENSE "$HOME/staging"`,
  );
  // The build is done already, and another would take long.
  repo.write("../staging/.build/prepare.js", "");
  repo.sh(`cp "${PROJECT}/.build/pack.js" ../staging/.build`);
  execSync("npm pack --silent && tar xzf *.tgz", { cwd: join(home, "staging") });
  repo.sh("mv ../staging/package ../user/node_modules/git-review");
  symlinkSync(join(PROJECT, "node_modules"), join(home, "node_modules"));
  return repo.at(".", { PATH: `${home}/user/node_modules/git-review/bin:${repo.env.PATH}` });
}

const repo = unpacked();
const INSTALLED = join(repo.cwd, "../user/node_modules/git-review");
const PROGRAM = join(INSTALLED, "bin/git-review");

test("the tarball has no script that npm would warn of, and the checkout keeps the one for a git URL", () => {
  const scriptsIn = (folder) =>
    Object.keys(JSON.parse(repo.read(`${folder}/package.json`)).scripts);
  const onInstall = (name) => /^((pre|post)?install|prepare)$/.test(name);
  assert.equal(scriptsIn("../user/node_modules/git-review").filter(onInstall), []);
  assert.equal(scriptsIn("../staging").filter(onInstall), ["prepare"]);
  repo.sh(`cmp "${PROJECT}/package.json" ../staging/package.json`);
});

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

test("the packed program has its completion and its skill", () => {
  assert.match(repo.sh("git review completion zsh; git review skill"), /^#compdef[^]*^name: /m);
});

test("the packed web server sends its page", async () => {
  const child = spawn(PROGRAM, ["web", "--no-open", "--json"], repo.options);
  try {
    const [first] = await once(createInterface(child.stdout), "line");
    const page = await (await fetch(JSON.parse(first).url)).text();
    assert.match(page, /<script/);
  } finally {
    child.kill();
  }
});

test("the packed MCP server gives the code", async () => {
  const client = new Client({ name: "agent", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: PROGRAM, args: ["mcp"], ...repo.options }),
  );
  try {
    const { structuredContent } = await client.callTool({ name: "get_code", arguments: {} });
    assert.is(structuredContent.files[0].path, "a.ts");
  } finally {
    await client.close();
  }
});

test("the packed language server gives a diagnostic, and ends when it is told to", async () => {
  repo.add("base.txt:7", "For an editor");
  const child = spawn(PROGRAM, ["lsp", "--stdio"], repo.options);
  const editor = createMessageConnection(child.stdout, child.stdin);
  try {
    const published = new Promise<{ diagnostics }>((resolve) =>
      editor.onNotification("textDocument/publishDiagnostics", (it) => {
        if (it.uri.endsWith("base.txt")) resolve(it);
      }),
    );
    editor.listen();
    const rootUri = pathToFileURL(repo.cwd).href;
    await editor.sendRequest("initialize", { processId: process.pid, rootUri, capabilities: {} });
    await editor.sendNotification("initialized", {});
    assert.is((await published).diagnostics[0].message, "Author: For an editor");
    await editor.sendRequest("shutdown");
    const ended = once(child, "exit");
    await editor.sendNotification("exit");
    assert.equal(await ended, [0, null]);
  } finally {
    editor.dispose();
    child.kill();
  }
});

testInBrowser("the packed page opens with no build and no network, and takes a note", async () => {
  const child = spawn(PROGRAM, ["web", "--no-open", "--json"], repo.options);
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
