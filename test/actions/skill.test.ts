import { test } from "uvu";
import * as assert from "uvu/assert";
import { topicRepo } from "../support/sandbox.ts";

const CART = `export function total(items) {
  let sum = 0;
  for (let i = 0; i <= items.length; i++) sum += items[i].price;
  return sum;
}
`;

test("the skill has the front matter that agents look for", () => {
  const skill = topicRepo().at("..").sh("git review skill");
  assert.match(skill, /^---\nname: git-review\ndescription: [^\n:]{50,1024}\n---\n/);
});

test("every example of the skill runs, on the values that those before it printed", () => {
  const repo = topicRepo().write("lib/cart.ts", CART).commit();
  const note = repo.add("lib/cart.ts:2");
  const blocks = [...repo.sh("git review skill").matchAll(/^ *```sh\n([^]*?)^ *```/gm)];
  const commands = blocks.flatMap(([, block]) => block.replace(/^ +/gm, "").split(/^(?=git )/m));
  const values: Record<string, string> = { NAME: "fixer" };
  for (const command of commands) {
    if (command.startsWith("git review wait")) repo.sh(`git review reply ${note} -m Yes`);
    const line = command.replace(
      /\b(NAME|NOTE|HUNK|REVISION|FINGERPRINT)\b/g,
      (name) => values[name],
    );
    const { review, files, notes } = JSON.parse(repo.sh(line));
    values.REVISION = review.revision;
    values.FINGERPRINT ??= review.fingerprint;
    values.HUNK ??= files[0].hunks[0].fingerprint;
    values.NOTE ??= notes[0].id;
  }
  assert.equal(
    repo
      .notes()
      .map(({ provenance, anchor, proposed, replies }) => [
        provenance.kind,
        anchor.current.start,
        proposed,
        replies.length,
      ]),
    [
      ["human", 2, "resolved", 2],
      ["agent", 3, null, 0],
    ],
  );
});

test.run();
