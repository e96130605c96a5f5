import { type CqlError, invalid } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { bytesFromHex, hexOf } from '../scalars.ts';

/** Room for every number of `LIMITS.numberDigits` digits, with its sign. */
export const MAX_VARINT_BYTES = Math.ceil((LIMITS.numberDigits * Math.log2(10) + 1) / 8);

/** A varint of up to this size is a safe integer. */
export const SMALL_VARINT_BYTES = 6;

export function tooManyDigits(): CqlError {
  return invalid(`A varint or decimal can have at most ${LIMITS.numberDigits} digits: store a longer one as a blob.`);
}

export function encodeVarint(value: bigint): Uint8Array {
  const negative = value < 0n;
  let hex = (negative ? ~value : value).toString(16);
  if (hex.length % 2 === 1) hex = `0${hex}`;
  else if (hex[0] > '7') hex = `00${hex}`;
  if (hex.length > 2 * MAX_VARINT_BYTES) throw tooManyDigits();
  const bytes = bytesFromHex(hex);
  if (negative) for (let index = 0; index < bytes.length; index++) bytes[index] = ~bytes[index];
  return bytes;
}

export function decodeVarint(bytes: Uint8Array, start = 0, end = bytes.length): bigint {
  if (end - start <= SMALL_VARINT_BYTES) return BigInt(decodeSmallVarint(bytes, start, end));
  return BigInt.asIntN(8 * (end - start), BigInt(`0x${hexOf(bytes, start, end)}`));
}

export function decodeSmallVarint(bytes: Uint8Array, start: number, end: number): number {
  let value = (bytes[start] << 24) >> 24;
  for (let at = start + 1; at < end; at++) value = value * 256 + bytes[at];
  return value;
}

/** Skips the leading bytes that only repeat the sign. */
export function significantStart(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at + 1 < end && bytes[at] === (bytes[at + 1] < 0x80 ? 0 : 0xff)) at++;
  return at;
}

/** Null unless the text is digits with an optional sign. */
export function parseInteger(text: string): bigint | null {
  if (!/^[+-]?\d+$/.test(text)) return null;
  if (text.length > LIMITS.numberDigits + 1) throw tooManyDigits();
  return BigInt(text);
}
