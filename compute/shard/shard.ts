import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Mutation } from '../../cql/rows/mutation.ts';
import type { PartitionKey, PartitionRange, RowSource, RowVisitor } from '../../cql/rows/source.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { PlacedKeyspace, ShardPlace } from '../contract.ts';

/** Tables that only the shard sees. Their rows sit under a partition's token, so they follow splits and takeovers. */
export const HIDDEN_TABLES = { batchIntents: 1, appliedBatches: 2, builtIndexes: 3 } as const;

/** A mutation that becomes one log record: all of it is committed, or none. */
export interface ShardMutation extends Mutation {
  /** A copy of everything so far, to store or to send. */
  encode(): Uint8Array;
  /** Adds what another mutation's `encode` gave. */
  append(encoded: Uint8Array): void;
}

/** An awake shard, as statements use it. */
export interface Shard {
  /** The schema in force now. */
  readonly keyspace: PlacedKeyspace;
  readonly place: ShardPlace;
  readonly runtime: Runtime;
  /** The durable rows, under a valid lease: a reply needs no further wait. Serves indexes and views too. */
  readonly committed: RowSource;
  /** Includes writes that are not durable yet. Whatever depends on it is told to the client only after `durable`. */
  readonly latest: RowSource;
  /** As `latest`, for one of the hidden tables. */
  scanHidden(
    tableId: number,
    partitions: readonly PartitionKey[] | PartitionRange,
    visitor: RowVisitor,
  ): Eventually<void>;

  /** Microseconds, above every one that this shard has given, under any owner. Reserves `count` in a row. */
  nextTimestamp(count?: number): number;
  /** An empty mutation. `apply` takes it back for reuse; one that is never applied needs no care. */
  mutation(): ShardMutation;
  /** Fails if `apply` would refuse the mutation for what it does to indexes and views. */
  check(mutation: ShardMutation): Promise<void>;
  /**
   * Adds index and view entries, shows the mutation in `latest`, queues it in the log and counts its units. It waits
   * only for room or for rows that upkeep must read. The caller holds the partitions' locks until it is done.
   */
  apply(mutation: ShardMutation, writeUnits: number): Eventually<void>;
  /** Done once everything applied so far is durable and the shard is known to be ours. */
  durable(): Eventually<void>;
  countReadUnits(readUnits: number): void;
}

export interface Shards {
  /** Wakes the shard if need be. Fails with StaleCall if the keyspace has changed since it was planned with. */
  open(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<Shard>;
  /** A token's shard under the newest schema, without waiting for its batch intents. Nothing if it was dropped. */
  owner(keyspaceId: string, token: Int64): Eventually<Shard | undefined>;
}
