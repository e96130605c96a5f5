/** The native protocol's notations, for requests and for values. */

export function short(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(2);
  bytes.writeUInt16BE(value);
  return bytes;
}

export function int(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function long(value: number | bigint): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigInt64BE(BigInt(value));
  return bytes;
}

export function shortBytes(value: Buffer | string): Buffer {
  return Buffer.concat([short(Buffer.byteLength(value)), Buffer.from(value)]);
}

/** `undefined` is unset. */
export function sized(value: Buffer | string | null | undefined): Buffer {
  if (value === null || value === undefined) return int(value === null ? -1 : -2);
  return Buffer.concat([int(Buffer.byteLength(value)), Buffer.from(value)]);
}

/** Two's complement, big-endian, in `width` bytes or else the fewest. */
export function integer(value: bigint, width?: number): Buffer {
  let length = width ?? 1;
  while (BigInt.asIntN(length * 8, value) !== value) length++;
  const digits = BigInt.asUintN(length * 8, value).toString(16);
  return Buffer.from(digits.padStart(length * 2, '0'), 'hex');
}

export function unsignedVint(value: bigint): Buffer {
  let extraBytes = 0;
  while (extraBytes < 8 && value >> BigInt(7 * (extraBytes + 1)) > 0n) extraBytes++;
  const bytes = Buffer.from(value.toString(16).padStart((extraBytes + 1) * 2, '0'), 'hex');
  bytes[0] |= 0xff00 >> extraBytes;
  return bytes;
}

export function signedVint(value: bigint): Buffer {
  return unsignedVint(value < 0n ? -2n * value - 1n : 2n * value);
}
