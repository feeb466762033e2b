export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --ink: #1d2228; --faint: #59626d; --rule: #d5dae0; --accent: #0b5fc4;
  --added: #e4f8e9; --added-word: #b0ebbe; --removed: #fdebea; --removed-word: #f9c3c0;
  --good: #17692f; --bad: #b3231d; --caution: #805a00;
  --keyword: #a0226f; --string: #0d4f86; --literal: #87450a; --name: #5e35b1; --type: #0a6366;
  --mono: 12.5px/1.55 ui-monospace, "SF Mono", Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151a; --panel: #1b2027; --ink: #dfe4ea; --faint: #9aa4b0; --rule: #333b46; --accent: #6db1ff;
    --added: #142a1d; --added-word: #1d5030; --removed: #311a1c; --removed-word: #662a2c;
    --good: #62cf82; --bad: #ff8b84; --caution: #e5b94e;
    --keyword: #f491c8; --string: #9fd0ff; --literal: #f3b57a; --name: #c9adff; --type: #72d6d2;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0 auto; padding: 24px; max-width: 1500px; background: var(--page); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  display: grid; grid-template-columns: 280px minmax(0, 1fr); gap: 16px 24px; align-items: start;
}
header { grid-column: 1 / -1; max-width: 900px; }
header .remark { padding: 4px 0; border: 0; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 0; font-size: 14px; }
a { color: inherit; text-decoration: none; }
summary { cursor: pointer; display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: baseline; }
summary::before { content: "▸"; color: var(--faint); }
[open] > summary::before { content: "▾"; }
.facts, .byline, .place, .gist { color: var(--faint); }
p.facts { margin: 2px 0 12px; }
nav { position: sticky; top: 16px; max-height: calc(100vh - 32px); overflow: auto; }
nav ul { margin: 6px 0 0; padding: 0; list-style: none; }
nav a { display: flex; gap: 8px; align-items: baseline; padding: 4px 6px; border-radius: 5px; }
nav a:hover { background: var(--panel); }
.path { font: var(--mono); }
h2.path { font-weight: 600; }
.figures { margin-left: auto; display: flex; gap: 6px; font-size: 12px; white-space: nowrap; }
.plus { color: var(--good); }
.minus { color: var(--bad); }
.count { padding: 0 6px; border-radius: 9px; background: var(--accent); color: var(--page); }
.file { margin-bottom: 16px; border: 1px solid var(--rule); border-radius: 7px; overflow: clip; }
.file > summary, section.file > h2 { padding: 8px 12px; background: var(--panel); }
.file > summary { position: sticky; top: 0; z-index: 1; box-shadow: 0 1px var(--rule); }
.hunk { padding: 3px 12px; background: var(--panel); color: var(--faint); font: var(--mono); }
.line { display: grid; grid-template-columns: 7ch 7ch minmax(0, 1fr); font: var(--mono); }
.line > i { padding-right: 1ch; color: var(--faint); font-style: normal; text-align: right; user-select: none; }
.line > code, .suggestion > div {
  position: relative; padding: 0 1ch 0 2.5ch; min-height: 1.55em; font: var(--mono); white-space: pre-wrap; tab-size: 4;
}
.added { background: var(--added); }
.removed { background: var(--removed); }
.added > code::before, .suggestion > .added::before { content: "+"; position: absolute; left: 0.7ch; color: var(--good); }
.removed > code::before, .suggestion > .removed::before { content: "−"; position: absolute; left: 0.7ch; color: var(--bad); }
.noted { box-shadow: inset 3px 0 var(--accent); }
mark { color: inherit; background: var(--added-word); }
.removed mark { background: var(--removed-word); }
.keyword { color: var(--keyword); }
.string { color: var(--string); }
.literal { color: var(--literal); }
.name { color: var(--name); }
.type { color: var(--type); }
.comment { color: var(--faint); }
.threads { display: grid; grid-template-columns: minmax(0, 860px); gap: 8px; padding: 10px 12px; }
.thread { border: 1px solid var(--rule); border-radius: 7px; overflow: clip; scroll-margin-top: 56px; }
.thread:target { outline: 2px solid var(--accent); }
.thread > summary { padding: 6px 12px; background: var(--panel); font-size: 12px; }
.gist { flex: 1 1 0; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
[open] > summary > .gist { display: none; }
.place { margin-left: auto; }
.tag { padding: 0 7px; border: 1px solid; border-radius: 9px; color: var(--faint); }
.open > summary > .status { color: var(--accent); }
.resolved > summary > .status { color: var(--good); }
.medium > summary > .severity { color: var(--caution); }
.high > summary > .severity, .critical > summary > .severity { color: var(--bad); }
.remark { padding: 8px 12px; border-top: 1px solid var(--rule); }
.byline { margin: 0; font-size: 12.5px; }
time { white-space: nowrap; }
.byline b { color: var(--ink); }
.suggestion { margin: 0 12px 10px; border: 1px solid var(--rule); border-radius: 5px; overflow: clip; }
.suggestion > .byline { padding: 3px 8px; }
pre { margin: 0; padding: 8px 12px; background: var(--panel); font: var(--mono); white-space: pre-wrap; tab-size: 4; }
.quote { border-top: 1px solid var(--rule); }
.prose > * { margin: 6px 0 0; }
.prose :is(h1, h2, h3, h4, h5, h6) { margin-top: 10px; font-size: 14px; }
.prose code { font: var(--mono); }
.prose :not(pre) > code { padding: 1px 4px; border-radius: 4px; background: var(--panel); }
.prose blockquote { padding-left: 12px; border-left: 3px solid var(--rule); color: var(--faint); }
.prose table { border-collapse: collapse; }
.prose :is(th, td) { padding: 2px 8px; border: 1px solid var(--rule); }
@media (max-width: 860px) {
  body { grid-template-columns: minmax(0, 1fr); padding: 12px 8px; }
  nav { position: static; max-height: none; }
  .line { grid-template-columns: 5ch 5ch minmax(0, 1fr); }
  .line > i { white-space: nowrap; }
  .threads { padding: 8px 6px; }
}
`;
