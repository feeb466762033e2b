// The waiting Node of warm-cli.ts. It evaluates the built program anew for each command, so no state carries over.
const {
  constants,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
} = require("node:fs");
const path = require("node:path");
const { Readable } = require("node:stream");

const PROGRAM = path.join(__dirname, "../../bin/git-review");
const folder = process.argv[2];
const requests = openSync(path.join(folder, "requests"), constants.O_RDONLY);

/** What the command has printed: runs of chunks, each for one descriptor. */
let output = [];

for (const [descriptor, stream] of [
  [1, process.stdout],
  [2, process.stderr],
]) {
  stream.write = (chunk) => {
    if (output.at(-1)?.descriptor !== descriptor) output.push({ descriptor, chunks: [] });
    output.at(-1).chunks.push(Buffer.from(chunk));
    return true;
  };
}

function reply(shell) {
  writeFileSync(path.join(folder, "replies"), `${shell}\n`);
  setImmediate(serve);
}

/** Has the shell print the output in its order, and give the exit status. */
function finish() {
  const prints = output.map(({ descriptor, chunks }, at) => {
    writeFileSync(path.join(folder, `output-${at}`), Buffer.concat(chunks));
    return `cat '${folder}/output-${at}' >&${descriptor};`;
  });
  for (const [emitter, event] of [
    [process, "exit"],
    [process.stdout, "error"],
  ])
    emitter.removeAllListeners(event);
  reply(`${prints.join(" ")} return ${process.exitCode ?? 0}`);
}

function serve() {
  if (readSync(requests, Buffer.alloc(1)) === 0) return void (process.exitCode = 0);
  const [cwd, count, ...rest] = readFileSync(path.join(folder, "command"), "utf8").split("\0");
  const words = rest.splice(0, Number(count)).slice(1);
  // Only a process of its own can be given bytes that are not UTF-8, or a directory that is gone.
  if (words.some((word) => word.includes("\ufffd")) || !existsSync(cwd))
    return reply('command git "$@"');

  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [, name, value] of rest.map((it) => /^([^=]+)=(.*)$/s.exec(it)).filter(Boolean))
    process.env[name] = value;
  process.chdir(cwd);
  process.argv = [process.execPath, PROGRAM, ...words];
  process.exitCode = 0;
  Object.defineProperty(process, "stdin", { value: Readable.from([]), configurable: true });
  output = [];

  // A command is over when its process would end.
  process.once("beforeExit", finish);
  delete require.cache[PROGRAM];
  require(PROGRAM);
}

// The program calls it only when it has nothing left to do, which `finish` hears of too.
process.exit = () => {};
process.on("uncaughtException", (error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exitCode = 1;
});
serve();
