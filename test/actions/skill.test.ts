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

test("every example of the skill runs, with the hook installed, on the values that those before it printed", () => {
  const repo = topicRepo().write("lib/cart.ts", CART).commit();
  repo.sh("git review setup");
  const note = repo.add("lib/cart.ts:2");
  const blocks = [...repo.sh("git review skill").matchAll(/^ *```sh\n([^]*?)^ *```/gm)];
  const commands = blocks.flatMap(([, block]) => block.replace(/^ +/gm, "").split(/^(?=git )/m));
  const values: Record<string, string> = { NAME: "fixer" };
  for (const command of commands) {
    if (command.startsWith("git review wait")) repo.sh(`git review reply ${note} -m Yes`);
    if (command.startsWith("git review answer")) repo.prepend("lib/cart.ts", 1).amend();
    const line = command.replace(
      /\b(NAME|NOTE|THREAD|REVISION|FINGERPRINT)\b/g,
      (name) => values[name],
    );
    const { review, notes } = JSON.parse(repo.sh(line));
    values.REVISION = review.revision;
    values.FINGERPRINT ??= review.fingerprint;
    if (command.includes("--open")) [values.NOTE, values.THREAD] = [notes[0].id, notes[0].revision];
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
      ["human", 3, "resolved", 2],
      ["agent", 4, null, 0],
    ],
  );
});

test.run();
