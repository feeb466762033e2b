// A terminal sends the letter that was typed, not the key. With another alphabet switched on, a letter
// stands for the key that has it.

/** Each layout's letters, above the keys that they are on in the US layout. */
const LAYOUTS = [
  // Russian, and the letters in which Ukrainian and Belarusian differ from it.
  ["йцукенгшщзхъфывапролдячсмитьіїў", "qwertyuiop[]asdfghjklzxcvbnms]o"],
  ["ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЯЧСМИТЬІЇЎ", "QWERTYUIOP{}ASDFGHJKLZXCVBNMS}O"],
  // Greek.
  ["ερτυθιοπασδφγηξκλζχψωβνμ", "ertyuiopasdfghjklzxcvbnm"],
  ["ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ", "ERTYUIOPASDFGHJKLZXCVBNM"],
] as const;

const KEY_OF = new Map(
  LAYOUTS.flatMap(([letters, keys]) => letters.split("").map((it, at) => [it, keys.charAt(at)])),
);

export function usKey(typed: string): string {
  return KEY_OF.get(typed) ?? typed;
}
