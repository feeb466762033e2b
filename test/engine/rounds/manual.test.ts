import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../../support/needs.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const ID = /\b[0-9a-f]{8}\b/g;
const CART = `// Prices are in cents.
export function total(items) {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}
`;

/** Where the page begins: the author has pushed a branch, and the reviewer has it checked out. */
function pushedBranch() {
  const author = emptyRepo().write("cart.js", CART).commit("Add the cart").publish();
  author.sh("git switch -q -c coupons");
  author
    .edit("cart.js", (text) =>
      text
        .replace("return sum;", "sum -= coupon.cents;\n  return sum;")
        .replace("(items)", "(items, coupon)"),
    )
    .write("coupons.md", "A coupon takes a fixed amount off.\n")
    .commit("Take coupons");
  author.sh("git push -q -u origin coupons; git switch -q main");
  author
    .edit("cart.js", (text) => `${text}\nexport const EMPTY = [];\n`)
    .commit("Name the empty cart");
  author.sh("git push -q; git switch -q coupons");
  return { author, reviewer: author.clone("Reviewer", "-b coupons") };
}

test("the walk through two rounds prints what the manual shows", () => {
  const page = readFileSync(join(PROJECT, "docs/rounds.md"), "utf8");
  const steps = [...page.matchAll(/^```console\n([^]*?)^```$/gm)]
    .flatMap(([, block]) => block.split(/^(?=\w+\$ )/m))
    .map((step) => /^(\w+)\$ (.*)\n([^]*)/.exec(step).slice(1));
  assert.ok(steps.length > 10);
  const people = pushedBranch();
  const ids = new Map();
  const withRealIds = (text) => text.replace(ID, (id) => ids.get(id) ?? id);
  const timeless = (text) => text.replace(/(just now|\d+ minutes? ago) */g, "").trimEnd();
  for (const [person, line, shown] of steps) {
    const printed = people[person].run(`exec 2>&1; set +e\n${withRealIds(line)}`).stdout;
    const real = printed.match(ID) ?? [];
    shown.match(ID)?.forEach((id, at) => ids.has(id) || ids.set(id, real[at]));
    assert.fixture(timeless(printed), timeless(withRealIds(shown)), line);
  }
});

function firstOpenNote(person) {
  person.sh("git review sync");
  return person.notes("--status open")[0].id;
}

/** Runs a page's lines as someone. NOTE stands for the first open note. The browser has tests of its own. */
function follow(person, lines) {
  const script = lines.replace(/^git review web.*/m, "");
  const note = script.includes("NOTE") ? firstOpenNote(person) : "";
  return person.sh(script.replaceAll("NOTE", note).replaceAll(/ && /g, "\n"));
}

const blocksOf = (page) =>
  [...readFileSync(join(PROJECT, page), "utf8").matchAll(/^```sh\n([^]*?)^```$/gm)].map(
    ([, it]) => it,
  );

test("the README's first steps work", () => {
  const { author } = pushedBranch();
  author.sh("git review start; git review sync");
  const [, reviewing, answering] = blocksOf("README.md")[0].split(/^# .*\n/m);
  assert.match(follow(author.clone("Newcomer", ""), reviewing), "Sent 1 note and 1 approval");
  assert.match(follow(author, answering), /below zero[^]*Sent 1 resolved note/);
});

test("the four guides take a change from its request to its landing", () => {
  const { author } = pushedBranch();
  const [reviewer, lead] = [author.clone("Second", ""), author.clone("Lead", "")];
  const [asking, answering, reading, rereading, gating, tidying, fixing] =
    blocksOf("docs/README.md");
  follow(author, asking.replace("reviewer@", "second@"));
  assert.match(follow(reviewer, reading), /Your turn[^]*Sent 2 notes/);
  assert.match(follow(author, fixing), '"proposal":true');
  assert.match(follow(author, answering), /Applied[^]*is now resolved/);
  assert.match(follow(reviewer, rereading), /\+ +let sum = 0; \/\/ cents[^]*You approved/);
  assert.match(follow(lead, gating), "passes");
  assert.match(follow(lead, tidying), /Closed review[^]*This can go below zero/);
});

test.run();
