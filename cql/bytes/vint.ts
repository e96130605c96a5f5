import type { ByteWriter } from './byte-writer.ts';

// The protocol's variable-length integers: the leading one bits of the first byte count the bytes that follow it.

export function vintLength(firstByte: number): number {
  return Math.clz32(~(firstByte << 24)) + 1;
}

/** Exact up to 2^53. */
export function readUnsignedVint(bytes: Uint8Array, at: number): number {
  const length = vintLength(bytes[at]);
  let value = bytes[at] & (0xff >> length);
  for (let index = 1; index < length; index++) value = value * 256 + bytes[at + index];
  return value;
}

export function readSignedVint(bytes: Uint8Array, at: number): bigint {
  const length = vintLength(bytes[at]);
  let zigzag = BigInt(bytes[at] & (0xff >> length));
  for (let index = 1; index < length; index++) zigzag = (zigzag << 8n) | BigInt(bytes[at + index]);
  return (zigzag >> 1n) ^ -(zigzag & 1n);
}

export function writeUnsignedVint(value: bigint, out: ByteWriter): void {
  let extra = 0;
  while (extra < 8 && value >> BigInt(7 * (extra + 1)) > 0n) extra++;
  const at = out.reserve(extra + 1);
  for (let index = 0; index <= extra; index++)
    out.bytes[at + index] = Number((value >> BigInt(8 * (extra - index))) & 0xffn);
  out.bytes[at] |= 0xff00 >> extra;
}

export function writeSignedVint(value: bigint, out: ByteWriter): void {
  writeUnsignedVint((value << 1n) ^ (value >> 63n), out);
}
