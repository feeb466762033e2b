import { ReviewError } from "../../core/error.ts";

export interface TypedLocation {
  path: string;
  start?: number;
  end?: number;
}

/**
 * Reads `PATH`, `PATH:LINE` or `PATH:START-END`. A column after the line, as compilers print it, is dropped.
 * @param exists tells a file whose own name ends in a colon and a number
 */
export function parseLocation(text: string, exists = (_path: string) => false): TypedLocation {
  const lines = /:(\d+)(?:-(\d+))?$/.exec(text);
  if (lines && exists(text)) return { path: text };
  const isNamed = lines !== null && exists(text.slice(0, lines.index));
  const match = isNamed ? lines : /:(\d+)(?:-(\d+)|:\d+)?:?$/.exec(text);
  const path = match ? text.slice(0, match.index) : text;
  if (path === "" || (!isNamed && /:[-\d,.]*$/.test(path)))
    throw malformed(`'${text}' is not a location`);
  if (!match) return { path };
  const [start, end] = [Number(match[1]), Number(match[2] ?? match[1])];
  if (start === 0) throw malformed(`'${text}' names line 0, but lines are counted from 1`);
  if (!Number.isSafeInteger(Math.max(start, end)))
    throw malformed(`'${text}' names an impossible line`);
  if (end < start) {
    throw new ReviewError("invalid_input", `the range in '${text}' ends before it starts`, {
      hint: `write it as ${path}:${end}-${start}`,
    });
  }
  return { path, start, end };
}

function malformed(message: string): ReviewError {
  return new ReviewError("invalid_input", message, {
    hint: "write PATH, PATH:LINE or PATH:START-END",
  });
}
