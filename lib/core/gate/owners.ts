import { groupBy, unique } from "../collections.ts";
import { type Reason, reason } from "../review/gate.ts";
import { speakerKey } from "../review/speaker.ts";
import { standingApprovals, type VerdictView } from "../review/verdicts.ts";
import { plural } from "../text/wording.ts";

/** The addresses of a path's owners, in lower case. Empty for a path that nobody owns. */
export type OwnersOf = (path: string) => readonly string[];

/** Everyone who owns any of the paths. */
export function ownersOfAny(ownersOf: OwnersOf | null, paths: readonly string[]): string[] {
  return ownersOf ? unique(paths.flatMap((path) => ownersOf(path))) : [];
}

/** One reason for each set of owners of which none has approved. */
export function ownerReasons(
  ownersOf: OwnersOf | null,
  changed: readonly string[],
  verdicts: readonly VerdictView[],
): Reason[] {
  if (!ownersOf) return [];
  const approvers = new Set(standingApprovals(verdicts).map(speakerKey));
  return [...groupBy(changed, (path) => ownersOf(path).join(" "))].flatMap(([key, paths]) => {
    const owners = key.split(" ");
    if (key === "" || owners.some((owner) => approvers.has(owner))) return [];
    const more = paths.length > 1 ? ` and ${plural(paths.length - 1, "more file")}` : "";
    const message = `an approval from ${owners.join(" or ")}, for ${paths[0]}${more}, is missing`;
    return { ...reason("owner_approval_missing", message), paths, owners };
  });
}
