import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { JWK } from 'jose';
import type { StorageTier } from '../../compute/contract.ts';
import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Keyspace, Table } from '../../cql/schema/model.ts';
import type { UserType } from '../../cql/types/type.ts';

// A journal entry is rows of these tables, so they are a stored format too. After changing them, run
//   npx drizzle-kit generate --dialect sqlite --schema control-plane/index/tables.ts --out control-plane/index/migrations

/** One row, written with the first entry. */
export const stores = sqliteTable('stores', {
  id: text().primaryKey(),
  purpose: text().notNull(),
});

export const tenants = sqliteTable('tenants', {
  id: text().primaryKey(),
  createdAtMs: integer().notNull(),
});

export const signingKeys = sqliteTable('signingKeys', {
  id: text().primaryKey(),
  publicKey: text({ mode: 'json' }).$type<JWK>().notNull(),
  /** In the clear, which only a development store may have. */
  privateKey: text({ mode: 'json' }).$type<JWK>().notNull(),
});

export const tokens = sqliteTable('tokens', {
  id: text().primaryKey(),
  tenant: text(),
  role: text().notNull(),
  issuedAtMs: integer().notNull(),
  expiresAtMs: integer().notNull(),
});

export type SchemaObject = Table | UserType;

/** A keyspace with the keys of its tables and types in place of their definitions. */
export interface KeyspaceOutline extends Omit<Keyspace, 'tables' | 'types'> {
  readonly tables: readonly string[];
  readonly types: readonly string[];
}

export const keyspaces = sqliteTable(
  'keyspaces',
  {
    id: text().primaryKey(),
    tenant: text().notNull(),
    outline: text({ mode: 'json' }).$type<KeyspaceOutline>().notNull(),
    retentionSeconds: integer().notNull(),
    storageTier: text().$type<StorageTier>().notNull(),
    createdAtMs: integer().notNull(),
    /** What had passed retention when that was last changed stays out of reach. */
    keptFromMs: integer().notNull(),
    changedAtMs: integer().notNull(),
    droppedAtMs: integer(),
  },
  (table) => [index('keyspacesByTenant').on(table.tenant)],
);

/** Tables, views and types. Those of a dropped keyspace stay as they were. */
export const schemaObjects = sqliteTable(
  'schemaObjects',
  {
    keyspaceId: text().notNull(),
    /** `table/ID` or `type/NAME`. */
    key: text().notNull(),
    /** Null once it is dropped or truncated. */
    definition: text({ mode: 'json' }).$type<SchemaObject>(),
  },
  (table) => [primaryKey({ columns: [table.keyspaceId, table.key] })],
);

/** The way back to a version of a schema from the next one. */
export const pastSchemas = sqliteTable(
  'pastSchemas',
  {
    keyspaceId: text().notNull(),
    version: integer().notNull(),
    /** When the next version took its place. */
    untilMs: integer().notNull(),
    outline: text({ mode: 'json' }).$type<Omit<KeyspaceOutline, 'tables'>>().notNull(),
    /** What the next version changed, by key, as it was in this one. Null is what did not exist yet. */
    objects: text({ mode: 'json' }).$type<[string, SchemaObject | null][]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.keyspaceId, table.version] })],
);

/** A branch has its shards from the start, and becomes a keyspace with the same id once they are filled. */
export const branches = sqliteTable('branches', {
  id: text().primaryKey(),
  tenant: text().notNull(),
  sourceId: text().notNull(),
  sourceName: text().notNull(),
  atMs: integer().notNull(),
  /** While it is being filled, the source's horizon stays here. */
  heldHorizonMs: integer().notNull(),
  state: text().$type<'filling' | 'done' | 'abandoned'>().notNull(),
});

/** One row, with the id 0. Each keyspace's horizon lies its retention before this time. */
export const horizons = sqliteTable('horizons', {
  id: integer().primaryKey(),
  asOfMs: integer().notNull(),
});

export const shards = sqliteTable(
  'shards',
  {
    id: text().primaryKey(),
    keyspaceId: text().notNull(),
    firstToken: text({ mode: 'json' }).$type<Int64>().notNull(),
    lastToken: text({ mode: 'json' }).$type<Int64>().notNull(),
    /** Set once nothing of it is left in the store. */
    collectedAtMs: integer(),
  },
  (table) => [index('shardsByKeyspace').on(table.keyspaceId)],
);

export const nodes = sqliteTable('nodes', {
  id: text().primaryKey(),
  startedAtMs: integer().notNull(),
});

export const logs = sqliteTable('logs', {
  id: text().primaryKey(),
  nodeId: text().notNull(),
  sealedAtMs: integer(),
});

/** Totals, not increments, so applying an entry twice changes nothing. */
export const usageHours = sqliteTable(
  'usageHours',
  {
    tenant: text().notNull(),
    startMs: integer().notNull(),
    keyspaceId: text().notNull(),
    keyspace: text().notNull(),
    readUnits: integer().notNull(),
    writeUnits: integer().notNull(),
    storedBytes: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.tenant, table.startMs, table.keyspaceId] })],
);

export const shardSizes = sqliteTable('shardSizes', {
  shardId: text().primaryKey(),
  storedBytes: integer().notNull(),
});
