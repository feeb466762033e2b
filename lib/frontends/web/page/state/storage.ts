// The browser's storage, which may be full or switched off. Neither stops the page.
type Area = "localStorage" | "sessionStorage";

export function recall(key: string, area: Area = "localStorage"): unknown {
  try {
    return JSON.parse(window[area].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

/** Undefined removes the key. */
export function remember(key: string, value: unknown, area: Area = "localStorage"): void {
  try {
    if (value === undefined) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
  } catch {
    // It is kept for as long as the page is open.
  }
}

export function rememberedKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}
