import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { countLines } from "../../../core/changeset/diff-lines.ts";
import { compareText, groupBy, unique } from "../../../core/collections.ts";
import { digest } from "../../../core/digest.ts";
import { lastPlace, type NoteView } from "../../../core/review/view.ts";
import { plural } from "../../../core/text/wording.ts";
import type { Outgoing } from "../../export.ts";
import { fileFacts } from "../../text/file-facts.ts";
import { loadHighlighter } from "../../text/highlight.ts";
import { inReadingOrder, reviewTitle, describeSource, tally, verdictEntry } from "../describe.ts";
import { diffMarkup } from "./diff.ts";
import { type Content, Markup, markup, prose } from "./markup.ts";
import { STYLE } from "./style.ts";
import { remarkMarkup } from "./thread.ts";

interface Section {
  id: string;
  path: string;
  /** Undefined for a file that has notes but no change. */
  file: ChangedFile | undefined;
  notes: NoteView[];
}

/** One page that needs nothing else. It has no script, and its policy lets none run and nothing load. */
export async function htmlReport(
  { review, notes, verdicts }: Outgoing,
  files: readonly ChangedFile[],
): Promise<string> {
  const highlight = await loadHighlighter(files.map(({ path }) => path));
  const newNames = new Map(
    files.filter(({ status }) => status === "renamed").map((it) => [it.oldPath, it.path]),
  );
  const byPath = groupBy(inReadingOrder(notes), (note) => {
    const place = lastPlace(note);
    return place && ((place.side === "old" && newNames.get(place.path)) || place.path);
  });
  const changed = new Map(files.map((file) => [file.path, file]));
  const sections = unique([...changed.keys(), ...byPath.keys()])
    .filter((path) => path !== null)
    .sort(compareText)
    .map((path, at): Section => ({
      id: `file-${at + 1}`,
      path,
      file: changed.get(path),
      notes: byPath.get(path) ?? [],
    }));
  const general = byPath.get(null);
  const styleHash = Buffer.from(digest(STYLE), "hex").toString("base64");
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${reviewTitle(review)}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<h1>${reviewTitle(review)}</h1>
<p class="facts">${[review.title && review.id, describeSource(review), review.state, tally(notes)].filter(Boolean).join(" · ")}</p>
${review.summary && prose(review.summary)}
${verdicts.map((verdict) => remarkMarkup(verdictEntry(verdict)))}
</header>
<nav aria-label="Files">
<h2>${plural(sections.length, "file")}</h2>
<ul>${sections.map((it) => markup`<li><a href="#${it.id}"><span class="path">${it.path.split(/(?<=\/)/).map((part) => markup`${part}<wbr>`)}</span>${figures(it)}</a></li>\n`)}</ul>
</nav>
<main>
${general && markup`<section class="file"><h2>The whole review</h2>${diffMarkup(undefined, general, highlight)}</section>`}
${sections.map(
  (it) => markup`<details class="file" id="${it.id}" open>
<summary><h2 class="path">${it.path}</h2><span class="facts">${describeFile(it.file)}</span>${figures(it)}</summary>
${diffMarkup(it.file, it.notes, highlight)}</details>\n`,
)}</main>
</body>
</html>
`.source;
}

function figures({ file, notes }: Section): Content {
  const { added, removed } = countLines(file ? [file] : []);
  const open = notes.filter(({ status }) => status === "open").length;
  return markup`<span class="figures">${open > 0 && markup`<span class="count" title="${plural(open, "open note")}">${open}</span>`}${added > 0 && markup`<span class="plus">+${added}</span>`}${removed > 0 && markup`<span class="minus">−${removed}</span>`}</span>`;
}

function describeFile(file: ChangedFile | undefined): string {
  if (!file) return "not changed";
  const hasSource = (fact: string) => fact === "renamed" || fact === "copied";
  return fileFacts(file)
    .map((fact) => (hasSource(fact) ? `${fact} from ${file.oldPath}` : fact))
    .join(", ");
}
