import { runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** What a file's attributes do to it in this clone. A driver that is not set up here does nothing. */
export interface Attributes {
  /** The filter that turns the file on disk into what git stores. */
  filter: string | null;
  /** Its `working-tree-encoding`. Git stores such a file as UTF-8. */
  encoding: string | null;
  /** The diff driver that shows it as other text. */
  textconv: string | null;
  generated: boolean;
}

const NAMES = ["filter", "working-tree-encoding", "diff", "linguist-generated"];

/** The attributes of all the paths, from one run of git. */
export async function readAttributes(
  repo: Repository,
  paths: readonly string[],
): Promise<Map<string, Attributes>> {
  if (paths.length === 0) return new Map();
  const input = paths.map((path) => `${path}\0`).join("");
  const output = await runGit(repo, ["check-attr", "-z", "--stdin", ...NAMES], { input });
  // Each answer is a path, a name and a value, which may be empty.
  const values = output
    .toString()
    .split("\0")
    .filter((_, at) => at % 3 === 2);
  const has = (key: string) => Boolean(repo.config.get(key));
  return new Map(
    paths.map((path, at) => {
      const [filter = "", encoding = "", diff = "", generated = ""] = values.slice(
        at * NAMES.length,
        (at + 1) * NAMES.length,
      );
      const attributes = {
        filter: has(`filter.${filter}.clean`) || has(`filter.${filter}.process`) ? filter : null,
        encoding: /^(unspecified|unset|set|utf-?8|)$/i.test(encoding) ? null : encoding,
        textconv: has(`diff.${diff}.textconv`) ? diff : null,
        generated: generated === "set" || generated === "true",
      };
      return [path, attributes];
    }),
  );
}

/** Whether any filter or textconv is set up. Without one, no attribute can name one. */
export function hasDrivers({ config }: Repository): boolean {
  return config.settings.some(({ key }) =>
    /^filter\..+\.(clean|process)$|^diff\..+\.textconv$/.test(key),
  );
}
