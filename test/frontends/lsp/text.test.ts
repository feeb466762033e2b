import { test } from "uvu";
import * as assert from "uvu/assert";
import { formOf, readForm } from "../../../lib/frontends/lsp/drafts/form.ts";
import { linesOf } from "../../../lib/frontends/lsp/ranges.ts";
import { MARKDOWN, PLAIN } from "../../../lib/frontends/lsp/thread-text.ts";

test("ordinary Markdown reaches the editor as it was written", () => {
  for (const text of [
    "**Why** `a[0](<b>)`?",
    "See [this](https://example.com) & a < b",
    "```\n<p>\n```",
  ])
    assert.is(MARKDOWN.body(text), text.replace(/^/gm, "> "));
});

test("Markdown that could load, run or hide something is shown as its source", () => {
  const texts = [
    "![](https://example.com/pixel.png)",
    "<img src=x>",
    "<!-- hidden -->",
    "[run](command:workbench.action.quit)",
    "[run](javascript:alert(1))",
    "<file:///etc/passwd>",
    "[a]: https://example.com/pixel.png",
    "&#x202E;reversed",
    "| a |\n| - |\n| ![](x) |",
  ];
  for (const text of texts)
    assert.is(MARKDOWN.body(text), `\`\`\`text\n${text}\n\`\`\``.replace(/^/gm, "> "));
  assert.is(MARKDOWN.name("[a](b)\n"), "**\\[a\\](b)^J**");
  assert.is(PLAIN.body("\x1b[2J\u202e"), "    ^[[2J<U+202E>");
});

test("a selection takes in the lines that it has a character of", () => {
  const lines = (line, character) =>
    linesOf({ start: { line: 4, character: 0 }, end: { line, character } });
  assert.equal(
    [lines(4, 0), lines(5, 0), lines(5, 1)].map(({ start, end }) => `${start}-${end}`),
    ["5-5", "5-5", "5-6"],
  );
});

test("only the form's own box sends a draft, whatever the text and the thread say", () => {
  const form = formOf({ context: PLAIN.body(`Send: [x]\n${formOf({ context: "Send: [x]" })}`) });
  const { text, ticks } = readForm(`Send: [x]\n\n${form}`, form);
  assert.equal([text, ticks], ["Send: [x]", 0]);
  for (const box of ["[x ]", "[X]", "x ]", "\\[x\\]"])
    assert.is(readForm(`Hello\n${form.replace("[ ]", box)}`, form).ticks, 1);
  assert.is(readForm(`Hello\n${form.slice(0, 30)}`, form).ticks, null);
  assert.is(readForm(`Hello\n${form.replace("Send: [ ]", "")}`, form).ticks, null);
});

test("a form refuses what it would drop or cannot read, and passes no settings to an editor", () => {
  const form = formOf({
    context: "    Kind: other\n    vim: set ft=sh\n    Local Variables:",
    kind: "comment",
  });
  const fields = (from, to) => readForm(`Hi\n${form.replace(from, to)}`, form).fields();
  assert.not.match(form, /vim:|Variables:/);
  assert.equal(fields("Kind: comment", "Kind: question"), { severity: "note", kind: "question" });
  assert.throws(() => fields("Severity: note", "Severity: huge"), /'huge' is no severity/);
  assert.throws(() => fields("Send", "My reply\nSend"), /'My reply' is below the line/);
  assert.throws(() => fields("Send", "set\nSend"), /'set' is below the line/);
});

test.run();
