import { safeLine } from "../../terminal/text.ts";
import { command } from "../command.ts";

export const doctor = command({
  name: "doctor",
  summary: "Check the set-up and the stored reviews, and say how to mend them",
  description: "It changes nothing. In JSON, `ok` says whether all is well.",
  options: {},
  async run(_, console) {
    const { diagnose } = await import("../../../actions/doctor.ts");
    console.print(await diagnose(console.actionOptions), ({ findings }, { paint }) =>
      findings.flatMap(({ message, fix }) =>
        fix === null
          ? `${paint.good("ok ")}  ${safeLine(message)}`
          : [`${paint.bad("fix")}  ${safeLine(message)}`, `     ${safeLine(fix)}`],
      ),
    );
  },
});
