import { command } from "../command.ts";
import { READING, readOptions } from "../options.ts";

export const log = command({
  name: "log",
  summary: "List the versions, with their commits and what happened in each",
  options: READING,
  async run(args, console) {
    const [{ reviewLog }, { drawLog }] = await Promise.all([
      import("../../../actions/log.ts"),
      import("../views/log.ts"),
    ]);
    await console.page(await reviewLog(readOptions(args, console)), drawLog);
  },
});
