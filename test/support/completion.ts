import { addNotes } from "../../lib/actions/add.ts";
import { decideNotes } from "../../lib/actions/decide.ts";
import { replyToNote } from "../../lib/actions/reply.ts";
import { source, topicRepo } from "./sandbox.ts";

/** A review of two commits and some awkward file names, with an open note, a resolved one and a reply. */
export async function repoToComplete() {
  const repo = topicRepo()
    .write("docs/my notes.md", source(3, 2))
    .write("größe.ts", source(3, 3))
    .write("it's $5.txt", source(3, 4))
    .write("line\nfeed", "x\n")
    .commit("Add the rest")
    .publish();
  const { notes, review } = await addNotes(
    [
      { key: "settled", body: "Rename this" },
      {
        key: "open",
        path: "a.ts",
        start: 2,
        suggestion: "fixed();",
        body: "Off by one: see\nthe \x1b[31mloop",
      },
    ],
    repo.options,
  );
  const [settled, open] = notes.map(({ id }) => id.slice(0, 8));
  await decideNotes("resolve", [settled], repo.options);
  await replyToNote(open, "Is it?", { ...repo.options, key: "reply" });
  return { repo, review: review.id, settled, open };
}
