import { command } from "../../command.ts";
import { writeOptions, WRITING } from "../../options.ts";

export const request = command({
  name: "request",
  operands: "[PERSON...]",
  summary: "Ask people for a review",
  description:
    "A person is an address, or a unique part of a name from the history, `.mailmap` or the reviews. It is in their `inbox` once both of you have run `sync`. With no name it only suggests people.",
  examples: ["git review request", "git review request reviewer@example.com"],
  options: { remove: { type: "boolean", describe: "Take the request back" }, ...WRITING },
  async run(args, console) {
    const [{ requestReview }, { drawRequested }] = await Promise.all([
      import("../../../../actions/request.ts"),
      import("../../views/request.ts"),
    ]);
    const { operands, remove = false } = args;
    const asked = await requestReview(operands, { ...writeOptions(args, console), remove });
    console.print(asked, (result) => drawRequested(result, remove));
  },
});
