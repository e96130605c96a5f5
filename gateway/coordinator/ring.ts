import type { PlacedKeyspace, ShardPlace } from '../../compute/contract.ts';
import { compareInt64, type Int64 } from '../../cql/bytes/int64.ts';

/** The shard that owns a token. */
export function shardOf({ shards }: PlacedKeyspace, token: Int64): ShardPlace {
  let low = 0;
  let high = shards.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareInt64(token, shards[middle].lastToken) > 0) low = middle + 1;
    else high = middle;
  }
  return shards[low];
}
