import type { Output } from '../rows/output.ts';

// A Bloom filter over tokens, whose bits for one token share a cache line. It passes about one absent key in 300.
const BITS_PER_TOKEN = 13;
const LINE_BYTES = 64;
const PROBES = 7;

/** `tokens` holds high and low halves in turn. */
export function writeFilter(out: Output, tokens: readonly number[]): void {
  const lines = Math.max(1, Math.ceil(((tokens.length / 2) * BITS_PER_TOKEN) / (LINE_BYTES * 8)));
  const start = out.reserve(lines * LINE_BYTES);
  const filter = out.bytes.subarray(start, out.length).fill(0);
  for (let index = 0; index < tokens.length; index += 2) probe(filter, tokens[index], tokens[index + 1], true);
}

export function mayContain(filter: Uint8Array, high: number, low: number): boolean {
  return probe(filter, high, low, false);
}

function probe(filter: Uint8Array, high: number, low: number, set: boolean): boolean {
  // The low half picks the line, because the tokens of one SSTable may all have much the same high half.
  const line = ((low >>> 1) % (filter.length >>> 6)) * LINE_BYTES;
  let hash = high ^ low;
  for (let count = 0; count < PROBES; count++) {
    hash = (Math.imul(hash, 0x9e37_79b1) + 1) | 0;
    const at = line + (hash >>> 26);
    const bit = 1 << ((hash >>> 23) & 7);
    if (set) filter[at] |= bit;
    else if (!(filter[at] & bit)) return false;
  }
  return true;
}
