// The page's state is plain objects. Whatever changes one asks for the page to be drawn again.
let draw = () => {};
let isDue = false;

/** "2 minutes ago" goes stale. */
const CLOCK_MS = 60_000;

export function redraw(): void {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

export function onRedraw(drawPage: () => void): void {
  draw = drawPage;
  setInterval(redraw, CLOCK_MS);
  redraw();
}
