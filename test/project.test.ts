import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { referencePage } from "../lib/frontends/cli/manual.ts";
import { PROJECT } from "./support/needs.ts";
import { emptyRepo } from "./support/sandbox.ts";

test("the command reference is what `npm run reference` makes", () => {
  assert.fixture(readFileSync(join(PROJECT, "docs/commands.md"), "utf8"), referencePage());
});

test("the demo tells its story", () => {
  const output = emptyRepo().sh(`sh "${join(PROJECT, "docs/demo.sh")}"`);
  assert.match(
    output,
    /1 note moved[^]*lib\/cart\.ts:6[^]*Sent 1 reply[^]*until the old carts expire[^]*1 resolved/,
  );
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const pages = ["README.md", ...readdirSync(join(PROJECT, "docs")).map((it) => `docs/${it}`)];
  const read = (path) => readFileSync(join(PROJECT, path), "utf8");
  const headingsIn = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(
        ([link, file, heading]) => {
          const path = file ? join(dirname(page), file) : page;
          const exists =
            existsSync(join(PROJECT, path)) && (!heading || headingsIn(path).includes(heading));
          return exists ? [] : `${page}: ${link}`;
        },
      ),
    );
  assert.equal(broken, []);
});

test("the lock file names no registry", () => {
  assert.not.match(readFileSync(join(PROJECT, "package-lock.json"), "utf8"), '"resolved"');
});

test.run();
