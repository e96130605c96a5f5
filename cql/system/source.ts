import { clusteringCodecOf } from '../keys/clustering.ts';
import { partitionKey, splitPartitionKey } from '../keys/partition-key.ts';
import { compareKeys } from '../restrictions/slices.ts';
import { lazySource, literalSource } from '../rows/literal-source.ts';
import type { RowSource, Slice } from '../rows/source.ts';
import { derived } from '../schema/lookup.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import { decodeText, encodeText } from '../types/scalars.ts';
import { NATIVE } from '../types/type.ts';
import { encodeRow, type Fields, type Row } from './encode.ts';
import { isSystemKeyspace, isVirtualKeyspace } from './keyspaces.ts';
import { ROWS_OF_NODE, ROWS_OF_STATUS } from './node-rows.ts';
import { ROWS_OF_KEYSPACE, ROWS_OF_TABLE } from './schema-rows.ts';
import type { SystemState } from './state.ts';

const NAME_CODEC = clusteringCodecOf([{ type: NATIVE.text, descending: false }]);

/** For each system table, the rows that it has about a table or a keyspace. */
const cacheOf = derived((_: Table) => new WeakMap<Table | Keyspace, readonly Row[]>());

/** Where the rows about a table lie in a partition whose first clustering column is the table's name. */
const sliceOf = derived((subject: Table): Slice => {
  const start = NAME_CODEC.key([encodeText(subject.name)]);
  return { start, end: Buffer.concat([start, Uint8Array.of(0xff)]) };
});

/**
 * The rows of a system table. Given serialized partition keys, it may lack those of other partitions. It asks for the
 * size estimates that it needs before it returns.
 */
export function systemSource(table: Table, partitionKeys: readonly Uint8Array[] | null, state: SystemState): RowSource {
  if (table.name in ROWS_OF_NODE) {
    return literalSource(
      table,
      ROWS_OF_NODE[table.name](state).map((fields) => encodeRow(table, fields)),
    );
  }
  const keyspaces = namedKeyspaces(table, partitionKeys, state);
  if (table.name in ROWS_OF_STATUS) {
    const rows = keyspaces
      .filter((keyspace) => !isSystemKeyspace(keyspace.name))
      .flatMap((keyspace) => encodeAll(table, ROWS_OF_STATUS[table.name](keyspace, state), keyspace));
    return literalSource(table, rows);
  }
  const partitions = keyspaces
    .filter((keyspace) => isVirtualKeyspace(keyspace.name) === isVirtualKeyspace(table.keyspace))
    .map((keyspace) => ({
      key: partitionKey([encodeText(keyspace.name)]),
      rows: (slices: readonly Slice[]) => schemaRows(table, keyspace, slices),
    }));
  return lazySource(table, partitions);
}

function namedKeyspaces(
  table: Table,
  keys: readonly Uint8Array[] | null,
  { schema }: SystemState,
): readonly Keyspace[] {
  if (keys === null) return schema.keyspaces();
  const names = new Set(keys.map((key) => decodeText(splitPartitionKey(key, table.partitionKeyCount)[0])));
  return [...names].flatMap((name) => schema.keyspace(name) ?? []);
}

function schemaRows(table: Table, keyspace: Keyspace, slices: readonly Slice[]): readonly Row[] {
  if (slices.length === 0) return [];
  const cache = cacheOf(table);
  const cached = (subject: Table | Keyspace, fields: () => Fields[]): readonly Row[] => {
    const rows = cache.get(subject) ?? encodeAll(table, fields(), keyspace);
    cache.set(subject, rows);
    return rows;
  };
  if (table.name in ROWS_OF_KEYSPACE) return cached(keyspace, () => ROWS_OF_KEYSPACE[table.name](keyspace));
  const fieldsOf = (subject: Table): Fields[] =>
    ROWS_OF_TABLE[table.name](subject, keyspace).map((row) => ({ ...row, table_name: subject.name }));
  const [from, to] = [slices[0].start, slices[slices.length - 1].end];
  return keyspace.tables
    .filter((subject) => compareKeys(sliceOf(subject).start, to) < 0 && compareKeys(from, sliceOf(subject).end) < 0)
    .flatMap((subject) => cached(subject, () => fieldsOf(subject)));
}

function encodeAll(table: Table, rows: readonly Fields[], keyspace: Keyspace): Row[] {
  return rows.map((fields) => encodeRow(table, { ...fields, keyspace_name: keyspace.name }));
}
