// Who was asked for a review, and asking more.
import { useEffect, useState } from "preact/hooks";
import type { Author } from "../../../../core/review/event.ts";
import { personName } from "../../../../core/team/people.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { app } from "../state/app.ts";
import { call, type Output } from "../state/connection.ts";
import { describeFailure, tellFailure } from "../state/notices.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { request } from "../state/writes.ts";
import { Banner, Dialog, IconButton, Message, Person, Pill } from "./bits.tsx";

const addressOf = ({ name, email }: Author) => email || name;

export function Reviewers({ page }: { page: ReviewPage }) {
  const requested = page.standing?.requested ?? [];
  return (
    <>
      {page.standing && requested.length === 0 && (
        <span class="muted">No reviewer has been asked</span>
      )}
      {requested.map(({ person, answered }, at) => (
        <span class="together">
          {at === 0 && <span class="muted">Reviewers</span>}
          <Person author={person} />
          {!answered && <Pill tone="caution">awaited</Pill>}
          <IconButton
            icon={answered ? "sync" : "x"}
            label={visibleLine(
              answered ? `Ask ${personName(person)} again` : `Stop asking ${personName(person)}`,
            )}
            onClick={() => request(page, [addressOf(person)], !answered).catch(tellFailure)}
          />
        </span>
      ))}
      <button class="last" onClick={() => app.show("request")}>
        Request a review
      </button>
    </>
  );
}

export function RequestDialog({ page }: { page: ReviewPage }) {
  const [typed, setTyped] = useState("");
  const [failure, setFailure] = useState("");
  const [suggestions, suggest] = useState<Output<"request">["suggestions"]>([]);
  const { review } = page.scope;
  useEffect(() => {
    // A name can be typed without suggestions, which need the code.
    call("request", { review, names: [], remove: false }, () => {}).then(
      (it) => suggest(it.suggestions),
      () => {},
    );
  }, [review]);
  const close = () => app.show(null);
  const ask = (names: string[]) =>
    request(page, names).then(close, (it) => setFailure(describeFailure(it)));
  const names = typed.split(",").flatMap((it) => it.trim() || []);
  return (
    <Dialog title="Request a review" onClose={close}>
      <div class="dialog-body">
        <div class="actions">
          <input
            class="grow"
            type="text"
            aria-label="Names or addresses"
            placeholder="Names or addresses, with commas between"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && names.length > 0 && ask(names)}
          />
          <button class="primary" disabled={names.length === 0} onClick={() => ask(names)}>
            Request
          </button>
        </div>
        {failure && (
          <Banner tone="bad">
            <Message text={failure} />
          </Banner>
        )}
        {suggestions.length > 0 && (
          <div class="box">
            <b class="box-title">Suggested</b>
            {suggestions.map(({ person, owns, lines }) => (
              <button class="entry" onClick={() => ask([addressOf(person)])}>
                <Person author={person} />
                <span class="grow clipped muted">
                  {owns > 0
                    ? `owns ${plural(owns, "changed file")}`
                    : `wrote ${plural(lines, "line")} nearby`}
                </span>
              </button>
            ))}
          </div>
        )}
      </div>
    </Dialog>
  );
}
