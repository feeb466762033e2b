import type { Message, Rule, Run } from "./sarif-log.ts";

/** Tools that write a message as it is, so that their `{{` is two braces. */
const UNESCAPED = /^(ruff|eslint|biome|git review)$/i;

/**
 * A message as text: looked up by its id, with its arguments put in.
 * @param placeOf names the related location that a link such as `[text](1)` leads to
 */
export function messageOf(
  { tool: { driver } }: Run,
  message: Message,
  rule: Rule | undefined,
  placeOf: (id: number) => string | undefined,
): string {
  const { id, arguments: values } = message;
  const named = id ? [rule?.messageStrings?.[id], driver.globalMessageStrings?.[id]] : [];
  const template = [message, ...named, rule?.shortDescription]
    .map((it) => it?.markdown || it?.text)
    .find(Boolean);
  if (!template || (!values && UNESCAPED.test(driver.name))) return template ?? "";
  // Each value goes in a few times at most, so that a small file cannot make a huge message.
  let room = 4 * (values ?? []).reduce((sum, value) => sum + value.length, template.length + 100);
  const within = (value: string, mark: string) => ((room -= value.length) < 0 ? mark : value);
  return template
    .replace(/\{\{|\}\}|\{(\d+)\}/g, (mark, index?: string) =>
      index === undefined ? mark.charAt(0) : within(values?.[Number(index)] ?? mark, mark),
    )
    .replace(/\[((?:[^\\[\]]|\\.){1,1000})\]\((\d+)\)/g, (mark, text: string, target: string) => {
      const place = placeOf(Number(target));
      // Without such a location it is code, as in `handlers[name](1)`.
      if (place === undefined) return mark;
      return within(text.replace(/\\([[\]\\])/g, "$1") + (place && ` (${place})`), mark);
    });
}
