import { readInt32 } from '../../cql/bytes/int64.ts';
import { writeUnitsOf } from '../../cql/write/bind.ts';
import { type Currents, momentAt, mutate } from '../../cql/write/mutate.ts';
import type { ShardClock } from '../../cql/write/operations/operation.ts';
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

/**
 * The shard logs nothing here, so its next owner may give these timestamps again before the part arrives. Random places
 * then keep the two writes' list elements from replacing each other.
 */
function unloggedClock(shard: Shard): ShardClock {
  const random = new Uint8Array(4);
  shard.runtime.fillRandom(random);
  return { nextTimestamp: () => shard.nextTimestamp(), firstPlace: readInt32(random, 0) >>> 1 };
}

function partsByToken(shard: Shard, call: WriteCall, currents: Currents, timestamp: number): BatchPart[] {
  const byToken = new Map<string, number[]>();
  call.writes.forEach(({ partition }, index) => {
    const token = `${partition.high} ${partition.low}`;
    const indexes = byToken.get(token);
    if (indexes) indexes.push(index);
    else byToken.set(token, [index]);
  });
  const moment = momentAt(unloggedClock(shard), timestamp, call.nowSeconds);
  return [...byToken.values()].map((indexes) => {
    const writes = indexes.map((index) => call.writes[index]);
    const read = indexes.map((index) => currents[index]);
    const mutation = shard.mutation();
    mutate(writes, read, moment, mutation);
    const { high, low } = writes[0].partition;
    return {
      keyspaceId: call.keyspace.id,
      token: { high, low },
      timestamp: Math.max(timestamp, shard.nextTimestamp()),
      writeUnits: writeUnitsOf(writes),
      mutation: mutation.encode(),
    };
  });
}
