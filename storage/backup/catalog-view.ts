import type { LogRoot, ShardRoot } from '../collection/roots.ts';

export const JOURNALS = ['catalog', 'usage'] as const;
export type JournalName = (typeof JOURNALS)[number];

export interface CatalogShard extends ShardRoot {
  /** Its keyspace is neither dropped nor an unfinished branch. */
  readonly isLive: boolean;
}

/** What a store's catalog says as of one entry. */
export interface CatalogView {
  readonly entryNumber: number;
  readonly shards: readonly CatalogShard[];
  readonly logs: readonly LogRoot[];
}

/** Each call sees every entry that was acknowledged before it. */
export type ReadCatalog = () => Promise<CatalogView>;
