import { readInt32 } from '../bytes/int64.ts';
import { encodeBigint, hexOf } from './scalars.ts';

/** A time-based UUID counts ticks of 100 ns since 15 October 1582. */
export const TICKS_PER_MS = 10_000;
const UNIX_EPOCH_MS = 12_219_292_800_000;

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export function parseUuid(text: string): Uint8Array | null {
  if (!UUID.test(text)) return null;
  const uuid = new Uint8Array(16);
  for (let index = 0, at = 0; index < 16; index++, at += 2) {
    if (text[at] === '-') at++;
    uuid[index] = (hexDigit(text.charCodeAt(at)) << 4) | hexDigit(text.charCodeAt(at + 1));
  }
  return uuid;
}

/** Letters of either case have the bit 0x40, and count from 1 in their low bits. */
function hexDigit(code: number): number {
  return (code & 0x0f) + 9 * (code >> 6);
}

export function formatUuid(bytes: Uint8Array, at = 0): string {
  const hex = hexOf(bytes, at, at + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** Fills the first eight bytes of a time-based UUID: `ticks` past the millisecond `unixMs`. */
export function writeUuidTime(uuid: Uint8Array, unixMs: number | bigint, ticks: number): void {
  const time = encodeBigint((BigInt(unixMs) + BigInt(UNIX_EPOCH_MS)) * BigInt(TICKS_PER_MS) + BigInt(ticks));
  for (let index = 0; index < 4; index++) uuid[index] = time[4 + index];
  uuid[4] = time[2];
  uuid[5] = time[3];
  uuid[6] = (time[0] & 0x0f) | 0x10;
  uuid[7] = time[1];
}

/** The millisecond since 1970 of a time-based UUID. */
export function uuidTimeMs(uuid: Uint8Array): number {
  const high = ((uuid[6] & 0x0f) << 24) | (uuid[7] << 16) | (uuid[4] << 8) | uuid[5];
  // Long division in two steps keeps the 60 bits exact.
  const rest = (high % TICKS_PER_MS) * 2 ** 32 + (readInt32(uuid, 0) >>> 0);
  const floorMs = Math.floor(high / TICKS_PER_MS) * 2 ** 32 + Math.floor(rest / TICKS_PER_MS) - UNIX_EPOCH_MS;
  // Cassandra rounds whole microseconds toward 1970.
  return floorMs < 0 && rest % TICKS_PER_MS >= TICKS_PER_MS / 1000 ? floorMs + 1 : floorMs;
}
