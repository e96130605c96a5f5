import { compareBytes, type Page } from './output.ts';

/** A signed 64-bit integer as two signed halves: a token or a timestamp. */
export interface Int64 {
  readonly high: number;
  readonly low: number;
}

/** Partitions sort by token, then by the unsigned bytes of their key. */
export interface PartitionKey extends Int64 {
  readonly key: Uint8Array;
}

/** A key that lies in a page. */
export interface KeyWindow extends Page {
  readonly keyStart: number;
  readonly keyEnd: number;
}

export interface PartitionWindow extends KeyWindow, Int64 {}

/** Both ends are included. An empty key stands before every partition of its token. */
export interface PartitionRange {
  readonly from: PartitionKey;
  readonly through: Int64;
}

/** The rows with keys at or after `start` and before `end`. No row's key begins with 0xff. */
export interface Slice {
  readonly start: Uint8Array;
  readonly end: Uint8Array;
}

export const NO_KEY = new Uint8Array(0);
export const EVERY_ROW: readonly Slice[] = [{ start: NO_KEY, end: Uint8Array.of(0xff) }];
export const EVERY_PARTITION: PartitionRange = {
  from: { high: -0x8000_0000, low: 0, key: NO_KEY },
  through: { high: 0x7fff_ffff, low: -1 },
};

export function compareHalves(aHigh: number, aLow: number, bHigh: number, bLow: number): number {
  if (aHigh !== bHigh) return aHigh < bHigh ? -1 : 1;
  if (aLow === bLow) return 0;
  return aLow >>> 0 < bLow >>> 0 ? -1 : 1;
}

/** Rounds past 2^53, but never against the order, so it serves for bounds. */
export function approximate(high: number, low: number): number {
  return high * 2 ** 32 + (low >>> 0);
}

export function compareKeys(a: KeyWindow, b: KeyWindow): number {
  return compareBytes(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd);
}

export function compareKeyTo(window: KeyWindow, key: Uint8Array): number {
  return compareBytes(window.bytes, window.keyStart, window.keyEnd, key, 0, key.length);
}

export function comparePartitions(a: PartitionWindow, b: PartitionWindow): number {
  return compareHalves(a.high, a.low, b.high, b.low) || compareKeys(a, b);
}

export function copyKey(window: KeyWindow): Uint8Array {
  return window.bytes.slice(window.keyStart, window.keyEnd);
}

export function copyPartitionKey(window: PartitionWindow): PartitionKey {
  return { high: window.high, low: window.low, key: copyKey(window) };
}
