import { compareInt64, type Int64 } from '../../cql/bytes/int64.ts';
import type { Keyspace } from '../../cql/schema/model.ts';

/** One token range of one keyspace. Both ends are included. */
export interface ShardPlace {
  /** Never reused, and safe in an object key. */
  readonly id: string;
  readonly firstToken: Int64;
  readonly lastToken: Int64;
}

export type StorageTier = 'standard' | 'cold';

export interface KeyspaceSettings {
  /** How far back a branch can reach. */
  readonly retentionSeconds: number;
  readonly storageTier: StorageTier;
}

export const DEFAULT_SETTINGS: KeyspaceSettings = { retentionSeconds: 7 * 86_400, storageTier: 'standard' };

/** A keyspace as the catalog had it at one moment. A call carries the one that it was planned with. */
export interface PlacedKeyspace extends KeyspaceSettings {
  readonly tenant: string;
  /** Never reused, so a keyspace that is dropped and made again is another one. */
  readonly id: string;
  readonly schema: Keyspace;
  /** In token order, covering the ring. */
  readonly shards: readonly ShardPlace[];
}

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

/** The call was planned with an older schema than the shard has, and nothing was done. Refresh, and plan again. */
export class StaleCall extends Error {}
