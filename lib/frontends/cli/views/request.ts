import type { ReviewRequested } from "../../../actions/request.ts";
import type { Author } from "../../../core/review/event.ts";
import { plural } from "../../../core/text/wording.ts";
import { formatAuthor } from "../../../formats/text/author.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { indent } from "../../terminal/thread.ts";

const nameOf = (person: Author) => safeLine(person.name ? formatAuthor(person) : person.email);

export function drawRequested(
  { people, suggestions }: ReviewRequested,
  removed: boolean,
): string[] {
  if (people.length > 0) {
    return people.map(({ person, changed }) => {
      const name = nameOf(person);
      if (removed) return changed ? `No longer asking ${name}` : `${name} was not asked`;
      return changed ? `Asked ${name} for a review` : `${name} is already asked`;
    });
  }
  const how = "Ask with: git review request PERSON";
  if (suggestions.length === 0) return ["Nobody else owns these files or wrote these lines", how];
  const rows = suggestions.map(({ person, owns, lines }) => [
    nameOf(person),
    [
      ...(owns > 0 ? [`owns ${plural(owns, "changed file")}`] : []),
      ...(lines > 0 ? [`wrote ${plural(lines, "line")} here`] : []),
    ].join(", "),
  ]);
  return ["You could ask", ...indent(table(rows)), how];
}
