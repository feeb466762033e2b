import type { Place } from "../../../core/anchor/anchor.ts";
import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { ForgeDiff, ForgeComment } from "../../../core/forge/model.ts";
import { type Level, type Route, routePast, routeTo } from "../../../core/forge/route.ts";
import type { Author } from "../../../core/review/event.ts";
import type { Note } from "../../../core/review/review.ts";
import type { AnchorView } from "../../../core/review/view.ts";
import type { BodyParts } from "../../../formats/forge/body.ts";
import {
  placeHeading,
  replyHeading,
  commentHeadings,
  writeWords,
} from "../../../formats/forge/words.ts";
import { vettePostBehind } from "../vette-links.ts";

const LOST = "its lines are not in the pull request's head";

/** Says where a review's sayings go in a pull request's head, and how they read there. */
export class Composer {
  readonly #poster: Author;
  readonly #head: string;
  readonly #anchors: ReadonlyMap<string, AnchorView | null>;

  /** @param anchors each note's place in `head`, by its id */
  constructor(poster: Author, head: string, anchors: ReadonlyMap<string, AnchorView | null>) {
    this.#poster = poster;
    this.#head = head;
    this.#anchors = anchors;
  }

  /** Where the note is in the head, else where it was put. */
  place(note: Note): Place | null {
    return this.#anchors.get(note.id)?.current ?? note.followed?.anchor ?? null;
  }

  route(note: Note, diff: ForgeDiff): Route {
    const place = this.place(note);
    if (!place) return { spots: [], reasons: [] };
    return this.#anchors.get(note.id)?.current
      ? routeTo(place, this.#head, diff)
      : routePast(place, LOST, this.#head, diff);
  }

  /** A note that sits at `level` names the place that it could not have. */
  note(local: LocalComment, level: Level): BodyParts {
    const place = this.place(local.note);
    const anchor = this.#anchors.get(local.id);
    const isThere = level === "line" || (level === "file" && place?.start === null);
    const forgeComment = anchor?.current ? "" : " (as it was when this was written)";
    const headings = place && !isThere ? [placeHeading(place, forgeComment)] : [];
    return this.#parts(local, headings, level === "line" && isIntact(local.note, anchor));
  }

  /** @param first the first remark of its thread */
  reply(local: LocalComment, first: ForgeComment | undefined): BodyParts {
    return this.#parts(local, first && !first.position ? [replyHeading(first.url)] : [], false);
  }

  #parts(local: LocalComment, headings: string[], applicable: boolean): BodyParts {
    const wording = latestWording(local);
    // What was pulled stands under its author's name already.
    const more = local.source === null ? commentHeadings(local, this.#poster) : [];
    return {
      heading: [...headings, ...more].join(" · ") || null,
      text: writeWords(wording, applicable),
      marker: { id: local.id, version: wording.version, ...vettePostBehind(local)?.marker },
    };
  }
}

/** Whether the lines are still those that a suggestion was made for. */
function isIntact({ followed }: Note, anchor: AnchorView | null | undefined): boolean {
  const { current, code } = anchor ?? {};
  if (!current?.start || !current.end || !code) return false;
  const lines = code.lines.slice(current.start - code.start, current.end + 1 - code.start);
  return lines.join("\n") === followed?.anchor.text;
}
