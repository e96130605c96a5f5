import { Buffer } from 'node:buffer';
import { type Int64, int64FromBigInt, int64FromNumber, readInt32 } from '../bytes/int64.ts';

export const EMPTY = new Uint8Array(0);

const scratch = new DataView(new ArrayBuffer(8));
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Up to here a loop over ASCII beats a call into the runtime. */
const SHORT_TEXT_BYTES = 24;

/** A view, which unlike `subarray` never makes a Buffer. */
export function rangeOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

/** A copy. Short ones are cheaper than a view. */
export function copyOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  const copy = new Uint8Array(end - start);
  copyInto(copy, 0, bytes, start, end);
  return copy;
}

export function copyInto(target: Uint8Array, at: number, bytes: Uint8Array, start: number, end: number): void {
  if (end - start > 64) target.set(rangeOf(bytes, start, end), at);
  else for (let from = start, to = at; from < end; from++, to++) target[to] = bytes[from];
}

export function writeInt32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value >> 24;
  bytes[at + 1] = value >> 16;
  bytes[at + 2] = value >> 8;
  bytes[at + 3] = value;
}

export function encodeInt(value: number): Uint8Array {
  const bytes = new Uint8Array(4);
  writeInt32(bytes, 0, value);
  return bytes;
}

export function decodeInt(bytes: Uint8Array, at = 0): number {
  return readInt32(bytes, at);
}

export function encodeSmallint(value: number): Uint8Array {
  return Uint8Array.of(value >> 8, value);
}

export function decodeSmallint(bytes: Uint8Array, at = 0): number {
  return ((bytes[at] << 24) >> 16) | bytes[at + 1];
}

export function encodeTinyint(value: number): Uint8Array {
  return Uint8Array.of(value);
}

export function decodeTinyint(bytes: Uint8Array, at = 0): number {
  return (bytes[at] << 24) >> 24;
}

export function encodeInt64(value: Int64): Uint8Array {
  const bytes = new Uint8Array(8);
  writeInt32(bytes, 0, value.high);
  writeInt32(bytes, 4, value.low);
  return bytes;
}

/** A number must be a safe integer. A BigInt wraps around. */
export function encodeBigint(value: number | bigint): Uint8Array {
  return encodeInt64(typeof value === 'number' ? int64FromNumber(value) : int64FromBigInt(value));
}

export function decodeBigint(bytes: Uint8Array, at = 0): bigint {
  scratch.setInt32(0, readInt32(bytes, at));
  scratch.setInt32(4, readInt32(bytes, at + 4));
  return scratch.getBigInt64(0);
}

/** The nearest double: exact if the result is a safe integer. */
export function decodeBigintAsNumber(bytes: Uint8Array, at = 0): number {
  return readInt32(bytes, at) * 2 ** 32 + (readInt32(bytes, at + 4) >>> 0);
}

export function encodeBoolean(value: boolean): Uint8Array {
  return Uint8Array.of(value ? 1 : 0);
}

export function decodeBoolean(bytes: Uint8Array, at = 0): boolean {
  return bytes[at] !== 0;
}

export function encodeFloat(value: number): Uint8Array {
  scratch.setFloat32(0, value);
  return encodeInt(Number.isNaN(value) ? 0x7fc0_0000 : scratch.getInt32(0));
}

export function decodeFloat(bytes: Uint8Array, at = 0): number {
  scratch.setInt32(0, readInt32(bytes, at));
  return scratch.getFloat32(0);
}

export function encodeDouble(value: number): Uint8Array {
  if (Number.isNaN(value)) return encodeInt64({ high: 0x7ff8_0000, low: 0 });
  scratch.setFloat64(0, value);
  return encodeInt64({ high: scratch.getInt32(0), low: scratch.getInt32(4) });
}

export function decodeDouble(bytes: Uint8Array, at = 0): number {
  scratch.setInt32(0, readInt32(bytes, at));
  scratch.setInt32(4, readInt32(bytes, at + 4));
  return scratch.getFloat64(0);
}

export function encodeText(text: string): Uint8Array {
  if (text.length > SHORT_TEXT_BYTES) return plain(Buffer.from(text));
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) return plain(Buffer.from(text));
    bytes[index] = code;
  }
  return bytes;
}

export function decodeText(bytes: Uint8Array, start = 0, end = bytes.length): string {
  return utf8.decode(rangeOf(bytes, start, end));
}

/** `hex` holds pairs of hexadecimal digits. */
export function bytesFromHex(hex: string): Uint8Array {
  return plain(Buffer.from(hex, 'hex'));
}

export function hexOf(bytes: Uint8Array, start = 0, end = bytes.length): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString('hex');
}

function plain(buffer: Buffer): Uint8Array {
  return rangeOf(buffer, 0, buffer.length);
}
