import { readInt32 } from '../../bytes/int64.ts';
import { invalid } from '../../errors.ts';
import { writeInt32 } from '../scalars.ts';
import { decodeVarint, encodeVarint, parseInteger } from './varint.ts';

/** `unscaled` × 10^-`scale`. 1.5 and 1.50 are equal, but not the same. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

export function encodeDecimal({ unscaled, scale }: Decimal): Uint8Array {
  if (scale !== (scale | 0)) throw invalid('The exponent of a decimal must fit in 32 bits.');
  const digits = encodeVarint(unscaled);
  const bytes = new Uint8Array(4 + digits.length);
  writeInt32(bytes, 0, scale);
  bytes.set(digits, 4);
  return bytes;
}

export function decodeDecimal(bytes: Uint8Array, start = 0, end = bytes.length): Decimal {
  return { unscaled: decodeVarint(bytes, start + 4, end), scale: readInt32(bytes, start) };
}

export function parseDecimal(text: string): Decimal | null {
  const match = /^([+-]?\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(text);
  if (match === null) return null;
  const [, whole, fraction = '', exponent = '0'] = match;
  const unscaled = parseInteger((whole + fraction).replace(/^([+-]?)0+(?=\d)/, '$1'));
  return unscaled === null ? null : { unscaled, scale: fraction.length - Number(exponent) };
}

/** Plain notation, unless that would hide the scale or need more than six leading zeros. */
export function formatDecimal({ unscaled, scale }: Decimal): string {
  const sign = unscaled < 0n ? '-' : '';
  const digits = digitsOf(unscaled);
  if (scale === 0) return sign + digits;
  const exponent = digits.length - 1 - scale;
  if (scale > 0 && exponent >= -6) {
    const padded = digits.padStart(scale + 1, '0');
    return `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
  }
  const fraction = digits.length > 1 ? `.${digits.slice(1)}` : '';
  return `${sign}${digits[0]}${fraction}E${exponent > 0 ? '+' : ''}${exponent}`;
}

export function digitsOf(value: bigint): string {
  return (value < 0n ? -value : value).toString();
}

export function signOf(value: bigint): number {
  return value > 0n ? 1 : value < 0n ? -1 : 0;
}

export function powerOfTen(exponent: number): bigint {
  return 10n ** BigInt(exponent);
}

/** The power of ten just above a number that is not zero: 3 for 100 to 999. */
export function magnitudeOf(value: Decimal): number {
  return digitsOf(value.unscaled).length - value.scale;
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  const sign = signOf(a.unscaled);
  if (sign === 0 || sign !== signOf(b.unscaled)) return sign - signOf(b.unscaled);
  const magnitudes = magnitudeOf(a) - magnitudeOf(b);
  if (magnitudes !== 0) return sign * magnitudes;
  const scale = Math.max(a.scale, b.scale);
  return signOf(a.unscaled * powerOfTen(scale - a.scale) - b.unscaled * powerOfTen(scale - b.scale));
}
