import MarkdownIt from "markdown-it";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../lib/actions/add.ts";
import { decideNotes } from "../../lib/actions/decide.ts";
import { exportReview } from "../../lib/actions/export.ts";
import { replyToNote } from "../../lib/actions/reply.ts";
import { startReview } from "../../lib/actions/start.ts";
import { once } from "../../lib/core/memoize.ts";
import { EXPORT_FORMATS } from "../../lib/formats/names.ts";
import { findProgram, testIf } from "../support/needs.ts";
import { topicRepo } from "../support/sandbox.ts";

const HOSTILE =
  '\x1b[2J\x9b\u202e"><img src=x onerror=alert(1)><script>alert(1)<script> &#27;&#x202e;';
const BLOCKS = `${HOSTILE}\n\n![](https://example.com/x) [a](javascript:alert(1))\n\n|a|\n|:-:|\n|b|\n\n<iframe>\n\n\`\`\`"<b>\nopen`;

/** A review with hostile text in every field that takes text. */
const hostileReview = once(async () => {
  const path = `${HOSTILE}\n.js`;
  const repo = topicRepo()
    .write(path, `const a = '${HOSTILE}';\n${"x".repeat(400)}\n`)
    .commit();
  const options = {
    ...repo.options,
    author: { name: HOSTILE, email: HOSTILE },
    provenance: "analyzer",
    producer: HOSTILE,
  };
  await startReview({ ...options, title: HOSTILE, summary: BLOCKS });
  const { notes } = await addNotes(
    [
      { path, start: 1, body: BLOCKS, suggestion: BLOCKS },
      { path: "a.ts", start: 7, body: "Plain" },
      { path: "base.txt", start: 2, body: "Settled" },
    ],
    options,
  );
  await replyToNote(notes[0].id, BLOCKS, options);
  await decideNotes("resolve", [notes[2].id], { ...options, body: BLOCKS });
  return repo;
});

const report = async (format) =>
  (await exportReview(format, (await hostileReview()).options)).content;

test("no export holds a control sequence or a bidirectional override", async () => {
  for (const format of EXPORT_FORMATS) {
    const content = await report(format);
    assert.match(content, "onerror", format);
    assert.not.match(content, /[^\P{Cc}\n\t]|\u202e/u, format);
  }
  assert.is((await report("quickfix")).split("\n").length, 3);
});

test("the Markdown report adds no HTML to a page, and an open fence ends with its text", async () => {
  const html = new MarkdownIt({ html: true }).render(await report("markdown"));
  assert.not.match(html, /<(script|iframe|b>|img src=x)/);
  assert.is(html.match(/<h3>/g).length, 3);
});

test("the Markdown report gives each thread with its code", async () => {
  const repo = topicRepo().write("b.py", "x = 1\n");
  const { notes } = await addNotes(
    [
      {
        path: "b.py",
        start: 1,
        body: "Use `List<T>`, not <b>.",
        suggestion: "x = 2",
        severity: "high",
      },
    ],
    repo.options,
  );
  await decideNotes("dismiss", [notes[0].id], { ...repo.options, body: "No." });
  const { content } = await exportReview("markdown", repo.options);
  assert.fixture(
    content
      .slice(content.indexOf("## "))
      .replace(/\d{4}-\d\d-\d\d/g, "DAY")
      .replace(notes[0].id.slice(0, 8), "ID"),
    [
      "## `b.py`",
      "### `b.py:1` · dismissed · high · suggestion · `ID`",
      "```py\nx = 1\n```",
      "**Author** wrote on DAY:",
      "> Use `List<T>`, not &lt;b>.",
      "```suggestion\nx = 2\n```",
      "**Author** dismissed on DAY:",
      "> No.\n",
    ].join("\n\n"),
  );
});

const chromium = findProgram("chromium");

testIf(chromium, "Chromium")(
  "the page loads nothing, runs nothing and fits, wide and narrow, light and dark",
  async () => {
    const repo = (await hostileReview()).write("../page.html", await report("html"));
    const args = [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ];
    const browser = await (
      await import("playwright-core")
    ).chromium.launch({ executablePath: chromium, args });
    try {
      const page = await browser.newPage({ offline: true });
      const happened: string[] = [];
      for (const event of ["request", "console", "dialog", "pageerror"])
        page.on(event, () => happened.push(event));
      await page.goto(`file://${repo.env.HOME}/page.html`);
      assert.is(
        await page.locator("script, img, iframe, [onerror], a:not([href^='#'])").count(),
        0,
      );
      assert.match(await page.title(), '^[[2J<U+009B><U+202E>"><img');
      assert.is(await page.locator("nav a").count(), 3);
      assert.ok((await page.locator(".line .keyword").count()) >= 40);
      const above = await page.locator(".line:has(+ .threads) > i:nth-child(2)").allTextContents();
      assert.equal(
        [above, await page.locator(".thread:not([open]) .gist").innerText()],
        [["1", "7"], "Settled"],
      );
      const seen = [];
      for (const [width, colorScheme] of [
        [1400, "light"],
        [360, "dark"],
      ]) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        seen.push(
          await page.evaluate(
            "[document.documentElement.scrollWidth <= innerWidth, getComputedStyle(document.body).backgroundColor]",
          ),
        );
      }
      assert.equal(
        [seen, happened],
        [
          [
            [true, "rgb(255, 255, 255)"],
            [true, "rgb(18, 21, 26)"],
          ],
          ["request"],
        ],
      );
    } finally {
      await browser.close();
    }
  },
);

test("quickfix spells out control characters, and keeps the words between them", async () => {
  const repo = topicRepo();
  await addNotes(
    [{ path: "a.ts", start: 5, body: "a\x1b]0;owned\x07\x9b2J\u202e\rb" }],
    repo.options,
  );
  const { content } = await exportReview("quickfix", repo.options);
  assert.match(content, /^a\.ts:5:1: note: a[ -~]+\]0;owned[ -~]+2J[ -~]+ b \[/);
});

test.run();
