import { command } from "../command.ts";
import { READER, readerOptions } from "./rounds/reader.ts";

export const status = command({
  name: "status",
  summary: "See this review at a glance",
  description:
    "It leads with what is yours to do: your threads, your unread files, and what others did since you last wrote.",
  options: READER,
  async run(args, console) {
    const [{ reviewStatus }, { drawStatus }] = await Promise.all([
      import("../../../actions/status.ts"),
      import("../views/status.ts"),
    ]);
    console.print(await reviewStatus(readerOptions(args, console)), drawStatus);
  },
});
