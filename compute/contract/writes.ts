import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Value } from '../../cql/types/type.ts';
import type { BoundWrite } from '../../cql/write/plan.ts';
import type { PlacedKeyspace, ShardPlace } from './placement.ts';

/** The writes of one request that fall into one shard. They become one log record. */
export interface WriteCall {
  readonly keyspace: PlacedKeyspace;
  readonly place: ShardPlace;
  /** Never empty. */
  readonly writes: readonly BoundWrite[];
  readonly nowSeconds: number;
}

export interface ConditionalCall extends WriteCall {
  /** A batch's refusal has other columns than a statement's. */
  readonly batch: boolean;
  /** What the client would stamp a write with. It counts only within the shard's current millisecond. */
  readonly clientTimestamp: Int64 | null;
}

export interface ConditionalOutcome {
  readonly applied: boolean;
  /** After a failed condition: the rows that it was about. */
  readonly rows: readonly (readonly Value[])[];
  readonly readUnits: number;
}

/** What a batch does under one token, as results with fixed timestamps. It stays valid when shards split. */
export interface BatchPart {
  readonly keyspaceId: string;
  readonly token: Int64;
  /** At or above the request's agreed timestamp, and all that the part took from its shard's clock. */
  readonly timestamp: number;
  readonly writeUnits: number;
  readonly mutation: Uint8Array;
}

/**
 * Each call is done once what it wrote or observed is durable. A StaleCall means that nothing was written.
 *
 * A request for several shards first calls `readClock` on each, and agrees on the greatest answer as its timestamp. It
 * goes on with `write` on each; or, to be all or nothing, with `resolve` on each and then one `commitBatch`.
 */
export interface ShardWrites {
  /**
   * With an agreed timestamp the call has been admitted, and runs even if the schema has changed since: other shards
   * may have done their part, so the request could not start again.
   */
  write(call: WriteCall, agreedTimestamp: number | null): Eventually<void>;
  writeIf(call: ConditionalCall): Eventually<ConditionalOutcome>;
  /** A timestamp above all that the shard has given. */
  readClock(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<number>;
  /** Works out what the call would write, and writes nothing. Not for counters. */
  resolve(call: WriteCall, agreedTimestamp: number): Eventually<BatchPart[]>;
  /** Commits all the parts as an intent in one of their shards, which then takes each to where it belongs. */
  commitBatch(keyspace: PlacedKeyspace, place: ShardPlace, parts: readonly BatchPart[]): Promise<void>;
}
