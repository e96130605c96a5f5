/** A signed 64-bit integer as two signed 32-bit halves. Tokens and timestamps use it: a BigInt costs an allocation. */
export interface Int64 {
  readonly high: number;
  readonly low: number;
}

export const MIN_INT64: Int64 = { high: -0x8000_0000, low: 0 };
export const MAX_INT64: Int64 = { high: 0x7fff_ffff, low: -1 };

export function compareInt64(a: Int64, b: Int64): number {
  return a.high === b.high ? (a.low >>> 0) - (b.low >>> 0) : a.high - b.high;
}

/** `value` is a safe integer. */
export function int64FromNumber(value: number): Int64 {
  return { high: Math.floor(value / 2 ** 32) | 0, low: value | 0 };
}

export function int64FromBigInt(value: bigint): Int64 {
  return { high: Number(BigInt.asIntN(32, value >> 32n)), low: Number(BigInt.asIntN(32, value)) };
}

export function int64ToBigInt(value: Int64): bigint {
  return (BigInt(value.high) << 32n) | BigInt(value.low >>> 0);
}

export function readInt32(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

export function readInt64(bytes: Uint8Array, at: number): Int64 {
  return { high: readInt32(bytes, at), low: readInt32(bytes, at + 4) };
}
