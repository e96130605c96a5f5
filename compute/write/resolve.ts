import { writeUnitsOf } from '../../cql/write/bind.ts';
import { type Currents, momentAt, mutate } from '../../cql/write/mutate.ts';
import type { BatchPart, WriteCall } from '../contract.ts';
import type { Shard } from '../shard/shard.ts';

/** Turns a shard's share of a batch into results. What the shard would refuse must fail here, before the commit. */
export async function resolveShare(
  shard: Shard,
  call: WriteCall,
  currents: Currents,
  timestamp: number,
): Promise<BatchPart[]> {
  const parts = partsByToken(shard, call, currents, timestamp);
  const whole = shard.mutation();
  for (const part of parts) whole.append(part.mutation);
  await shard.check(whole);
  return parts;
}

function partsByToken(shard: Shard, call: WriteCall, currents: Currents, timestamp: number): BatchPart[] {
  const byToken = new Map<string, number[]>();
  call.writes.forEach(({ partition }, index) => {
    const token = `${partition.high} ${partition.low}`;
    const indexes = byToken.get(token);
    if (indexes) indexes.push(index);
    else byToken.set(token, [index]);
  });
  const moment = momentAt(shard, timestamp, call.nowSeconds);
  return [...byToken.values()].map((indexes) => {
    const writes = indexes.map((index) => call.writes[index]);
    const read = indexes.map((index) => currents[index]);
    const mutation = shard.mutation();
    mutate(writes, read, moment, mutation);
    const { high, low } = writes[0].partition;
    return {
      keyspaceId: call.keyspace.id,
      token: { high, low },
      timestamp,
      writeUnits: writeUnitsOf(writes),
      mutation: mutation.encode(),
    };
  });
}
