// A Bloom filter of a text's runs of three characters. It rules out most searches, and keeps no text.

/** With this many bits for each run, one that is absent passes about once in nine times. */
const BITS_PER_TRIGRAM = 8;

function trigramsOf(text: string): Set<number> {
  const hashes = new Set<number>();
  for (let at = 0; at + 3 <= text.length; at++) {
    let hash = 0x811c9dc5;
    for (let next = at; next < at + 3; next++)
      hash = Math.imul(hash ^ text.charCodeAt(next), 0x01000193);
    hashes.add((hash ^ (hash >>> 15)) >>> 0);
  }
  return hashes;
}

/** Six bits to a printable character. */
const [WIDTH, ZERO] = [6, 48];

export function trigramFilter(text: string): string {
  const hashes = trigramsOf(text);
  const cells = new Uint8Array(Math.ceil((hashes.size * BITS_PER_TRIGRAM) / WIDTH) + 1);
  for (const hash of hashes) {
    const at = Math.floor(hash / WIDTH) % cells.length;
    cells[at] = (cells[at] ?? 0) | (1 << (hash % WIDTH));
  }
  return Array.from(cells, (bits) => String.fromCharCode(ZERO + bits)).join("");
}

/** Gives a test that is false only for the filter of a text without `part`. */
export function mayContain(part: string): (filter: string) => boolean {
  const hashes = [...trigramsOf(part)];
  return (filter) =>
    hashes.every((hash) => {
      const bits = filter.charCodeAt(Math.floor(hash / WIDTH) % filter.length) - ZERO;
      return (bits & (1 << (hash % WIDTH))) !== 0;
    });
}
