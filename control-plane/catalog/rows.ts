import type { IndexedJournal, Rows } from '../index/indexed-journal.ts';
import {
  keyspaces,
  logs,
  nodes,
  schemaObjects,
  shards,
  signingKeys,
  stores,
  tenants,
  tokens,
} from '../index/tables.ts';

/** The tables that `catalog/N` fills. */
export const CATALOG_TABLES = { stores, tenants, signingKeys, tokens, keyspaces, schemaObjects, shards, nodes, logs };

export type CatalogRows = Rows<typeof CATALOG_TABLES>;
export type CatalogJournal = IndexedJournal<typeof CATALOG_TABLES>;
