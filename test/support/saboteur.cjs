// Preloaded into a command to make its Nth step go wrong. SABOTAGE is `kill N` or `full N`.
const childProcess = require("node:child_process");
const fs = require("node:fs");

const [kind, step] = process.env.SABOTAGE.split(" ");
const { writeFileSync } = fs;
let left = Number(step);

function strike() {
  if (--left > 0) return;
  writeFileSync(`${process.env.HOME}/struck`, "");
  if (kind === "kill") process.kill(process.pid, "SIGKILL");
  throw Object.assign(new Error("ENOSPC: no space left on device, write"), {
    code: "ENOSPC",
    syscall: "write",
  });
}

function before(owner, name, applies) {
  const original = owner[name];
  owner[name] = (...args) => {
    if (applies(...args)) strike();
    return original(...args);
  };
}

before(fs, "writeFileSync", (file) => typeof file === "number");
if (kind === "kill") {
  before(fs, "renameSync", (from) => from.includes("tmp_obj"));
  before(fs, "rmdir", () => true);
  before(childProcess, "spawn", (_, args) =>
    args.some((arg) => /^(--local|update-ref|fetch|push|-w)$/.test(arg)),
  );
}
