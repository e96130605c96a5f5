import { type PlacedKeyspace, type ShardPlace, shardOf } from '../../../compute/contract.ts';
import { compareInt64 } from '../../../cql/bytes/int64.ts';
import { isKeyList, type Partitions, startOfToken } from '../../../cql/restrictions/partitions.ts';
import type { PartitionKey, PartitionRange } from '../../../cql/rows/source.ts';
import type { Table } from '../../../cql/schema/model.ts';

export interface Visit {
  readonly place: ShardPlace;
  readonly partitions: Partitions;
}

/**
 * The shards to ask, in the order of the result. There is always one, so that every read is checked against the
 * newest schema, and metered.
 */
export function itineraryOf(keyspace: PlacedKeyspace, table: Table, partitions: Partitions): Visit[] {
  const { shards } = keyspace;
  // A view's rows live with their base rows, and the first shard gathers them.
  const isOneVisit = shards.length === 1 || table.view !== null || (isKeyList(partitions) && partitions.length === 0);
  if (isOneVisit) return [{ place: shards[0], partitions }];
  return isKeyList(partitions) ? visitKeys(keyspace, partitions) : visitRange(shards, partitions);
}

/** Keys come in the order of their values, so a shard may be visited more than once. */
function visitKeys(keyspace: PlacedKeyspace, keys: readonly PartitionKey[]): Visit[] {
  if (keys.length === 1) return [{ place: shardOf(keyspace, keys[0]), partitions: keys }];
  const visits: { place: ShardPlace; partitions: PartitionKey[] }[] = [];
  for (const key of keys) {
    const place = shardOf(keyspace, key);
    const last = visits.at(-1);
    if (last?.place === place) last.partitions.push(key);
    else visits.push({ place, partitions: [key] });
  }
  return visits;
}

function visitRange(shards: readonly ShardPlace[], { from, through }: PartitionRange): Visit[] {
  return shards
    .filter(({ firstToken, lastToken }) => compareInt64(lastToken, from) >= 0 && compareInt64(firstToken, through) <= 0)
    .map((place) => ({
      place,
      partitions: {
        from: compareInt64(place.firstToken, from) > 0 ? startOfToken(place.firstToken) : from,
        through: compareInt64(place.lastToken, through) < 0 ? place.lastToken : through,
      },
    }));
}
