import { compareInt64, type Int64 } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import { writeUnitsOf } from '../../cql/write/bind.ts';
import { readRefusal } from '../../cql/write/conditions/refusal.ts';
import { mutate } from '../../cql/write/mutate.ts';
import { sleep } from '../../storage/runtime/runtime.ts';
import type { ConditionalCall, ConditionalOutcome } from '../contract.ts';
import { readUnitsOf } from '../read/reads.ts';
import type { Shard } from '../shard/shard.ts';
import { millisecondOf, timestampAbove } from './clock.ts';
import { readFirst } from './read-first.ts';

/** A timer of one millisecond may fire before the wall clock has ticked. */
const CLOCK_TICK_MS = 2;

export interface Decision extends ConditionalOutcome {
  /** Set if it was applied. */
  readonly timestamp: Int64 | null;
}

/** Applies the writes if their conditions hold. The caller holds the partition's lock, and waits for durability whatever the outcome. */
export function decide(shard: Shard, call: ConditionalCall): Eventually<Decision> {
  const { writes, nowSeconds } = call;
  return andThen(readFirst(shard, writes, nowSeconds), (currents): Eventually<Decision> => {
    let hold = true;
    let readUnits = 0;
    for (const current of currents) {
      const conditions = current?.write.plan.conditions;
      if (!conditions) continue;
      hold &&= conditions.hold(current);
      readUnits += readUnitsOf(current.examinedBytes);
    }
    shard.countReadUnits(readUnits);
    if (!hold) {
      const refusal = readRefusal(shard.latest, writes, call.batch, nowSeconds);
      return andThen(refusal, (rows) => ({ applied: false, rows, readUnits, timestamp: null }));
    }
    const timestamp = timestampAbove(shard, currents, call.clientTimestamp);
    // As in Cassandra, a batch with conditions can delete a partition or a range and fill it anew.
    const rangeTimestamp = {
      high: timestamp.low === 0 ? timestamp.high - 1 : timestamp.high,
      low: (timestamp.low - 1) | 0,
    };
    const mutation = shard.mutation();
    mutate(writes, currents, { clock: shard, timestamp, rangeTimestamp, nowSeconds }, mutation);
    return andThen(shard.apply(mutation, writeUnitsOf(writes)), () => ({
      applied: true,
      rows: [],
      readUnits,
      timestamp,
    }));
  });
}

/**
 * Some drivers stamp their writes in whole milliseconds. If such a client heard of this write within the millisecond
 * of its timestamp, the client's next write would lose to it. So the reply waits for that millisecond to pass.
 */
export function announce(
  { runtime }: Shard,
  call: ConditionalCall,
  decision: Decision,
): Eventually<ConditionalOutcome> {
  const { timestamp } = decision;
  if (timestamp === null || call.clientTimestamp === null) return decision;
  if (compareInt64(call.clientTimestamp, timestamp) >= 0) return decision;
  const stampedMs = millisecondOf(timestamp);
  return stampedMs === Math.floor(runtime.wallMs()) ? sleep(runtime, CLOCK_TICK_MS).then(() => decision) : decision;
}
