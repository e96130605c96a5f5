// The Gregorian calendar, extended without limit: dates and timestamps reach far beyond JavaScript's Date.

export const DAY_MS = 86_400_000;

export interface CalendarDate {
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly day: number;
}

/** The calendar repeats every 400 years. */
const CYCLE_DAYS = 146_097;
/** From 1 March of the year 0 to 1970. Counting from March puts each leap day at the end of its year. */
const EPOCH_DAYS = 719_468;

function daysBeforeYear(yearOfCycle: number): number {
  return yearOfCycle * 365 + Math.floor(yearOfCycle / 4) - Math.floor(yearOfCycle / 100);
}

function daysBeforeMonth(monthsSinceMarch: number): number {
  return Math.floor((153 * monthsSinceMarch + 2) / 5);
}

/** Days since 1970. */
export function daysFromDate(year: number, month: number, day: number): number {
  const marchYear = month > 2 ? year : year - 1;
  const cycle = Math.floor(marchYear / 400);
  const dayOfCycle = daysBeforeYear(marchYear - cycle * 400) + daysBeforeMonth((month + 9) % 12) + day - 1;
  return cycle * CYCLE_DAYS + dayOfCycle - EPOCH_DAYS;
}

export function dateFromDays(days: number): CalendarDate {
  const cycle = Math.floor((days + EPOCH_DAYS) / CYCLE_DAYS);
  const dayOfCycle = days + EPOCH_DAYS - cycle * CYCLE_DAYS;
  const leapDays = Math.floor(dayOfCycle / 1460) - Math.floor(dayOfCycle / 36_524) + Math.floor(dayOfCycle / 146_096);
  const yearOfCycle = Math.floor((dayOfCycle - leapDays) / 365);
  const dayOfYear = dayOfCycle - daysBeforeYear(yearOfCycle);
  const monthsSinceMarch = Math.floor((5 * dayOfYear + 2) / 153);
  const month = ((monthsSinceMarch + 2) % 12) + 1;
  return {
    year: cycle * 400 + yearOfCycle + (month > 2 ? 0 : 1),
    month,
    day: dayOfYear - daysBeforeMonth(monthsSinceMarch) + 1,
  };
}

export function daysInMonth(year: number, month: number): number {
  return month === 12 ? 31 : daysFromDate(year, month + 1, 1) - daysFromDate(year, month, 1);
}

/** A day that the new month lacks becomes its last. */
export function addMonths(days: number, months: number): number {
  const date = dateFromDays(days);
  const total = date.year * 12 + date.month - 1 + months;
  const year = Math.floor(total / 12);
  const month = total - year * 12 + 1;
  return daysFromDate(year, month, Math.min(date.day, daysInMonth(year, month)));
}

const TWO_DIGITS = Array.from({ length: 60 }, (_, value) => String(value).padStart(2, '0'));

/** ISO 8601, with a sign before a year outside 0000 to 9999. */
export function formatDays(days: number): string {
  const { year, month, day } = dateFromDays(days);
  const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
  return `${sign}${String(Math.abs(year)).padStart(4, '0')}-${TWO_DIGITS[month]}-${TWO_DIGITS[day]}`;
}

export function formatClock(secondOfDay: number): string {
  const minutes = Math.floor(secondOfDay / 60);
  return `${TWO_DIGITS[Math.floor(minutes / 60)]}:${TWO_DIGITS[minutes % 60]}:${TWO_DIGITS[secondOfDay % 60]}`;
}
