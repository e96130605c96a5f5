import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { PartitionKey } from '../rows/source.ts';
import { copyInto, copyOf } from '../types/scalars.ts';
import { murmur3Token } from './token.ts';

// A key of one column is its value. In a composite key each value stands between its 16-bit length and a zero byte.

export function partitionKey(values: readonly Uint8Array[]): PartitionKey {
  const key = serializePartitionKey(values);
  if (key.length === 0) throw invalid('A partition key of one column cannot be empty: give it a value.');
  return partitionKeyFromBytes(key);
}

export function partitionKeyFromBytes(key: Uint8Array): PartitionKey {
  const token = murmur3Token(key, 0, key.length);
  return { high: token.high, low: token.low, key };
}

export function partitionKeyBytes(values: readonly Uint8Array[]): number {
  let size = values.length === 1 ? 0 : 3 * values.length;
  for (const value of values) size += value.length;
  return size;
}

export function serializePartitionKey(values: readonly Uint8Array[]): Uint8Array {
  const size = partitionKeyBytes(values);
  if (size > LIMITS.keyBytes) {
    throw invalid(`A partition key of ${size} bytes is over the limit of ${LIMITS.keyBytes}: use a shorter key.`);
  }
  if (values.length === 1) return values[0];
  const key = new Uint8Array(size);
  let at = 0;
  for (const value of values) {
    key[at] = value.length >> 8;
    key[at + 1] = value.length;
    copyInto(key, at + 2, value, 0, value.length);
    at += value.length + 3;
  }
  return key;
}

/** Where a value of a composite key starts. */
export function componentStart(bytes: Uint8Array, keyStart: number, index: number): number {
  let start = keyStart + 2;
  for (let skipped = 0; skipped < index; skipped++) start = componentEnd(bytes, start) + 3;
  return start;
}

export function componentEnd(bytes: Uint8Array, start: number): number {
  return start + ((bytes[start - 2] << 8) | bytes[start - 1]);
}

/** The values of a key of `count` columns. */
export function splitPartitionKey(key: Uint8Array, count: number): Uint8Array[] {
  if (count === 1) return [key];
  const values: Uint8Array[] = [];
  for (let start = 2; values.length < count; start = componentEnd(key, start) + 3) {
    values.push(copyOf(key, start, componentEnd(key, start)));
  }
  return values;
}
