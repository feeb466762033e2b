// CODEOWNERS as GitHub reads it. A line that GitHub would skip is an error here, as skipping it would leave
// its files to another owner, or to none.
import ignore from "ignore";
import { unique } from "../../core/collections.ts";
import type { OwnersOf } from "../../core/gate/owners.ts";
import { POLICY_FILE } from "../../core/gate/policy.ts";
import { memoize } from "../../core/memoize.ts";
import { meaningfulLines, policyFault } from "./fault.ts";
import { isAddress } from "./policy-file.ts";

/** The first that exists is used. */
export const CODEOWNERS_PATHS = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

/** @param handles the addresses of each handle and team, by its name in lower case */
export function parseCodeowners(
  file: string,
  content: string,
  handles: ReadonlyMap<string, readonly string[]>,
): OwnersOf {
  const rules = meaningfulLines(content).map(({ line, text }) => {
    const [, pattern = "", rest = ""] = /^((?:\\.|\S)+)(.*)$/s.exec(text) ?? [];
    if (/^!|^\\#/.test(pattern) || pattern.replace(/\\./g, "").includes("["))
      throw policyFault(file, line, "a pattern cannot start with ! or \\#, or have a [ ] range");
    const names = rest.replace(/\s#.*/s, "").toLowerCase().match(/\S+/g) ?? [];
    const owners = names.flatMap((name) => {
      const addresses = isAddress(name) ? [name] : handles.get(name);
      if (addresses) return addresses;
      const fault = name.startsWith("@")
        ? `${name} has no address; give it one under [owner "${name}"] in ${POLICY_FILE}`
        : `'${name}' is no address, handle or team`;
      throw policyFault(file, line, fault);
    });
    return { matcher: matcherOf(pattern), owners: unique(owners) };
  });
  return memoize((path) => rules.findLast(({ matcher }) => matcher.ignores(path))?.owners ?? []);
}

/** Patterns are those of gitignore, but `docs/*` does not reach into the folders in `docs`. */
function matcherOf(pattern: string) {
  const patterns = pattern.endsWith("/*") ? [pattern, `!${pattern}/`] : [pattern];
  return ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns);
}
