import { main } from "./main.ts";

// With nothing left to do, Node would still wait for V8's compilers and take the heap apart.
process.once("beforeExit", () => process.exit());

void main(process.argv.slice(2)).then((status) => (process.exitCode ||= status));
