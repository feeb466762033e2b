import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkSigners, namedSigners } from "../../lib/formats/gate/allowed-signers.ts";
import { parseCodeowners } from "../../lib/formats/gate/codeowners.ts";

const parse = (text) => parseCodeowners("CODEOWNERS", text, new Map([["@team", ["t@x", "u@x"]]]));

test("patterns match as on GitHub", () => {
  for (const [pattern, owned, free] of [
    ["*", ["a", ".hidden", "x/y/z", "...", "-"], []],
    ["*.js", ["a.js", "x/a.js"], ["a.JS", "a.jsx"]],
    ["/build/logs/", ["build/logs/a", "build/logs/x/a"], ["x/build/logs/a", "build/logs"]],
    ["docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]],
    ["/*", ["a"], ["x/a"]],
    ["apps/", ["apps/a", "x/apps/y/a"], ["apps", "myapps/a"]],
    ["**/logs", ["logs/a", "x/y/logs/z/a", "x/logs"], ["x/logs2/a"]],
    ["/apps/github", ["apps/github", "apps/github/x/a"], ["apps/github2"]],
    ["src/**/*.c", ["src/a.c", "src/x/y/a.c"], ["a.c"]],
    ["src/**", ["src/a", "src/x/a"], ["a"]],
    ["my\\ file", ["my file"], ["my"]],
    ["/app/\\[id\\]/", ["app/[id]/a"], ["app/i/a"]],
  ]) {
    const ownersOf = parse(`${String(pattern)} a@x`);
    const isOwned = (path) => ownersOf(path).length > 0;
    assert.equal([owned, free].flat().filter(isOwned), owned, pattern);
  }
});

test("the last match wins, even one with no owners", () => {
  const ownersOf = parse("# All\r\n*\tA@X # inline b@x\r\n\r\n/apps/ @Team t@x\r\n/apps/free\r\n");
  assert.equal(["a", "apps/a", "apps/free/a"].map(ownersOf), [["a@x"], ["t@x", "u@x"], []]);
});

test("a line that GitHub would skip, or an owner without an address, is an error", () => {
  for (const line of ["!a a@x", "*.[ch] a@x", "\\#a a@x", "a @nobody", "a someone", "[Section]"])
    assert.throws(() => parse(`\n${line}`), /^CODEOWNERS:2: /, line);
});

const KEY = `AAAAC3NzaC1lZDI1NTE5AAAAI${"A".repeat(43)}`;

test("a signer's line that ssh-keygen would pass over is a fault", () => {
  for (const [line, fault] of [
    [`ssh-ed2551 ${KEY}`, /^signers:2: the key is of type ssh-ed25519, not ssh-ed2551$/],
    [`ssh-ed25519 ${KEY.slice(0, -4)}`, /^signers:2: this is not a whole public key/],
    [`namespace="git" ssh-ed25519 ${KEY}`, /^signers:2: expected cert-authority/],
    [`b@x ssh-ed25519 ${KEY}`, /^signers:2: expected cert-authority/],
  ])
    assert.throws(() => checkSigners("signers", `\na@x ${line}`), fault);
});

test("allowed signers may have options, several names and comments", () => {
  const text = `# Team\na@x,b@x namespaces="git,git-review" ssh-ed25519 ${KEY} a comment\r\n*@y cert-authority ssh-ed25519 ${KEY}\n`;
  checkSigners("signers", text);
  assert.equal([...namedSigners(text)], ["a@x", "b@x", "*@y"]);
  for (const faulty of ["", "ssh-ed25519 AAAAC3 a@x", "a@x"])
    assert.throws(() => checkSigners("signers", faulty), /^signers/);
});

test.run();
