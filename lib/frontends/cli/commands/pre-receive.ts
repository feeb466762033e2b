import { command } from "../command.ts";

export const preReceive = command({
  name: "pre-receive",
  summary: "What the server's hook runs",
  hidden: true,
  options: {},
  async run(_, console) {
    const [{ checkPush }, { text }, { safeLine }] = await Promise.all([
      import("../../../actions/check-push.ts"),
      import("node:stream/consumers"),
      import("../../terminal/text.ts"),
    ]);
    const checked = await checkPush(await text(process.stdin), console.actionOptions);
    console.print(checked, ({ refusals }) => [
      ...refusals.flatMap(({ ref, message, details }) =>
        [`git review refuses ${ref}: ${message}`, ...details.map((it) => `  ${it}`)].map((it) =>
          safeLine(it),
        ),
      ),
      ...(refusals.some(({ details }) => details.length > 0)
        ? ["The server knows only what `git review sync` has sent. `git review check` tells more."]
        : []),
    ]);
    return checked.ok ? 0 : 1;
  },
});
