import { command } from "../command.ts";
import { LOCATING, writeOptions, WRITING } from "../options.ts";
import { drawMoved } from "../views/added.ts";

export const move = command({
  name: "move",
  operands: "NOTE LOCATION",
  summary: "Place a stale or ambiguous note by hand",
  description: "The note follows its code from there, and keeps its original anchor.",
  options: { ...LOCATING, ...WRITING },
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
      { ...writeOptions(args, console), location },
    );
    console.print(written, drawMoved);
  },
});
