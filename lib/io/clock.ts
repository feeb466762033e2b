/** Milliseconds on a clock that never jumps. `performance.now()` is one too, but is slow to load. */
export function steadyTime(): number {
  return process.uptime() * 1000;
}
