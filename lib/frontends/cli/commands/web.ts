import { SCHEMA } from "../../../core/review/view.ts";
import { command } from "../command.ts";
import { READING, wholeNumber, writeOptions, WRITING } from "../options.ts";

const { author, provenance, producer, sign } = WRITING;

export const web = command({
  name: "web",
  summary: "Read, comment and decide in the browser",
  description:
    "It serves on 127.0.0.1 until it is stopped. An address lets in one browser, once, and the next is printed when it has been used; with `--json`, as a line of its own.",
  examples: ["git review web --review login --port 7400 --no-open"],
  options: {
    port: {
      type: "string",
      value: "N",
      coerce: wholeNumber("port"),
      describe: "The port, if not the last one or any that is free",
    },
    open: { type: "boolean", negated: true, describe: "Open no browser" },
    ...READING,
    author,
    provenance,
    producer,
    sign,
  },
  async run(args, console) {
    const { runWeb } = await import("../../web/server/run.ts");
    const { revision: _, ...options } = writeOptions({ ...args, revision: undefined }, console);
    await runWeb({ ...options, port: args.port }, args.open ?? true, (url, isFirst) => {
      if (console.json) console.printJson({ schema: SCHEMA, url }, 0);
      else if (isFirst) console.write(`Serving at ${url}\nPress Ctrl-C to stop\n`);
      else console.write(`For another browser: ${url}\n`);
    });
  },
});
