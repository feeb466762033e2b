// The real editors, each set up with the very lines that the manual gives.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { note, notesOf } from "../../support/lsp-review.ts";
import { findProgram, PROJECT, testIf } from "../../support/needs.ts";
import { source, topicRepo } from "../../support/sandbox.ts";
import { withTmux } from "../../support/tmux.ts";

const NVIM = process.env.NVIM_PROGRAM;
const HELIX = process.env.HELIX_PROGRAM;
const EMACS = process.env.EMACS_PROGRAM;
const FILE = "é 日本/a.py";

function fromManual(language) {
  const manual = readFileSync(join(PROJECT, "docs/editors.md"), "utf8");
  return manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

async function reviewed() {
  const repo = topicRepo().write(FILE, source(20, 2)).commit();
  await note(repo, 5, "Why this?", { path: FILE, suggestion: "better = '😀'" });
  await note(repo, 3, "In another file");
  return repo;
}

/** What each editor does: a line is typed at the top, a reply is sent, and the suggestion is applied and saved. */
async function checkOutcome(repo) {
  const [{ replies, status }] = await notesOf(repo);
  assert.equal([replies.map(({ body }) => body), status], [["Because"], "resolved"]);
  assert.is(repo.read(FILE), `typed\n${source(20, 2).replace(/.*, 2005\);/, "better = '😀'")}`);
}

const NVIM_SCRIPT = String.raw`
local function wait(what, test) assert(vim.wait(90000, test, 20), "never came: " .. what) end
local function line() return (vim.diagnostic.get(0)[1] or { lnum = -1 }).lnum + 1 end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") end
local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(it) return vim.startswith(it.title, title) end })
end
local function write(title, words)
  act(title)
  wait("a draft", function() return text():find("Send:") end)
  local draft = vim.api.nvim_buf_get_name(0)
  vim.cmd("normal! i" .. words)
  vim.cmd([[write | %s/\[ \]/[x]/ | write]])
  wait("sending", function() return not vim.uv.fs_stat(draft) end)
  vim.cmd("buffer #")
end

local ok, failure = pcall(function()
  wait("both files' diagnostics", function() return #vim.diagnostic.get() == 2 and line() == 5 end)
  vim.cmd("normal! ggOtyped")
  wait("following", function() return line() == 6 end)
  vim.cmd("6")
  vim.lsp.buf.hover()
  wait("hover", function() return vim.b.lsp_floating_preview end)
  local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
  assert(vim.list_contains(hover, "> Why this?"), vim.inspect(hover))
  vim.lsp.codelens.enable()
  wait("lenses", function() return #vim.lsp.codelens.get({ bufnr = 0 }) == 2 end)
  write("Reply", "Because")
  vim.cmd("normal! ggVj")
  write("Add a note on lines 1-2", "On unsaved lines")
  vim.cmd("6 | let &undolevels = &undolevels")
  act("Apply")
  wait("the edit", function() return text():find("better") end)
  vim.cmd("undo")
  assert(text():find("^typed") and not text():find("better"), "not undone")
  vim.cmd("redo")
  wait("the command", function() return vim.fn.execute("messages"):find("saving the file") end)
  vim.cmd("write")
  wait("resolving", function() return vim.fn.execute("messages"):find("review: resolved") end)
end)
if not ok then print(failure) end
vim.cmd(ok and "qall!" or "cquit")
`;

testIf(NVIM, "NVIM_PROGRAM")("Neovim", async () => {
  const repo = await reviewed();
  repo.write("../.config/nvim/init.lua", fromManual("lua")).write("../script.lua", NVIM_SCRIPT);
  repo.sh(
    `"${NVIM}" --headless "${FILE}" -c 'lua vim.schedule(function() dofile("../script.lua") end)' </dev/null`,
  );
  await checkOutcome(repo);
  const { body, anchor } = (await notesOf(repo))[2];
  assert.equal([body, anchor.current.start, anchor.current.end], ["On unsaved lines", 1, 2]);
});

testIf(HELIX && findProgram("tmux"), "HELIX_PROGRAM and tmux")("Helix", async () => {
  const repo = await reviewed();
  repo.write("../.config/helix/languages.toml", fromManual("toml"));
  await withTmux(repo, { columns: 140 }, async (tmux) => {
    const keys = (text) => {
      tmux.type(text);
      tmux.press("Enter");
    };
    const escape = async () => {
      tmux.press("Escape");
      await tmux.sees(" NOR ");
    };
    await tmux.enter(`"${HELIX}" "${FILE}"`);
    await tmux.sees(/● +5 /);
    tmux.type("Otyped");
    await tmux.sees(" INS ");
    await escape();
    await tmux.sees(/● +6 /);
    tmux.type(" D");
    await tmux.sees("Reviewer: In ano");
    tmux.press("Escape");
    await tmux.sees((screen) => !screen.includes("Reviewer: In ano"));
    tmux.type("6gg k");
    await tmux.sees("Suggests:");
    tmux.type(" a");
    await tmux.sees("Reply to Reviewer");
    tmux.press("Down", "Enter");
    await tmux.sees("Send: [ ]");
    tmux.type("iBecause");
    await tmux.sees(" INS ");
    await escape();
    keys(String.raw`/\[`);
    keys(";lrx:wbc");
    await tmux.sees("(suggestion, 1");
    tmux.type("6gg a");
    await tmux.sees("Apply the suggestion");
    tmux.press("Enter");
    await tmux.sees("saving the file");
    keys(":w");
    await tmux.sees((screen) => !/● +\d/.test(screen));
    keys(":quit-all");
    await tmux.enter("");
  });
  await checkOutcome(repo);
});

const EMACS_SCRIPT = String.raw`
(require 'eglot)
(setq eglot-sync-connect 90 eglot-connect-timeout 90)
(defun wait (what test)
  (let ((end (+ (float-time) 90)))
    (while (not (funcall test))
      (when (> (float-time) end) (error "Never came: %s" what))
      (accept-process-output nil 0.02))))
(defun at-line (line)
  (lambda ()
    (flymake-start)
    (equal (mapcar (lambda (it) (line-number-at-pos (flymake-diagnostic-beg it))) (flymake-diagnostics))
           (and line (list line)))))
(defun act (title)
  (goto-char (point-min))
  (forward-line 5)
  (eglot-execute (eglot-current-server)
                 (seq-find (lambda (it) (string-prefix-p title (plist-get it :title)))
                           (eglot-code-actions (point) (point)))))
(defun draft () (seq-find (lambda (it) (string-prefix-p "reply-" (buffer-name it))) (buffer-list)))

(find-file "${FILE}")
(call-interactively 'eglot)
(wait "a diagnostic" (at-line 5))
(wait "another file's" (lambda () (= 2 (length (flymake--project-diagnostics)))))
(insert "typed\n")
(eglot--signal-textDocument/didChange)
(wait "following" (at-line 6))
(forward-line 4)
(let (hover)
  (set-window-buffer nil (current-buffer))
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
  (wait "hover" (lambda () (and hover (string-match-p "^    Why this" hover)))))
(save-current-buffer
  (act "Reply")
  (wait "a draft" 'draft)
  (set-buffer (draft))
  (insert "Because")
  (search-forward "[ ]")
  (replace-match "[x]")
  (save-buffer)
  (wait "sending" (lambda () (not (file-exists-p buffer-file-name)))))
(act "Apply")
(save-buffer)
(wait "resolving" (lambda () (with-current-buffer "*Messages*" (string-match-p "review: resolved" (buffer-string)))))
(wait "no diagnostic" (at-line nil))
(eglot-shutdown (eglot-current-server) nil 90)
`;

testIf(EMACS, "EMACS_PROGRAM")("Emacs", async () => {
  const repo = await reviewed();
  repo.write("../init.el", fromManual("elisp"));
  repo.write("../script.el", `;; -*- lexical-binding: t -*-${EMACS_SCRIPT}`);
  repo.sh(`"${EMACS}" --batch -l ../init.el -l ../script.el </dev/null`);
  await checkOutcome(repo);
});

test.run();
