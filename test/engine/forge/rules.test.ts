// The pure parts: nothing here opens a connection.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  parseRemoteUrl,
  parseRepository,
  parseSelector,
} from "../../../lib/formats/forge/address.ts";
import { readBody, writeBody } from "../../../lib/formats/forge/body.ts";
import { isTextOf, readWords, writeWords } from "../../../lib/formats/forge/words.ts";
import { secondsToWait } from "../../../lib/io/forge/failure.ts";
import { github } from "../../../lib/io/forge/github/provider.ts";

test("remotes name their repository in any spelling, and paths name none", () => {
  const spellings = [
    "https://github.com/acme/shop",
    "https://user:secret@GitHub.com/acme/shop.git/",
    "git@github.com:acme/shop.git",
    "ssh://git@ssh.github.com:443/acme/shop.git",
  ];
  for (const { host, repository } of spellings.map(parseRemoteUrl))
    assert.equal([github.publicHost(host), repository], ["github.com", "acme/shop"]);
  for (const url of [
    "../acme/shop",
    "file:///acme/shop",
    "C:/acme/shop",
    "host:../..",
    "-option:a/b",
  ])
    assert.is(parseRemoteUrl(url), null, url);
});

test("a pull request is named by number, URL or branch", () => {
  const address = { host: "git.example:8443", repository: "acme/shop" };
  assert.equal(parseSelector("#7"), { number: 7, address: null });
  assert.equal(parseSelector("https://git.example:8443/acme/shop/pull/7/files#r1"), {
    number: 7,
    address: { ...address, origin: "https://git.example:8443", route: "pull" },
  });
  assert.equal(parseSelector("git.example:8443/acme/shop#7"), { number: 7, address });
  assert.equal(parseSelector("fix/login"), { branch: "fix/login" });
  for (const text of ["", "0", "-1", "https://git.example/acme/shop/issues/7"])
    assert.throws(() => parseSelector(text), /names no pull request/);
  for (const text of ["shop", "../shop", "acme/..", "acme/shop?x"])
    assert.throws(() => parseRepository(text), /names no repository/);
});

test("a rate limit is told from a refusal, and says how long to wait", () => {
  const wait = (status, headers, message = "", waits = 0) =>
    secondsToWait({ status, headers, message }, waits, 1_000_000);
  assert.is(wait(403, { "retry-after": "7" }), 7);
  assert.is(wait(403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1010" }), 11);
  assert.is(wait(403, {}, "You have exceeded a secondary rate limit", 1), 120);
  assert.is(wait(403, { "x-ratelimit-remaining": "9" }, "Resource not accessible"), null);
  assert.is(wait(502, { "retry-after": "7" }), null);
});

const PIECES = [
  "\n",
  "\r\n",
  " ",
  "word",
  "設計😀",
  "```",
  "~~~~",
  "```suggestion",
  "**b**",
  "<!-- git-review id=other -->",
];
const anyText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 120, size: "max" })
  .map((parts) => `a${parts.join("")}`);

test("whatever the text, a body keeps its limit and its marker, and is known again", () => {
  const check = (body, suggestion, heading) => {
    const text = writeWords({ body, suggestion }, true);
    const { content, cut } = writeBody({ heading, text, marker: { id: "ours" } }, 700);
    const read = readBody(content);
    assert.ok(Buffer.byteLength(content) <= 700);
    assert.equal([read.marker.id, read.heading], ["ours", heading]);
    assert.ok(cut || isTextOf({ body, suggestion }, read.text));
  };
  fc.assert(fc.property(anyText, fc.option(anyText), fc.constantFrom(null, "**On**"), check), {
    seed: 1,
    numRuns: 1000,
  });
});

test("a suggestion that deletes lines is not one that blanks them, and a quoted marker is none", () => {
  for (const suggestion of ["", "\n", "a\n\n", "a"])
    for (const applicable of [true, false])
      assert.equal(readWords(writeWords({ body: "B", suggestion }, applicable), { side: "new" }), {
        body: "B",
        suggestion,
      });
  assert.equal(readBody("> Ours\n> <!-- git-review id=ours -->\n\nTheirs").marker, {});
});

test.run();
