import { command } from "../command.ts";
import { LOCATING, threadOptions, THREAD_WRITING } from "../options.ts";
import { drawMoved } from "../views/added.ts";

export const move = command({
  name: "move",
  operands: "NOTE LOCATION",
  summary: "Put an unplaced note on its code by hand",
  description: "The note follows its code from there, and keeps its original anchor.",
  options: { ...LOCATING, ...THREAD_WRITING },
  async run(args, console) {
    const { moveNote } = await import("../../../actions/move.ts");
    const {
      operands: [note = "", location = ""],
      side,
      quote,
    } = args;
    const written = await moveNote(
      note,
      { side, quote },
      { ...threadOptions(args, console), location },
    );
    console.print(written, drawMoved);
  },
});
