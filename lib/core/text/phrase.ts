// Messages and hints that mention an action or an option. The mention is data, so that each front
// end can put it in its own terms: `--max-bytes` on the command line is `maxBytes` over MCP.

/** An option, by its name in the library, with an example of its value. */
export interface OptionMention {
  option: string;
  value?: string | undefined;
}

/** An action, by the name of its command, with its operands and options. */
export interface ActionMention {
  action: string;
  words: readonly (string | OptionMention)[];
}

/** How one front end writes mentions. */
export interface Spelling {
  option(mention: OptionMention): string;
  action(mention: ActionMention): string;
}

export interface Phrase {
  parts: readonly (string | OptionMention | ActionMention)[];
}

/** Plain text, or text with mentions. */
export type Sentence = string | Phrase;

export function option(name: string, value?: string): OptionMention {
  return { option: name, value };
}

export function action(name: string, ...words: ActionMention["words"]): ActionMention {
  return { action: name, words };
}

/** A template tag: phrase`leave out ${option("since")}`. */
export function phrase(
  texts: TemplateStringsArray,
  ...values: (Sentence | number | OptionMention | ActionMention)[]
): Phrase {
  const partsOf = (value: (typeof values)[number] = ""): Phrase["parts"] =>
    typeof value !== "object" ? [`${value}`] : "parts" in value ? value.parts : [value];
  return { parts: texts.flatMap((text, at) => [text, ...partsOf(values[at])]) };
}

/** Options whose flag is not their name with dashes. */
const FLAGS: Record<string, string> = {
  body: "-m",
  summary: "-m",
  bodyFile: "-F",
  fresh: "--new",
  ignoreSpace: "-w",
  suggestion: "--suggest",
  paths: "--path",
  hunks: "--hunk",
  notes: "--note",
};

/** The default spelling, which the library's `message` and `hint` strings have too. */
export const COMMAND_LINE: Spelling = {
  option({ option: name, value }) {
    const flag = FLAGS[name] ?? `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    return value === undefined ? flag : `${flag} ${value}`;
  },
  action({ action: name, words }) {
    const typed = words.map((word) =>
      typeof word === "string" ? word : COMMAND_LINE.option(word),
    );
    return `\`${["git review", name, ...typed].join(" ")}\``;
  },
};

export function spell(sentence: Sentence, spelling: Spelling = COMMAND_LINE): string {
  if (typeof sentence === "string") return sentence;
  return sentence.parts
    .map((it) =>
      typeof it === "string" ? it : "option" in it ? spelling.option(it) : spelling.action(it),
    )
    .join("");
}
