import { splitLines } from "../../../core/changeset/content.ts";
import { lastPlace, type NoteView } from "../../../core/review/view.ts";
import { placeName, shortId } from "../../../core/text/wording.ts";
import { notedLines, type ThreadEntry, threadEntries, writerName, traits } from "../describe.ts";
import { type Markup, markup, prose } from "./markup.ts";

/** One thread. A settled one is folded, and one that is not drawn beside its code quotes it. */
export function threadMarkup(note: NoteView, { quotes }: { quotes: boolean }): Markup {
  const { id, status, severity, body, suggestion, createdAt } = note;
  const place = lastPlace(note);
  const code = quotes ? notedLines(note) : null;
  const [gist] = body.trim().split("\n", 1);
  return markup`<details class="thread ${status} ${severity}" id="note-${id}"${status === "open" && markup` open`}>
<summary><span class="tag status">${status}</span>${traits(note).map((it) => markup`<span class="tag${it === severity && " severity"}">${it}</span>`)}<span class="gist">${gist}</span><a class="place" href="#note-${id}">${place?.start && `${placeName({ ...place, path: "" }).replace(":", place.start === place.end ? "line " : "lines ")} · `}${shortId(id)}</a></summary>
${code && markup`<pre class="quote">${code.lines.join("\n")}</pre>`}
${remarkMarkup({ speakerName: writerName(note), what: "wrote", at: createdAt, body })}
${suggestion !== null && suggestionMarkup(note, suggestion)}
${threadEntries(note).map(remarkMarkup)}
</details>\n`;
}

export function remarkMarkup({ speakerName: name, what, at, body }: ThreadEntry): Markup {
  return markup`<div class="remark"><p class="byline"><b><bdi>${name}</bdi></b> ${what} on <time datetime="${at}">${at.slice(0, 10)}</time></p>${body && prose(body)}</div>`;
}

function suggestionMarkup(note: NoteView, suggestion: string): Markup {
  const rows = (kind: string, lines: string[]) =>
    lines.map((line) => markup`<div class="${kind}">${line}</div>`);
  return markup`<div class="suggestion"><p class="byline">Suggested change</p>${rows("removed", notedLines(note)?.lines ?? [])}${rows("added", splitLines(suggestion))}</div>`;
}
