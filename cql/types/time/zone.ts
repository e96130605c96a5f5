import { DAY_MS } from './calendar.ts';

/** A name stands for its region, whatever the season: PST in July is daylight time, as in Cassandra. */
const NAMED_REGIONS: readonly (readonly [RegExp, string])[] = [
  [/^(E[SD]T|Eastern (Standard|Daylight) Time)$/, 'America/New_York'],
  [/^(C[SD]T|Central (Standard|Daylight) Time)$/, 'America/Chicago'],
  [/^(M[SD]T|Mountain (Standard|Daylight) Time)$/, 'America/Denver'],
  [/^(P[SD]T|Pacific (Standard|Daylight) Time)$/, 'America/Los_Angeles'],
  [/^(CES?T|Central European (Standard|Summer) Time)$/, 'Europe/Paris'],
  [/^(EES?T|Eastern European (Standard|Summer) Time)$/, 'Europe/Bucharest'],
  [/^(BST|British Summer Time)$/, 'Europe/London'],
  [/^(AE[SD]T|Australian Eastern (Standard|Daylight) Time)$/, 'Australia/Sydney'],
  [/^NZ[SD]T$/, 'Pacific/Auckland'],
  [/^MSK$/, 'Europe/Moscow'],
  [/^HKT$/, 'Asia/Hong_Kong'],
  [/^SGT$/, 'Asia/Singapore'],
  [/^KST$/, 'Asia/Seoul'],
  [/^(Greenwich Mean Time|Coordinated Universal Time)$/, 'UTC'],
];

const MAX_OFFSET_MS = 18 * 3_600_000;
/** JavaScript's Date ends here. */
const MAX_DATE_MS = 8.64e15 - 2 * DAY_MS;

/** By lower-case name. Only zones that exist get in, and making a formatter is slow. */
const formatters = new Map<string, Intl.DateTimeFormat>();

/** How far the zone that ends a timestamp is ahead of UTC when its clocks show `localMs`. Null if it is no zone. */
export function zoneOffsetMs(suffix: string, localMs: number): number | null {
  if (/^(| ?Z| UTC?| GMT)$/.test(suffix)) return 0;
  const offset = parseOffset(suffix.replace(/^ (UTC?|GMT)?/, ''));
  if (offset !== null || !suffix.startsWith(' ')) return offset;
  const formatter = formatterOf(suffix.slice(1));
  if (formatter === null) return null;
  const offsetAt = (ms: number): number => {
    const text = formatter.format(Math.max(-MAX_DATE_MS, Math.min(ms, MAX_DATE_MS)));
    return parseOffset(text.slice(text.indexOf('GMT') + 3)) ?? 0;
  };
  // A time that a change of the clocks skips or repeats takes the offset from before the change.
  const before = offsetAt(localMs - DAY_MS);
  const after = offsetAt(localMs + DAY_MS);
  return offsetAt(localMs - before) !== before && offsetAt(localMs - after) === after ? after : before;
}

function parseOffset(text: string): number | null {
  const match = /^([+-])(\d\d)(?::?([0-5]\d)(?::([0-5]\d))?)?$/.exec(text);
  if (match === null) return null;
  const ms = ((Number(match[2]) * 60 + Number(match[3] ?? 0)) * 60 + Number(match[4] ?? 0)) * 1000;
  return ms > MAX_OFFSET_MS ? null : match[1] === '-' ? -ms : ms;
}

function formatterOf(name: string): Intl.DateTimeFormat | null {
  const timeZone = (NAMED_REGIONS.find(([pattern]) => pattern.test(name))?.[1] ?? name).toLowerCase();
  if (!/^[a-z]/.test(timeZone)) return null;
  try {
    const formatter =
      formatters.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    formatters.set(timeZone, formatter);
    return formatter;
  } catch {
    return null;
  }
}
