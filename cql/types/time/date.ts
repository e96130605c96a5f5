import { invalid } from '../../errors.ts';
import { decodeInt, encodeInt } from '../scalars.ts';
import { daysFromDate, daysInMonth } from './calendar.ts';

/** On the wire a date is an unsigned count of days, with 1970 in the middle of the range. */
const EPOCH = 2 ** 31;

export function encodeDate(days: number): Uint8Array {
  if (!(days >= -EPOCH && days < EPOCH)) throw invalid('A date must lie between -5877641-06-23 and +5881580-07-11.');
  return encodeInt(days + EPOCH);
}

/** Days since 1970. */
export function decodeDate(bytes: Uint8Array, at = 0): number {
  return decodeInt(bytes, at) ^ EPOCH;
}

/** Days since 1970, from yyyy-mm-dd or from the number on the wire. */
export function parseDate(text: string): number | null {
  if (/^-?\d+$/.test(text)) return Number(text) - EPOCH;
  const match = /^(\d{4}|-\d{4,9}|\+\d{5,9})-(\d\d)-(\d\d)$/.exec(text);
  if (match === null) return null;
  const [year, month, day] = match.slice(1).map(Number);
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return null;
  return daysFromDate(year, month, day);
}
