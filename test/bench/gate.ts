// `check` under a policy with signers. It needs `ssh-keygen`.
import { addNotes, decideNotes } from "../../lib/index.ts";
import { approve, makeKeys, signed } from "../support/gate.ts";
import { printTable, timeRatio } from "./measure.ts";
import { changeOf, notesOn } from "./repositories.ts";

const [FILES, NOTES, WRITES] = [50, 1000, 50];

/** An approved change with 1,000 notes, where `write` makes each of the other signed writes. */
async function signedReview(write) {
  const repo = changeOf(FILES);
  repo.sh("git switch -q main");
  repo.write(".signers", makeKeys(repo, ["Reviewer"]));
  repo.write(".reviewconfig", "[check]\napprovals = 1\nsigners = .signers\n").commit("Policy");
  repo.sh("git rebase -q main topic; sleep 1; git update-index -q --refresh");
  await write(repo, signed(repo, "Reviewer"), notesOn(FILES, NOTES));
  await approve(repo, "Reviewer", signed(repo, "Reviewer"));
  return repo;
}

const inBatches = await signedReview(async (_, options, notes) => {
  for (let at = 0; at < WRITES; at++)
    await addNotes(notes.slice((at * NOTES) / WRITES, ((at + 1) * NOTES) / WRITES), options);
});
const resolved = await signedReview(async (repo, options, notes) => {
  const severe = notes.map((note, at) => (at < WRITES ? { ...note, severity: "high" } : note));
  for (const { id } of (await addNotes(severe, repo.options)).notes.slice(0, WRITES))
    await decideNotes("resolve", [id], options);
});
printTable(
  "The gate, with 1,000 notes and a signed approval",
  ["50 signed writes that", "`check`"],
  [
    ["add the notes", timeRatio(inBatches, "git review check")],
    ["each resolve a severe note", timeRatio(resolved, "git review check")],
  ],
);
