import { readInt32 } from '../bytes/int64.ts';
import { type Entry, vectorElementEnd, vectorElementStart } from './composite.ts';
import { compareDecimals, decodeDecimal } from './numbers/decimal.ts';
import { EXACT_POWERS_OF_TEN } from './numbers/floating.ts';
import { decodeSmallVarint, SMALL_VARINT_BYTES, significantStart } from './numbers/varint.ts';
import { decodeDouble, decodeFloat } from './scalars.ts';
import { fixedLength, nestedTypes } from './traits.ts';
import type { CqlType, NativeKind } from './type.ts';

/** Orders two valid values, each given as a range of bytes. An empty value sorts first. */
export type Comparator = (
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
) => number;

export type ValueComparator = (a: Uint8Array, b: Uint8Array) => number;

export const compareBytes: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  for (let index = 0; index < shared; index++) {
    const order = a[aStart + index] - b[bStart + index];
    if (order !== 0) return order;
  }
  return aEnd - aStart - (bEnd - bStart);
};

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && compareBytes(a, 0, a.length, b, 0, b.length) === 0;
}

// Each comparator tests for empty values itself: a shared wrapper would make the call inside it megamorphic.

const compareSigned: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  return (a[aStart] ^ 0x80) - (b[bStart] ^ 0x80) || compareBytes(a, aStart + 1, aEnd, b, bStart + 1, bEnd);
};

const compareInts: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  const left = readInt32(a, aStart);
  const right = readInt32(b, bStart);
  return left < right ? -1 : left > right ? 1 : 0;
};

const compareBooleans: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  return Math.sign(a[aStart]) - Math.sign(b[bStart]);
};

/** A total order: -0 is below 0, and NaN is above everything. */
const compareFloating: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  const aIsNaN = holdsNaN(a, aStart, aEnd);
  const bIsNaN = holdsNaN(b, bStart, bEnd);
  if (aIsNaN || bIsNaN) return Number(aIsNaN) - Number(bIsNaN);
  // The bits are a sign and a size.
  return (a[aStart] | b[bStart]) < 0x80
    ? compareBytes(a, aStart, aEnd, b, bStart, bEnd)
    : compareBytes(b, bStart, bEnd, a, aStart, aEnd);
};

function holdsNaN(bytes: Uint8Array, start: number, end: number): boolean {
  return (bytes[start] & 0x7f) === 0x7f && Number.isNaN((end - start === 4 ? decodeFloat : decodeDouble)(bytes, start));
}

const compareVarints: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  const negative = a[aStart] >> 7;
  if (negative !== b[bStart] >> 7) return negative ? -1 : 1;
  const aFirst = significantStart(a, aStart, aEnd);
  const bFirst = significantStart(b, bStart, bEnd);
  const longer = aEnd - aFirst - (bEnd - bFirst);
  if (longer !== 0) return negative ? -longer : longer;
  return compareBytes(a, aFirst, aEnd, b, bFirst, bEnd);
};

const compareDecimalValues: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  const shift = readInt32(b, bStart) - readInt32(a, aStart);
  if (shift === 0) return compareVarints(a, aStart + 4, aEnd, b, bStart + 4, bEnd);
  if (
    Math.max(aEnd - aStart, bEnd - bStart) > 4 + SMALL_VARINT_BYTES ||
    Math.abs(shift) >= EXACT_POWERS_OF_TEN.length
  ) {
    return compareDecimals(decodeDecimal(a, aStart, aEnd), decodeDecimal(b, bStart, bEnd));
  }
  // A product that has to be rounded is far larger than the other side.
  const left = decodeSmallVarint(a, aStart + 4, aEnd) * EXACT_POWERS_OF_TEN[Math.max(shift, 0)];
  const right = decodeSmallVarint(b, bStart + 4, bEnd) * EXACT_POWERS_OF_TEN[Math.max(-shift, 0)];
  return left < right ? -1 : left > right ? 1 : 0;
};

/** The first eight bytes of a time-based UUID, from the most significant of its time to the least. */
export const UUID_TIME_ORDER = [6, 7, 4, 5, 0, 1, 2, 3];

function compareUuidTimes(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number): number {
  for (let index = 0; index < 8; index++) {
    const order = a[aStart + UUID_TIME_ORDER[index]] - b[bStart + UUID_TIME_ORDER[index]];
    if (order !== 0) return order;
  }
  return 0;
}

const compareUuids: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  const version = a[aStart + 6] >> 4;
  const order = version - (b[bStart + 6] >> 4) || (version === 1 ? compareUuidTimes(a, aStart, b, bStart) : 0);
  return order || compareBytes(a, aStart, aEnd, b, bStart, bEnd);
};

const compareTimeuuids: Comparator = (a, aStart, aEnd, b, bStart, bEnd) => {
  if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
  let order = compareUuidTimes(a, aStart, b, bStart);
  for (let index = 8; index < 16 && order === 0; index++)
    order = (a[aStart + index] ^ 0x80) - (b[bStart + index] ^ 0x80);
  return order;
};

const NATIVE_COMPARATORS: Record<NativeKind, Comparator> = {
  ascii: compareBytes,
  bigint: compareSigned,
  blob: compareBytes,
  boolean: compareBooleans,
  counter: compareSigned,
  date: compareBytes,
  decimal: compareDecimalValues,
  double: compareFloating,
  duration: compareBytes,
  float: compareFloating,
  inet: compareBytes,
  int: compareInts,
  smallint: compareSigned,
  text: compareBytes,
  time: compareBytes,
  timestamp: compareSigned,
  timeuuid: compareTimeuuids,
  tinyint: compareSigned,
  uuid: compareUuids,
  varint: compareVarints,
};

export function comparatorOf(type: CqlType): Comparator {
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return sequenceComparator(nestedTypes(type).map(comparatorOf), 4);
    case 'tuple':
    case 'udt':
      return sequenceComparator(nestedTypes(type).map(comparatorOf), 0);
    case 'vector':
      return vectorComparator(comparatorOf(type.element), fixedLength(type.element));
    default:
      return NATIVE_COMPARATORS[type.kind];
  }
}

export function valueComparatorOf(type: CqlType): ValueComparator {
  const compare = comparatorOf(type);
  return (a, b) => compare(a, 0, a.length, b, 0, b.length);
}

/** Item by item, taking the comparators in turn. A missing item is null, and null sorts first. */
function sequenceComparator(comparators: readonly Comparator[], headerBytes: number): Comparator {
  return (a, aStart, aEnd, b, bStart, bEnd) => {
    if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
    let aAt = aStart + headerBytes;
    let bAt = bStart + headerBytes;
    for (let index = 0; aAt < aEnd || bAt < bEnd; index++) {
      const aLength = aAt < aEnd ? readInt32(a, aAt) : -1;
      const bLength = bAt < bEnd ? readInt32(b, bAt) : -1;
      aAt += 4;
      bAt += 4;
      if (aLength < 0 && bLength < 0) continue;
      if (aLength < 0 || bLength < 0) return aLength < 0 ? -1 : 1;
      const order = comparators[index % comparators.length](a, aAt, aAt + aLength, b, bAt, bAt + bLength);
      if (order !== 0) return order;
      aAt += aLength;
      bAt += bLength;
    }
    return 0;
  };
}

function vectorComparator(compare: Comparator, width: number): Comparator {
  return (a, aStart, aEnd, b, bStart, bEnd) => {
    if (aStart === aEnd || bStart === bEnd) return aEnd - aStart - (bEnd - bStart);
    for (let aAt = aStart, bAt = bStart; aAt < aEnd; ) {
      const aNext = vectorElementEnd(width, a, aAt);
      const bNext = vectorElementEnd(width, b, bAt);
      const order = compare(a, vectorElementStart(width, a, aAt), aNext, b, vectorElementStart(width, b, bAt), bNext);
      if (order !== 0) return order;
      aAt = aNext;
      bAt = bNext;
    }
    return 0;
  };
}

/** Of equal values, the first stays. */
export function sortDistinct(values: readonly Uint8Array[], compare: ValueComparator): Uint8Array[] {
  return values.toSorted(compare).filter((value, index, all) => index === 0 || compare(all[index - 1], value) !== 0);
}

/** Of entries with equal keys, the first key and the last value stay. */
export function sortEntries(entries: readonly Entry[], compare: ValueComparator): Entry[] {
  const distinct: Entry[] = [];
  for (const entry of entries.toSorted((a, b) => compare(a[0], b[0]))) {
    const last = distinct.at(-1);
    if (last !== undefined && compare(last[0], entry[0]) === 0) distinct[distinct.length - 1] = [last[0], entry[1]];
    else distinct.push(entry);
  }
  return distinct;
}
