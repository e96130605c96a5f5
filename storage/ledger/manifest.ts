import type { Runtime } from '../runtime/runtime.ts';
import type { Format } from '../store/envelope.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { Versions } from '../store/versions.ts';

const MANIFEST: Format = { magic: 'EBBM', version: 1 };

/** The least that a manifest knows of an SSTable. The engine adds bounds and whatever else survives JSON. */
export interface SSTableName {
  readonly key: string;
}

/** Tokens in decimal. Both ends are included. */
export interface TokenRange {
  readonly first: string;
  readonly last: string;
}

export interface Owner {
  readonly log: string;
  /** How long a taker must wait after sealing that log. */
  readonly leaseMs: number;
  /** The shard's records above `lastSeq` are in this slot or later ones. */
  readonly replaySlot: number;
  /** The owner will publish no SSTable of this epoch and log with a lower counter than this. */
  readonly settledBelow: number;
}

/** The whole durable state of a shard, but for the tail of its owner's log. */
export interface Manifest<SSTable extends SSTableName> {
  readonly state: 'active';
  readonly range: TokenRange;
  /** Rises with every claim. */
  readonly epoch: number;
  /** Null after a graceful release. */
  readonly owner: Owner | null;
  /** The SSTables hold the records up to this number, and no others. */
  readonly lastSeq: number;
  /** The log that this epoch's claim took over, and the number of its slots. */
  readonly previousLog: { readonly log: string; readonly endSlot: number } | null;
  readonly clockHighWater: number;
  readonly sstables: readonly SSTable[];
}

export function manifestsOf<SSTable extends SSTableName>(
  objects: ObjectStore,
  runtime: Runtime,
  shardId: string,
): Versions<Manifest<SSTable>> {
  return new Versions(objects, runtime, `shard/${shardId}/m/`, MANIFEST);
}
