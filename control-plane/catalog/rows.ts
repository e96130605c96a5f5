import type { IndexedJournal, Rows } from '../index/indexed-journal.ts';
import {
  branches,
  horizons,
  keyspaces,
  logs,
  nodes,
  pastSchemas,
  schemaObjects,
  shards,
  signingKeys,
  stores,
  tenants,
  tokens,
} from '../index/tables.ts';

/** The tables that `catalog/N` fills. */
export const CATALOG_TABLES = {
  stores,
  tenants,
  signingKeys,
  tokens,
  keyspaces,
  schemaObjects,
  pastSchemas,
  shards,
  branches,
  horizons,
  nodes,
  logs,
};

export type CatalogRows = Rows<typeof CATALOG_TABLES>;
export type CatalogJournal = IndexedJournal<typeof CATALOG_TABLES>;

/** Appends what `decide` makes of the newest catalog. It may be asked again, may throw, or give null. */
export type Commit = (decide: (nowMs: number) => CatalogRows | null) => Promise<void>;
