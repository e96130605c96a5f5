import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { JWK } from 'jose';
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
    changedAtMs: integer().notNull(),
    droppedAtMs: integer(),
  },
  (table) => [index('keyspacesByTenant').on(table.tenant)],
);

/** Tables, views and types. A dropped or truncated one keeps its row; earlier entries keep its definition. */
export const schemaObjects = sqliteTable(
  'schemaObjects',
  {
    keyspaceId: text().notNull(),
    /** `table/ID` or `type/NAME`. */
    key: text().notNull(),
    name: text().notNull(),
    definition: text({ mode: 'json' }).$type<Table | UserType>(),
    droppedAtMs: integer(),
  },
  (table) => [primaryKey({ columns: [table.keyspaceId, table.key] })],
);

export const shards = sqliteTable(
  'shards',
  {
    id: text().primaryKey(),
    keyspaceId: text().notNull(),
    firstToken: text({ mode: 'json' }).$type<Int64>().notNull(),
    lastToken: text({ mode: 'json' }).$type<Int64>().notNull(),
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
