import type { Environment } from '../plan/plan.ts';
import { encodeBigint } from '../types/scalars.ts';
import { DAY_MS } from '../types/time/calendar.ts';
import { encodeDate } from '../types/time/date.ts';
import { NATIVE } from '../types/type.ts';
import { writeUuidTime } from '../types/uuid.ts';
import { type GeneratingFunction, generating } from './function.ts';

/** What keeps the time-based UUIDs of one environment distinct and ascending. */
interface UuidClock {
  /** A UUID whose last eight bytes are drawn once. */
  readonly pattern: Uint8Array;
  lastMs: number;
  ticks: number;
}

const clocks = new WeakMap<Environment, UuidClock>();

export function randomUuid(environment: Environment): Uint8Array {
  const uuid = new Uint8Array(16);
  environment.fillRandom(uuid);
  uuid[6] = (uuid[6] & 0x0f) | 0x40;
  uuid[8] = (uuid[8] & 0x3f) | 0x80;
  return uuid;
}

function newTimeuuid(environment: Environment): Uint8Array {
  let clock = clocks.get(environment);
  if (clock === undefined) {
    clock = { pattern: randomUuid(environment), lastMs: Number.NEGATIVE_INFINITY, ticks: 0 };
    // The multicast bit says that the node is no network address.
    clock.pattern[10] |= 0x01;
    clocks.set(environment, clock);
  }
  const ms = wholeMs(environment);
  clock.ticks = ms > clock.lastMs ? 0 : clock.ticks + 1;
  clock.lastMs = Math.max(ms, clock.lastMs);
  const uuid = clock.pattern.slice();
  writeUuidTime(uuid, clock.lastMs, clock.ticks);
  return uuid;
}

function wholeMs(environment: Environment): number {
  return Math.floor(environment.wallMs());
}

export const CURRENT_TIMESTAMP = generating('current_timestamp', NATIVE.timestamp, (environment) =>
  encodeBigint(wholeMs(environment)),
);

export const GENERATORS: readonly GeneratingFunction[] = [
  generating('uuid', NATIVE.uuid, randomUuid),
  generating('now', NATIVE.timeuuid, newTimeuuid),
  generating('current_timeuuid', NATIVE.timeuuid, newTimeuuid),
  CURRENT_TIMESTAMP,
  generating('current_date', NATIVE.date, (environment) => encodeDate(Math.floor(wholeMs(environment) / DAY_MS))),
  generating('current_time', NATIVE.time, (environment) => encodeBigint((wholeMs(environment) % DAY_MS) * 1e6)),
];
