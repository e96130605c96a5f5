import { type Int64, MAX_INT64, MIN_INT64 } from '../bytes/int64.ts';

// MurmurHash3 (x64, 128 bits, seed 0) on pairs of 32-bit halves. The token is the first 64 bits.

const C1_HIGH = 0x87c3_7b91 | 0;
const C1_LOW = 0x1142_53d5;
const C2_HIGH = 0x4cf5_ad43;
const C2_LOW = 0x2745_937f;

/** Where the helpers leave their 64-bit result: the high half, then the low. */
const result = new Int32Array(2);

export function murmur3Token(bytes: Uint8Array, start: number, end: number): Int64 {
  if (start === end) return MIN_INT64;
  let high1 = 0;
  let low1 = 0;
  let high2 = 0;
  let low2 = 0;
  let at = start;
  for (; at + 16 <= end; at += 16) {
    scrambleFirst(wordAt(bytes, at + 4), wordAt(bytes, at));
    absorb(high1 ^ result[0], low1 ^ result[1], 27, high2, low2, 0x52dc_e729);
    high1 = result[0];
    low1 = result[1];
    scrambleSecond(wordAt(bytes, at + 12), wordAt(bytes, at + 8));
    absorb(high2 ^ result[0], low2 ^ result[1], 31, high1, low1, 0x3849_5ab5);
    high2 = result[0];
    low2 = result[1];
  }
  if (at + 8 < end) {
    readTail(bytes, at + 8, end);
    scrambleSecond(result[0], result[1]);
    high2 ^= result[0];
    low2 ^= result[1];
  }
  if (at < end) {
    readTail(bytes, at, end);
    scrambleFirst(result[0], result[1]);
    high1 ^= result[0];
    low1 ^= result[1];
  }
  return finish(high1, low1 ^ (end - start), high2, low2 ^ (end - start));
}

function wordAt(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

/** Up to eight bytes. Unlike the reference hash, Cassandra extends the sign of each over those above it. */
function readTail(bytes: Uint8Array, start: number, end: number): void {
  let high = 0;
  let low = 0;
  for (let index = 0; index < 8 && start + index < end; index++) {
    const signed = (bytes[start + index] << 24) >> 24;
    if (index < 4) low ^= signed << (8 * index);
    high ^= index < 4 ? signed >> 31 : signed << (8 * index - 32);
  }
  result[0] = high;
  result[1] = low;
}

function scrambleFirst(high: number, low: number): void {
  const productHigh = multiplyHigh(high, low, C1_HIGH, C1_LOW);
  const productLow = Math.imul(low, C1_LOW);
  const rotatedLow = (productLow << 31) | (productHigh >>> 1);
  result[0] = multiplyHigh((productHigh << 31) | (productLow >>> 1), rotatedLow, C2_HIGH, C2_LOW);
  result[1] = Math.imul(rotatedLow, C2_LOW);
}

function scrambleSecond(high: number, low: number): void {
  const productHigh = multiplyHigh(high, low, C2_HIGH, C2_LOW);
  const productLow = Math.imul(low, C2_LOW);
  const rotatedLow = (productHigh << 1) | (productLow >>> 31);
  result[0] = multiplyHigh((productLow << 1) | (productHigh >>> 31), rotatedLow, C1_HIGH, C1_LOW);
  result[1] = Math.imul(rotatedLow, C1_LOW);
}

/** (rotateLeft(value, bits) + other) × 5 + constant */
function absorb(high: number, low: number, bits: number, otherHigh: number, otherLow: number, constant: number): void {
  const sumLow = ((((low << bits) | (high >>> (32 - bits))) >>> 0) + (otherLow >>> 0)) * 5 + constant;
  result[0] = Math.imul(((high << bits) | (low >>> (32 - bits))) + otherHigh, 5) + ((sumLow / 2 ** 32) | 0);
  result[1] = sumLow;
}

function finish(high1: number, low1: number, high2: number, low2: number): Int64 {
  const firstHigh = addHigh(high1, low1, high2, low2);
  const firstLow = (low1 + low2) | 0;
  avalanche(addHigh(firstHigh, firstLow, high2, low2), (firstLow + low2) | 0);
  const secondHigh = result[0];
  const secondLow = result[1];
  avalanche(firstHigh, firstLow);
  const high = addHigh(result[0], result[1], secondHigh, secondLow);
  const low = (result[1] + secondLow) | 0;
  // The least token is the start of the ring, and belongs to no key.
  return high === MIN_INT64.high && low === 0 ? MAX_INT64 : { high, low };
}

function avalanche(high: number, low: number): void {
  const low1 = low ^ (high >>> 1);
  const high2 = multiplyHigh(high, low1, 0xff51_afd7 | 0, 0xed55_8ccd | 0);
  const low2 = Math.imul(low1, 0xed55_8ccd) ^ (high2 >>> 1);
  const high3 = multiplyHigh(high2, low2, 0xc4ce_b9fe | 0, 0x1a85_ec53);
  result[0] = high3;
  result[1] = Math.imul(low2, 0x1a85_ec53) ^ (high3 >>> 1);
}

function addHigh(aHigh: number, aLow: number, bHigh: number, bLow: number): number {
  return (aHigh + bHigh + (((aLow & bLow) | ((aLow | bLow) & ~(aLow + bLow))) >>> 31)) | 0;
}

function multiplyHigh(aHigh: number, aLow: number, bHigh: number, bLow: number): number {
  const middle = (Math.imul(aLow >>> 16, bLow & 0xffff) + (Math.imul(aLow & 0xffff, bLow & 0xffff) >>> 16)) | 0;
  const carry = (Math.imul(aLow & 0xffff, bLow >>> 16) + (middle & 0xffff)) >>> 16;
  return (
    (Math.imul(aLow >>> 16, bLow >>> 16) + (middle >>> 16) + carry + Math.imul(aHigh, bLow) + Math.imul(aLow, bHigh)) |
    0
  );
}
