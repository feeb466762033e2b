/** highlight.js's name for each language, with the extensions and whole file names that mean it. */
const LANGUAGES = {
  bash: "sh bash zsh ksh bashrc zshrc",
  c: "c h",
  clojure: "clj cljs cljc edn",
  cmake: "cmake cmakelists.txt",
  cpp: "cc cpp cxx hh hpp hxx cu",
  csharp: "cs",
  css: "css",
  dart: "dart",
  dockerfile: "dockerfile containerfile",
  elixir: "ex exs",
  erlang: "erl hrl",
  fsharp: "fs fsx",
  go: "go",
  graphql: "graphql gql",
  groovy: "groovy gradle jenkinsfile",
  haskell: "hs",
  ini: "ini toml cfg editorconfig",
  java: "java",
  javascript: "js jsx mjs cjs",
  json: "json jsonc jsonl sarif",
  julia: "jl",
  kotlin: "kt kts",
  less: "less",
  lisp: "lisp el",
  lua: "lua",
  makefile: "mk makefile gnumakefile",
  markdown: "md markdown",
  nix: "nix",
  objectivec: "m mm",
  ocaml: "ml mli",
  perl: "pl pm",
  php: "php",
  powershell: "ps1 psm1",
  protobuf: "proto",
  python: "py pyi bzl",
  r: "r",
  ruby: "rb rake gemspec gemfile rakefile",
  rust: "rs",
  scala: "scala sbt",
  scss: "scss",
  sql: "sql",
  swift: "swift",
  typescript: "ts tsx mts cts",
  vim: "vim",
  xml: "xml html htm xhtml svg vue svelte plist",
  yaml: "yaml yml",
};

const BY_ENDING = new Map(
  Object.entries(LANGUAGES).flatMap(([language, endings]) =>
    endings.split(" ").map((ending) => [ending, language]),
  ),
);

export function languageOf(path: string): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  return BY_ENDING.get(name) ?? BY_ENDING.get(name.slice(name.lastIndexOf(".") + 1));
}
