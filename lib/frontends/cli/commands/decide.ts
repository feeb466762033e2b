import type { Decision } from "../../../core/review/event.ts";
import { STATUS_AFTER } from "../../../core/review/status.ts";
import { STATUS_LABELS } from "../../../core/text/labels.ts";
import { shortId } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { withGivenText } from "../message.ts";
import { TEXT, threadOptions, THREAD_WRITING } from "../options.ts";

function decision(name: Decision, summary: string) {
  const outcome = STATUS_LABELS[STATUS_AFTER[name]];
  return command({
    name,
    operands: "NOTE...",
    summary,
    options: { ...TEXT, ...THREAD_WRITING },
    async run(args, console) {
      const { decideNotes } = await import("../../../actions/decide.ts");
      const written = await withGivenText(args, (body) =>
        decideNotes(name, args.operands, { ...threadOptions(args, console), body }),
      );
      console.print(written, ({ notes }, { paint }) =>
        notes.map(({ id, changed, proposal }) => {
          const state = proposal
            ? `proposed as ${outcome}, and awaits a person`
            : changed
              ? `now ${outcome}`
              : "unchanged";
          return `Note ${paint.id(shortId(id))} is ${state}`;
        }),
      );
    },
  });
}

export const resolve = decision("resolve", "Mark notes as dealt with");
export const dismiss = decision("dismiss", "Mark notes as mistaken or not worth acting on");
export const acceptRisk = decision("accept-risk", "Mark notes as true, but left as they are");
export const reopen = decision("reopen", "Open settled notes again");
