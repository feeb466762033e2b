import { command } from "../command.ts";
import { READER, readerOptions } from "./rounds/reader.ts";

export const status = command({
  name: "status",
  summary: "See this review at a glance",
  description:
    "Besides the counts and verdicts: the files that you have yet to read, what others did since you last wrote, and the threads where it is your turn, agents' proposals first.",
  options: READER,
  async run(args, console) {
    const [{ reviewStatus }, { drawStatus }] = await Promise.all([
      import("../../../actions/status.ts"),
      import("../views/status.ts"),
    ]);
    console.print(await reviewStatus(readerOptions(args, console)), drawStatus);
  },
});
