import type { PlacedKeyspace, ShardPlace } from '../../compute/contract.ts';
import { compareInt64, int64FromBigInt } from '../../cql/bytes/int64.ts';
import type { Keyspace, Table } from '../../cql/schema/model.ts';
import type { UserType } from '../../cql/types/type.ts';
import type { keyspaces, SchemaObject, schemaObjects } from '../index/tables.ts';
import type { CatalogRows } from './rows.ts';

export type KeyspaceRow = typeof keyspaces.$inferSelect;
type Description = Omit<KeyspaceRow, `${string}Ms`>;
type SchemaObjects = Map<string, SchemaObject>;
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

export function createdRows(keyspace: PlacedKeyspace, nowMs: number): CatalogRows {
  const times = { createdAtMs: nowMs, keptFromMs: nowMs, changedAtMs: nowMs, droppedAtMs: null };
  return {
    keyspaces: [{ ...described(keyspace), ...times }],
    schemaObjects: objectRows(keyspace.id, new Map(), objectsOf(keyspace.schema)),
    shards: shardRows(keyspace),
  };
}

/** The rows that turn `before` into `after`, and the way back. */
export function changedRows(
  row: KeyspaceRow,
  before: PlacedKeyspace,
  after: PlacedKeyspace,
  nowMs: number,
): CatalogRows {
  const changedAtMs = Math.max(row.changedAtMs, nowMs);
  const formerObjects = objectsOf(before.schema);
  const schemaObjects = objectRows(row.id, formerObjects, objectsOf(after.schema));
  const { tables: _, ...outline } = row.outline;
  const objects = schemaObjects.map(({ key }): [string, SchemaObject | null] => [key, formerObjects.get(key) ?? null]);
  return {
    keyspaces: [{ ...row, ...described(after), changedAtMs }],
    schemaObjects,
    pastSchemas: [{ keyspaceId: row.id, version: outline.version, untilMs: changedAtMs, outline, objects }],
  };
}

export function droppedRows(row: KeyspaceRow, nowMs: number): CatalogRows {
  return { keyspaces: [{ ...row, droppedAtMs: Math.max(row.changedAtMs, nowMs) }] };
}

export function shardRows({ id, shards }: Pick<PlacedKeyspace, 'id' | 'shards'>): CatalogRows['shards'] {
  return shards.map((shard) => ({ ...shard, keyspaceId: id, collectedAtMs: null }));
}

export function placesOf(rows: readonly ShardPlace[]): ShardPlace[] {
  return rows
    .map(({ id, firstToken, lastToken }) => ({ id, firstToken, lastToken }))
    .sort((a, b) => compareInt64(a.firstToken, b.firstToken));
}

/** `before` with rows applied. What did not change stays the same object, and keeps whatever was derived from it. */
export function assemble(
  before: PlacedKeyspace | undefined,
  { id, tenant, outline, retentionSeconds, storageTier }: KeyspaceRow,
  rows: Pick<CatalogRows, 'schemaObjects' | 'shards'>,
): PlacedKeyspace {
  const objects = objectsOf(before?.schema);
  for (const { key, definition } of rows.schemaObjects ?? []) if (definition !== null) objects.set(key, definition);
  const tables = outline.tables.map((key) => objects.get(key) as Table);
  const types = outline.types.map((key) => objects.get(key) as UserType);
  const shards = before?.shards ?? placesOf(rows.shards ?? []);
  return { tenant, id, schema: { ...outline, tables, types }, shards, retentionSeconds, storageTier };
}

function described({ id, tenant, schema, retentionSeconds, storageTier }: PlacedKeyspace): Description {
  const outline = { ...schema, tables: schema.tables.map(tableKey), types: schema.types.map(typeKey) };
  return { id, tenant, outline, retentionSeconds, storageTier };
}

/** A schema change shares what it does not touch, so identity tells what it changed. */
function objectRows(keyspaceId: string, before: SchemaObjects, after: SchemaObjects): ObjectRow[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .map((key) => ({ keyspaceId, key, definition: after.get(key) ?? null }));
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
