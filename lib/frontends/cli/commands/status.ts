import { command } from "../command.ts";
import { READING, readOptions } from "../options.ts";

export const status = command({
  name: "status",
  summary: "See this review at a glance",
  options: READING,
  async run(args, console) {
    const [{ reviewStatus }, { drawStatus }] = await Promise.all([
      import("../../../actions/status.ts"),
      import("../views/status.ts"),
    ]);
    console.print(await reviewStatus(readOptions(args, console)), drawStatus);
  },
});
