import type { PlacedKeyspace, ShardPlace } from '../../compute/contract.ts';
import { compareInt64, int64FromBigInt } from '../../cql/bytes/int64.ts';
import type { Keyspace, Table } from '../../cql/schema/model.ts';
import type { UserType } from '../../cql/types/type.ts';
import type { keyspaces, schemaObjects } from '../index/tables.ts';
import type { CatalogRows } from './rows.ts';

type KeyspaceRow = typeof keyspaces.$inferSelect;
type ObjectRow = typeof schemaObjects.$inferSelect;

/** Shards of equal width that cover the ring. */
export function evenShards(count: number, newId: () => string): ShardPlace[] {
  const boundary = (index: number): bigint => (BigInt(index) << 64n) / BigInt(count) - (1n << 63n);
  return Array.from({ length: count }, (_, index) => ({
    id: newId(),
    firstToken: int64FromBigInt(boundary(index)),
    lastToken: int64FromBigInt(boundary(index + 1) - 1n),
  }));
}

/** The rows that turn `before` into `after`. A schema change shares what it does not touch, so identity tells. */
export function changedRows(before: PlacedKeyspace | undefined, after: PlacedKeyspace, timeMs: number): CatalogRows {
  return {
    keyspaces: [keyspaceRow(after, timeMs)],
    schemaObjects: objectRows(after.id, objectsOf(before?.schema), objectsOf(after.schema), timeMs),
    shards: before === undefined ? after.shards.map((shard) => ({ ...shard, keyspaceId: after.id })) : undefined,
  };
}

export function droppedRows(keyspace: PlacedKeyspace, timeMs: number): CatalogRows {
  return {
    keyspaces: [{ ...keyspaceRow(keyspace, timeMs), droppedAtMs: timeMs }],
    schemaObjects: objectRows(keyspace.id, objectsOf(keyspace.schema), new Map(), timeMs),
  };
}

/** `before` with rows applied. What did not change stays the same object, and keeps whatever was derived from it. */
export function assemble(
  before: PlacedKeyspace | undefined,
  { id, tenant, outline }: KeyspaceRow,
  rows: Pick<CatalogRows, 'schemaObjects' | 'shards'>,
): PlacedKeyspace {
  const objects = objectsOf(before?.schema);
  for (const { key, definition } of rows.schemaObjects ?? []) if (definition !== null) objects.set(key, definition);
  const tables = outline.tables.map((key) => objects.get(key) as Table);
  const types = outline.types.map((key) => objects.get(key) as UserType);
  const shards =
    before?.shards ??
    (rows.shards ?? [])
      .map(({ id, firstToken, lastToken }) => ({ id, firstToken, lastToken }))
      .sort((a, b) => compareInt64(a.firstToken, b.firstToken));
  return { tenant, id, schema: { ...outline, tables, types }, shards };
}

function keyspaceRow({ id, tenant, schema }: PlacedKeyspace, changedAtMs: number): KeyspaceRow {
  const outline = { ...schema, tables: schema.tables.map(tableKey), types: schema.types.map(typeKey) };
  return { id, tenant, outline, changedAtMs, droppedAtMs: null };
}

type SchemaObjects = Map<string, Table | UserType>;

function objectRows(keyspaceId: string, before: SchemaObjects, after: SchemaObjects, timeMs: number): ObjectRow[] {
  const rows: ObjectRow[] = [];
  for (const [key, definition] of after) {
    if (before.get(key) !== definition)
      rows.push({ keyspaceId, key, name: definition.name, definition, droppedAtMs: null });
  }
  for (const [key, { name }] of before) {
    if (!after.has(key)) rows.push({ keyspaceId, key, name, definition: null, droppedAtMs: timeMs });
  }
  return rows;
}

function objectsOf(schema: Keyspace | undefined): SchemaObjects {
  const objects: SchemaObjects = new Map();
  for (const table of schema?.tables ?? []) objects.set(tableKey(table), table);
  for (const type of schema?.types ?? []) objects.set(typeKey(type), type);
  return objects;
}

function tableKey(table: Table): string {
  return `table/${table.id}`;
}

function typeKey(type: UserType): string {
  return `type/${type.name}`;
}
