import { invalid } from '../../errors.ts';
import { type Decimal, decodeDecimal, formatDecimal, parseDecimal } from '../../types/numbers/decimal.ts';
import { formatDouble, parseFloat32 } from '../../types/numbers/floating.ts';
import { decodeVarint, encodeVarint } from '../../types/numbers/varint.ts';
import {
  decodeBigint,
  decodeBigintAsNumber,
  decodeDouble,
  decodeFloat,
  decodeInt,
  decodeSmallint,
  decodeTinyint,
  encodeBigint,
  encodeInt,
  encodeSmallint,
  encodeTinyint,
} from '../../types/scalars.ts';
import { formatValue } from '../../types/text.ts';
import type { NumericKind } from '../../types/traits.ts';
import { NATIVE } from '../../types/type.ts';
import { wholePart } from './decimal-arithmetic.ts';

// Reading a number of one type as another, as Java does: integers wrap around, and floating point saturates.

export type Reader<T> = (value: Uint8Array) => T;
export type SmallKind = 'tinyint' | 'smallint' | 'int';
export type IntegerKind = Exclude<NumericKind, 'float' | 'double' | 'decimal'>;

export const ENCODE_SMALL = { tinyint: encodeTinyint, smallint: encodeSmallint, int: encodeInt };
export const DECODE_SMALL = { tinyint: decodeTinyint, smallint: decodeSmallint, int: decodeInt };

export function isSmall(kind: NumericKind): kind is SmallKind {
  return kind === 'tinyint' || kind === 'smallint' || kind === 'int';
}

export function isFloating(kind: NumericKind): kind is 'float' | 'double' {
  return kind === 'float' || kind === 'double';
}

export function doubleReader(kind: NumericKind): Reader<number> {
  if (isSmall(kind)) return DECODE_SMALL[kind];
  if (isFloating(kind)) return kind === 'float' ? decodeFloat : decodeDouble;
  if (kind === 'varint') return (value) => Number(decodeVarint(value));
  return kind === 'decimal' ? (value) => Number(formatDecimal(decodeDecimal(value))) : decodeBigintAsNumber;
}

export function floatReader(kind: NumericKind): Reader<number> {
  if (!isSmall(kind) && !isFloating(kind)) return (value) => parseFloat32(formatValue(NATIVE[kind], value)) as number;
  const read = doubleReader(kind);
  return (value) => Math.fround(read(value));
}

export function intReader(kind: NumericKind): Reader<number> {
  if (isSmall(kind) || isFloating(kind)) {
    const read = doubleReader(kind);
    return (value) => saturateToInt(read(value));
  }
  const read = integerReader(kind);
  return (value) => Number(BigInt.asIntN(32, read(value)));
}

/** Exact for the integer types. Of the others, only the low 64 bits count. */
export function integerReader(kind: NumericKind): Reader<bigint> {
  if (kind === 'varint') return decodeVarint;
  if (kind === 'bigint' || kind === 'counter') return decodeBigint;
  if (kind === 'decimal') {
    return (value) => {
      const decimal = decodeDecimal(value);
      // 10^64 is a multiple of 2^64.
      return decimal.scale <= -64 ? 0n : BigInt.asIntN(64, wholePart(decimal));
    };
  }
  const read = doubleReader(kind);
  return (value) => saturateToBigint(read(value));
}

export function integerEncoder(kind: IntegerKind): (value: bigint) => Uint8Array {
  if (isSmall(kind)) return (value) => ENCODE_SMALL[kind](Number(BigInt.asIntN(32, value)));
  return kind === 'varint' ? encodeVarint : encodeBigint;
}

export function saturateToInt(value: number): number {
  return Math.max(-(2 ** 31), Math.min(value, 2 ** 31 - 1)) | 0;
}

export function saturateToBigint(value: number): bigint {
  if (value >= 2 ** 63) return 2n ** 63n - 1n;
  return Number.isNaN(value) ? 0n : BigInt(Math.trunc(Math.max(value, -(2 ** 63))));
}

/** The decimal that the double prints as: 2 becomes 2.0. */
export function decimalFromDouble(value: number): Decimal {
  const decimal = parseDecimal(formatDouble(value));
  if (decimal === null) throw invalid(`${value} cannot be converted to a decimal.`);
  return decimal;
}

export function decimalFromInteger(unscaled: bigint): Decimal {
  return { unscaled, scale: 0 };
}
