import { decodeBigint, decodeBigintAsNumber } from '../scalars.ts';
import { formatClock } from './calendar.ts';

export const DAY_NANOSECONDS = 86_400e9;

/** Nanoseconds since midnight, from hh:mm:ss[.fffffffff] or from that number. */
export function parseTime(text: string): number | null {
  if (/^\d+$/.test(text)) return Number(text) < DAY_NANOSECONDS ? Number(text) : null;
  const match = /^(\d+):(\d+):(\d+)(?:\.(\d{1,9}))?$/.exec(text.trim());
  if (match === null) return null;
  const [hour, minute, second] = match.slice(1, 4).map(Number);
  if (hour > 23 || minute > 59 || second > 59) return null;
  return ((hour * 60 + minute) * 60 + second) * 1e9 + Number((match[4] ?? '').padEnd(9, '0'));
}

/** A client can bind any 64 bits: what is no time of day prints as its number. */
export function formatTime(bytes: Uint8Array, at: number): string {
  const nanoseconds = decodeBigintAsNumber(bytes, at);
  if (nanoseconds < 0 || nanoseconds >= DAY_NANOSECONDS) return String(decodeBigint(bytes, at));
  return `${formatClock(Math.floor(nanoseconds / 1e9))}.${String(nanoseconds % 1e9).padStart(9, '0')}`;
}
