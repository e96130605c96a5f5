import { compareInt64, type Int64, int64FromNumber, MAX_INT64 } from '../../cql/bytes/int64.ts';
import { invalid } from '../../cql/errors.ts';
import type { Currents } from '../../cql/write/mutate.ts';
import type { Shard } from '../shard/shard.ts';

/** Makes the shard's later writes land above a timestamp that another shard gave. Never pass a client's. */
export function raiseClock(shard: Shard, timestamp: number): void {
  const gap = timestamp - shard.nextTimestamp();
  if (gap > 0) shard.nextTimestamp(gap);
}

/**
 * The shard's time, or later if a client's timestamp has put something that was read ahead of it. The shard's clock has
 * only whole milliseconds, so within one the client's knows better what that client has just written to other rows.
 */
export function timestampAbove(shard: Shard, currents: Currents, client: Int64 | null): Int64 {
  let timestamp = int64FromNumber(shard.nextTimestamp());
  if (client && millisecondOf(client) === millisecondOf(timestamp) && compareInt64(client, timestamp) > 0)
    timestamp = client;
  for (const current of currents) {
    if (!current || compareInt64(current.newestTimestamp, timestamp) < 0) continue;
    const { high, low } = current.newestTimestamp;
    if (high === MAX_INT64.high && low === MAX_INT64.low) {
      throw invalid(
        'This row was written with the greatest timestamp there is, so no write can follow. Use another key.',
      );
    }
    timestamp = { high: low === -1 ? high + 1 : high, low: (low + 1) | 0 };
  }
  return timestamp;
}

export function millisecondOf({ high, low }: Int64): number {
  return Math.floor((high * 2 ** 32 + (low >>> 0)) / 1000);
}
