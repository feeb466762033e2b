import { test } from "uvu";
import * as assert from "uvu/assert";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { browseReview } from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";

test("the shared model bundles for a browser, and runs without Node", async () => {
  const folder = join(PROJECT, "lib/frontends/model");
  const contents = readdirSync(folder)
    .map((file) => `export * from "./${file}";`)
    .join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: folder },
    bundle: true,
    platform: "browser",
    globalName: "model",
    write: false,
  });
  const model = runInNewContext(`${outputFiles[0].text}; model`);

  const repo = topicRepo();
  repo.add("a.ts:2");
  const shown = model.shownReview(await browseReview(repo.options));
  const [, file] = model.sectionsOf(shown, {
    split: false,
    folds: new Map(),
    expansions: new Map(),
  });
  assert.is(
    file
      .rows()
      .slice(0, 4)
      .map(({ kind }) => kind)
      .join(),
    "heading,code,code,thread",
  );
  assert.equal(
    { ...model.selectLines(shown, file, [1, 4]).place },
    { path: "a.ts", side: "new", start: 1, end: 3 },
  );
});

test.run();
