import { ReviewError } from "../core/error.ts";

export interface TypedLocation {
  path: string;
  start?: number;
  end?: number;
}

/** Reads `PATH`, `PATH:LINE` or `PATH:START-END`. A column after the line, as compilers print it, is dropped. */
export function parseLocation(text: string): TypedLocation {
  const match = /:(\d+)(?:-(\d+)|:\d+)?:?$/.exec(text);
  const path = match ? text.slice(0, match.index) : text;
  if (path === "" || /:[-\d,.]*$/.test(path)) throw malformed(`'${text}' is not a location`);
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
