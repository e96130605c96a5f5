import { decodeBigint, decodeBigintAsNumber } from '../scalars.ts';
import { DAY_MS, daysFromDate, daysInMonth, formatClock, formatDays } from './calendar.ts';
import { zoneOffsetMs } from './zone.ts';

const DAY = BigInt(DAY_MS);

/** Longer than any timestamp with the longest zone name. */
const MAX_TEXT_LENGTH = 128;

const DATE_AND_TIME = /^([+-]?\d{1,9})-(\d+)-(\d+)[T ](\d+):(\d+)(?::(\d+)(?:\.(\d{0,9}))?)?(.*)$/;
const DATE_ALONE = /^(\d{4}|-\d{4,9}|\+\d{5,9})-(\d\d)-(\d\d)()()()()(.*)$/;

/** Milliseconds since 1970, from that number or from a date with an optional time and zone. No zone is UTC. */
export function parseTimestamp(text: string): bigint | null {
  if (text.length > MAX_TEXT_LENGTH) return null;
  const ms = /^-?\d+$/.test(text) ? BigInt(text) : parseCalendarForm(text);
  return ms !== null && ms === BigInt.asIntN(64, ms) ? ms : null;
}

function parseCalendarForm(text: string): bigint | null {
  const match = DATE_AND_TIME.exec(text) ?? DATE_ALONE.exec(text);
  if (match === null) return null;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((digits) => Number(digits ?? 0));
  const msOfDay = ((hour * 60 + minute) * 60 + second) * 1000 + Number((match[7] ?? '').padEnd(3, '0').slice(0, 3));
  if (month < 1 || month > 12 || day < 1 || day > 31 || minute > 59 || second > 59 || msOfDay > DAY_MS) return null;
  // As in Cassandra, 30 February is the last day of February.
  const days = daysFromDate(year, month, Math.min(day, daysInMonth(year, month)));
  const offsetMs = zoneOffsetMs(match[8], days * DAY_MS + msOfDay);
  return offsetMs === null ? null : BigInt(days) * DAY + BigInt(msOfDay - offsetMs);
}

/** The day since 1970 that an instant lies in. */
export function dayOf(ms: bigint): number {
  return Number((ms < 0n ? ms - DAY + 1n : ms) / DAY);
}

/** In UTC, with `separator` between the date and the time. */
export function formatTimestamp(bytes: Uint8Array, at: number, separator: 'T' | ' '): string {
  const ms = decodeBigintAsNumber(bytes, at);
  const exact = Math.abs(ms) < 2 ** 52;
  const days = exact ? Math.floor(ms / DAY_MS) : dayOf(decodeBigint(bytes, at));
  const msOfDay = exact ? ms - days * DAY_MS : Number(decodeBigint(bytes, at) - BigInt(days) * DAY);
  return `${formatDays(days)}${separator}${formatClock(Math.floor(msOfDay / 1000))}.${String(msOfDay % 1000).padStart(3, '0')}Z`;
}
