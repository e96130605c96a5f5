import type { PlacedKeyspace } from './placement.ts';

/** A new keyspace that the catalog has on record and shows to no client yet. */
export interface BranchCall {
  readonly source: PlacedKeyspace;
  /** With the source's schema at that time. Its shards have the ranges of the source's, in the same order. */
  readonly branch: PlacedKeyspace;
  /** A millisecond that is over, and is included. Null is now, and stale unless `source` is the newest. */
  readonly atMs: number | null;
}
