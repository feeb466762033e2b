import { ReviewError } from "../../core/error.ts";
import { limitExceeded, LIMITS } from "../../core/limits.ts";
import { records, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The object ids of the refs below `folder`, by full name. A repository is opened with only some of them. */
export async function listRefs(repo: Repository, folder: string): Promise<Map<string, string>> {
  const output = await runGit(repo, ["for-each-ref", "--format=%(refname) %(objectname)", folder]);
  return new Map(records(output, "\n").map((line) => line.split(" ") as [string, string]));
}

/** The git notes in each ref below `folder`, by the ref's last name and the id of the annotated object. */
export async function readNotes(
  repo: Repository,
  folder: string,
): Promise<Map<string, Map<string, string>>> {
  const refs = [...(await listRefs(repo, folder))];
  let bytes = 0;
  const readRef = async ([ref, commit]: [string, string]) => {
    const notes = records(await runGit(repo, ["ls-tree", "-r", "-z", "--full-tree", commit])).map(
      async (entry) => {
        const [, oid, path = ""] = /^\d+ blob (\w+)\t([0-9a-f/]{40,})$/.exec(entry) ?? [];
        if (!oid) return [];
        const object = await repo.objects.read(oid);
        if (!object)
          throw new ReviewError("invalid_input", `this clone lacks a note of ${ref}`, {
            hint: "fetch the ref again",
          });
        bytes += object.size;
        if (!object.data || bytes > LIMITS.inputBytes.most)
          throw limitExceeded("inputBytes", folder);
        // Git spreads notes over folders named by the start of the id.
        return [[path.replaceAll("/", ""), object.data.toString()] as const];
      },
    );
    return [ref.slice(folder.length), new Map((await Promise.all(notes)).flat())] as const;
  };
  return new Map(await Promise.all(refs.map(readRef)));
}
