import type { BranchCall } from './contract/branches.ts';
import type { PlacedKeyspace, ShardPlace } from './contract/placement.ts';
import type { ShardReads } from './contract/reads.ts';
import type { ShardWrites } from './contract/writes.ts';

export type * from './contract/branches.ts';
export * from './contract/placement.ts';
export type * from './contract/reads.ts';
export type * from './contract/writes.ts';

export interface ShardStatus {
  readonly node: string | null;
  readonly state: 'serving' | 'sleeping' | 'moving';
}

export interface TableSize {
  readonly tableId: number;
  readonly partitions: number;
  readonly bytes: number;
}

/** Everything that a gateway or the control plane asks of shards. It fails with a CqlError or a StaleCall. */
export interface Compute extends ShardReads, ShardWrites {
  /** Resolves once the awake shards use this schema in place of `former`, and its indexes and views are complete. */
  schemaChanged(keyspace: PlacedKeyspace, former?: PlacedKeyspace): Promise<void>;
  keyspaceDropped(keyspace: PlacedKeyspace): Promise<void>;
  flush(keyspace: PlacedKeyspace): Promise<void>;
  compact(keyspace: PlacedKeyspace): Promise<void>;
  /** Resolves once the keyspace's SSTables are in the tier that the catalog now gives. */
  tierChanged(keyspace: PlacedKeyspace): Promise<void>;
  /** Gives the branch's shards their data. After a failure they are of no use. */
  fillBranch(call: BranchCall): Promise<void>;
  status(shard: ShardPlace): ShardStatus;
  /** Wakes the shard. */
  tableSizes(keyspace: PlacedKeyspace, shard: ShardPlace): Promise<readonly TableSize[]>;
}

/** What a node needs from the control plane. */
export interface NodeCatalog {
  /** The newest version of a keyspace, or of a branch that is being filled. Nothing if it was dropped. */
  keyspaceById(id: string): PlacedKeyspace | undefined;
  keyspacesOf(tenant: string): readonly PlacedKeyspace[];
  /** Called before a shard is claimed. Rejects if another process has taken this node's place. */
  confirmNode(): Promise<void>;
  /** Puts a log on record before its first write, so that a successor can seal it. */
  registerLog(logId: string): Promise<void>;
  countUsage(keyspace: PlacedKeyspace, readUnits: number, writeUnits: number): void;
  reportStoredBytes(keyspace: PlacedKeyspace, shard: ShardPlace, storedBytes: number): void;
}
