import { invalid } from '../errors.ts';
import { sameBytes } from '../types/compare.ts';
import { copyOf, decodeBigint, encodeBigint } from '../types/scalars.ts';
import { addMonths, DAY_MS, dateFromDays } from '../types/time/calendar.ts';
import { decodeDate, encodeDate } from '../types/time/date.ts';
import { type Duration, decodeDuration, formatDuration } from '../types/time/duration.ts';
import { DAY_NANOSECONDS } from '../types/time/time-of-day.ts';
import { dayOf } from '../types/time/timestamp.ts';
import { NATIVE } from '../types/type.ts';
import { TICKS_PER_MS, uuidTimeMs, writeUuidTime } from '../types/uuid.ts';
import { type PureFunction, strict } from './function.ts';

const DAY = BigInt(DAY_MS);
const NANOSECONDS_PER_MS = 1_000_000n;

const TO_MS = {
  timestamp: (value: Uint8Array): bigint => decodeBigint(value),
  timeuuid: (value: Uint8Array): bigint => BigInt(uuidTimeMs(value)),
  date: (value: Uint8Array): bigint => BigInt(decodeDate(value)) * DAY,
};

const FROM_MS = {
  timestamp: encodeBigint,
  bigint: encodeBigint,
  // As in Cassandra, an instant before 1970 goes to the next day, unless it is in the second after midnight.
  date: (ms: bigint): Uint8Array => encodeDate(Number((ms < 0n ? ms - 999n : ms) / DAY)),
};

type Instant = keyof typeof TO_MS;

export function conversion(name: string, from: Instant, to: keyof typeof FROM_MS): PureFunction {
  const [read, write] = [TO_MS[from], FROM_MS[to]];
  return strict(name, [NATIVE[from]], NATIVE[to], (args) => write(read(args[0])));
}

/** The least or the greatest timeuuid of a millisecond. Its last eight bytes sort as signed. */
function timeuuidBound(name: string, ticks: number, tail: number): PureFunction {
  return strict(name, [NATIVE.timestamp], NATIVE.timeuuid, (args) => {
    const uuid = new Uint8Array(16).fill(tail);
    writeUuidTime(uuid, decodeBigint(args[0]), ticks);
    return uuid;
  });
}

let lastDuration: { readonly bytes: Uint8Array; readonly duration: Duration } | undefined;

/** A scan gives every row the same one. */
function readDuration(value: Uint8Array): Duration {
  if (lastDuration === undefined || !sameBytes(lastDuration.bytes, value)) {
    lastDuration = { bytes: copyOf(value, 0, value.length), duration: decodeDuration(value) };
  }
  return lastDuration.duration;
}

/** A duration that is not too fine for the type that it is to move. */
function durationFor(kind: 'timestamp' | 'date', value: Uint8Array): Duration {
  const duration = readDuration(value);
  if (kind === 'date' ? duration.nanoseconds === 0n : duration.nanoseconds % NANOSECONDS_PER_MS === 0n) return duration;
  throw invalid(
    `A ${kind} moves in whole ${kind === 'date' ? 'days' : 'milliseconds'}, so not by ${formatDuration(duration)}.`,
  );
}

function fixedMs({ days, nanoseconds }: Duration): bigint {
  return BigInt(days) * DAY + nanoseconds / NANOSECONDS_PER_MS;
}

function moved(ms: bigint, duration: Duration, times: number): bigint {
  const day = dayOf(ms);
  return ms + BigInt(addMonths(day, times * duration.months) - day) * DAY + BigInt(times) * fixedMs(duration);
}

export function durationOperation(operator: '+' | '-', kind: 'timestamp' | 'date'): PureFunction {
  const [read, write] = [TO_MS[kind], FROM_MS[kind]];
  return strict(operator, [NATIVE[kind], NATIVE.duration], NATIVE[kind], (args) =>
    write(moved(read(args[0]), durationFor(kind, args[1]), operator === '+' ? 1 : -1)),
  );
}

function checkNotNegative({ months, days, nanoseconds }: Duration): void {
  if (months < 0 || days < 0 || nanoseconds < 0n) throw invalid('floor takes a duration that is not negative.');
}

function monthOf(ms: bigint): number {
  const { year, month } = dateFromDays(dayOf(ms));
  return 12 * year + month;
}

/** The last step of `duration` from `startMs` that is not after `ms`. Steps of whole months ignore the day. */
function floorInstant(ms: bigint, duration: Duration, startMs: bigint): bigint {
  if (startMs > ms) throw invalid('floor takes a start that is not after the time.');
  checkNotNegative(duration);
  const step = fixedMs(duration);
  if (duration.months === 0) return step === 0n ? ms : ms - ((ms - startMs) % step);
  let most = Math.floor((monthOf(ms) - monthOf(startMs)) / duration.months);
  for (let least = step === 0n ? most : 0; least < most; ) {
    const middle = Math.ceil((least + most) / 2);
    if (moved(startMs, duration, middle) <= ms) least = middle;
    else most = middle - 1;
  }
  return moved(startMs, duration, most);
}

function floors(from: Instant, to: 'timestamp' | 'date'): PureFunction[] {
  const compute = (args: readonly Uint8Array[]): Uint8Array =>
    FROM_MS[to](
      floorInstant(TO_MS[from](args[0]), durationFor(to, args[1]), args.length > 2 ? TO_MS[to](args[2]) : 0n),
    );
  return [
    strict('floor', [NATIVE[from], NATIVE.duration], NATIVE[to], compute),
    strict('floor', [NATIVE[from], NATIVE.duration, NATIVE[to]], NATIVE[to], compute),
  ];
}

const FLOOR_OF_TIME = strict('floor', [NATIVE.time, NATIVE.duration], NATIVE.time, (args) => {
  const duration = readDuration(args[1]);
  checkNotNegative(duration);
  if (duration.months > 0 || duration.days > 0 || duration.nanoseconds > DAY_NANOSECONDS) {
    throw invalid('The floor of a time takes a duration of at most 24h.');
  }
  const time = decodeBigint(args[0]);
  return duration.nanoseconds === 0n ? args[0] : encodeBigint(time - (time % duration.nanoseconds));
});

export const TIME_FUNCTIONS: readonly PureFunction[] = [
  timeuuidBound('min_timeuuid', 0, 0x80),
  timeuuidBound('max_timeuuid', TICKS_PER_MS - 1, 0x7f),
  conversion('to_date', 'timeuuid', 'date'),
  conversion('to_date', 'timestamp', 'date'),
  conversion('to_timestamp', 'timeuuid', 'timestamp'),
  conversion('to_timestamp', 'date', 'timestamp'),
  conversion('to_unix_timestamp', 'timeuuid', 'bigint'),
  conversion('to_unix_timestamp', 'timestamp', 'bigint'),
  conversion('to_unix_timestamp', 'date', 'bigint'),
  ...floors('timestamp', 'timestamp'),
  ...floors('timeuuid', 'timestamp'),
  ...floors('date', 'date'),
  FLOOR_OF_TIME,
];
