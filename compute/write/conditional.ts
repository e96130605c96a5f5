import { andThen, type Eventually } from '../../cql/eventually.ts';
import { writeUnitsOf } from '../../cql/write/bind.ts';
import { readRefusal } from '../../cql/write/conditions/refusal.ts';
import { mutate } from '../../cql/write/mutate.ts';
import type { ConditionalCall, ConditionalOutcome } from '../contract.ts';
import type { Shard } from '../shard/shard.ts';
import { timestampAbove } from './clock.ts';
import { readFirst } from './read-first.ts';

const READ_UNIT_BYTES = 4096;

/** The caller holds the partition's lock, and waits for durability whatever the outcome. */
export function applyIfConditionsHold(shard: Shard, call: ConditionalCall): Eventually<ConditionalOutcome> {
  const { writes, nowSeconds } = call;
  return andThen(readFirst(shard, writes, nowSeconds), (currents): Eventually<ConditionalOutcome> => {
    let hold = true;
    let readUnits = 0;
    for (const current of currents) {
      const conditions = current?.write.plan.conditions;
      if (!conditions) continue;
      hold &&= conditions.hold(current);
      readUnits += Math.max(1, Math.ceil(current.examinedBytes / READ_UNIT_BYTES));
    }
    shard.countReadUnits(readUnits);
    if (!hold) {
      const refusal = readRefusal(shard.latest, writes, call.batch, nowSeconds);
      return andThen(refusal, (rows) => ({ applied: false, rows, readUnits }));
    }
    const timestamp = timestampAbove(shard, currents);
    const mutation = shard.mutation();
    mutate(writes, currents, { clock: shard, timestamp, nowSeconds }, mutation);
    return andThen(shard.apply(mutation, writeUnitsOf(writes)), () => ({ applied: true, rows: [], readUnits }));
  });
}
