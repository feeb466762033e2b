import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { marked } from "marked";
import { chosenLines } from "../../../../lib/frontends/lsp/client/chosen-lines.ts";
import { safeMarkdown } from "../../../../lib/frontends/lsp/client/safe-markdown.ts";

/** As VS Code's own parser reads it. */
const html = (text) => (marked.parse(safeMarkdown(text)) as string).replaceAll("\n", "");

const RENDERED = [
  [
    "**a** *b* ~~c~~ `d<e>`",
    "<p><strong>a</strong> <em>b</em> <del>c</del> <code>d&lt;e&gt;</code></p>",
  ],
  ["`vec![1]` snake_case_name", "<p><code>vec![1]</code> snake_case_name</p>"],
  ["# Title\n> quoted", "<p><strong>Title</strong></p><blockquote><p>quoted</p></blockquote>"],
  ["3. a\n4. b", '<ol start="3"><li><p>a</p></li><li><p>b</p></li></ol>'],
  ["one\ntwo", "<p>one<br>two</p>"],
  ["```js\n![a](b)\n```", '<pre><code class="language-js">![a](b)</code></pre>'],
  ["a|b\n-|-\n1|2", "<pre><code>a|b-|-1|2</code></pre>"],
  [
    "[a](https://example.com/(b))",
    '<p><a href="https://example.com/%28b%29" title="https://example.com/%28b%29">a</a></p>',
  ],
  [
    "![a](https://example.com/)",
    '<p>!<a href="https://example.com/" title="https://example.com/">a</a></p>',
  ],
  ["[a](command:b)", "<p>[a](command:b)</p>"],
  ["[a]\n\n[a]: file:///b", "<p>[a]</p><p>[a]: file:///b</p>"],
  ["**`**``<img src=a>**``", "<p><strong>&#96;</strong><code>&lt;img src=a&gt;**</code></p>"],
  ["[a]()", "<p>a</p>"],
  ["<img src=a>", "<p>&lt;img src=a&gt;</p>"],
  ["a\u202eb &#x202e;", "<p>a&lt;U+202E&gt;b &lt;U+202E&gt;</p>"],
];

for (const [text, expected] of RENDERED)
  test(`renders ${JSON.stringify(text)}`, () => assert.is(html(text), expected));

test("no text brings an image, a tag of its own, or a link but to the web", () => {
  const pieces = fc.constantFrom(
    ..."! [ ] ( ) ` `` ``` ~~~ * ** _ < > \\ | - # 1. : a".split(" "),
    ...["\n", "\n\n", " ", "    ", "\t", "> ", "- ", "&#10;", "&#96;", "&#32;"],
    ...[
      "![a](http://a.example/)",
      "[a](command:a)",
      "<command:a>",
      "<img src=a>",
      "http://a.example",
    ],
  );
  const texts = fc.array(pieces, { maxLength: 24, size: "max" }).map((it) => it.join(""));
  const isSafe = (text) => !/<img|href="(?!https?:|mailto:)/.test(html(text));
  fc.assert(fc.property(texts, isSafe), {
    seed: 1,
    numRuns: Number(process.env.FUZZ_RUNS ?? 1000),
  });
});

const CHOSEN = [
  ["unchanged", "a b c", "a b c", [2, 3], [2, 3]],
  ["lines were added above", "a b c", "x y a b c", [2, 3], [4, 5]],
  ["lines went above and came below", "a b c d", "c d x", [3, 3], [1, 1]],
  ["edited where they stand", "a b c", "x a B c", [2, 2], [3, 3]],
  ["removed", "a b c", "a c", [2, 2], null],
  ["split by a new line", "a b c d", "a b x c d", [2, 3], null],
  ["among other edits", "a b c d", "a X Y d", [2, 2], null],
  ["with the editor's last, empty line", "a b", "a b", [2, 3], [2, 2]],
  ["in an empty file", "", "", [1, 1], null],
  ["in another encoding", "aé bé cé", "x a\u{10fee9} b\u{10fee9} c\u{10fee9}", [2, 2], [3, 3]],
] as const;

for (const [name, shown, now, [start, end], expected] of CHOSEN) {
  test(`chosen lines: ${name}`, () => {
    const [before, after] = [shown, now].map((it) => it.split(" ").filter(Boolean));
    const found = chosenLines(before, after, { start, end });
    assert.equal(found && [found.start, found.end], expected);
  });
}

test.run();
