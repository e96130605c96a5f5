import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Shard, Shards } from '../shard/shard.ts';

export interface Address {
  readonly keyspaceId: string;
  readonly token: Int64;
}

/** Sorts items by the shard that owns them now, leaving out those whose keyspace has been dropped. */
export async function groupByOwner<Item>(
  shards: Shards,
  items: readonly Item[],
  addressOf: (item: Item) => Address,
): Promise<Map<Shard, Item[]>> {
  const groups = new Map<Shard, Item[]>();
  for (const item of items) {
    const { keyspaceId, token } = addressOf(item);
    const owner = await shards.owner(keyspaceId, token);
    if (!owner) continue;
    const group = groups.get(owner);
    if (group) group.push(item);
    else groups.set(owner, [item]);
  }
  return groups;
}
