import { splitPartitionKey } from '../keys/partition-key.ts';
import { derived } from '../schema/lookup.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import { decodeText } from '../types/scalars.ts';
import { encodeRow, type Fields, type Row } from './encode.ts';
import { isSystemKeyspace, isVirtualKeyspace } from './keyspaces.ts';
import { ROWS_OF_NODE, ROWS_OF_STATUS } from './node-rows.ts';
import { ROWS_OF_KEYSPACE, ROWS_OF_TABLE } from './schema-rows.ts';
import type { SystemState } from './state.ts';

/** For each system table, the rows that it has about a table or a keyspace. */
const cacheOf = derived((_: Table) => new WeakMap<Table | Keyspace, readonly Row[]>());

/** In no order. Given serialized partition keys, it may leave out the rows of other partitions. */
export function systemRows(table: Table, partitionKeys: readonly Uint8Array[] | null, state: SystemState): Row[] {
  if (table.name in ROWS_OF_NODE) return ROWS_OF_NODE[table.name](state).map((fields) => encodeRow(table, fields));
  const keyspaces = namedKeyspaces(table, partitionKeys, state);
  if (table.name in ROWS_OF_STATUS) {
    return keyspaces
      .filter((keyspace) => !isSystemKeyspace(keyspace.name))
      .flatMap((keyspace) => encodeAll(table, ROWS_OF_STATUS[table.name](keyspace, state), keyspace));
  }
  return keyspaces
    .filter((keyspace) => isVirtualKeyspace(keyspace.name) === isVirtualKeyspace(table.keyspace))
    .flatMap((keyspace) => schemaRows(table, keyspace));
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

function schemaRows(table: Table, keyspace: Keyspace): readonly Row[] {
  const cached = (subject: Table | Keyspace, fields: () => Fields[]): readonly Row[] => {
    const cache = cacheOf(table);
    const rows = cache.get(subject) ?? encodeAll(table, fields(), keyspace);
    cache.set(subject, rows);
    return rows;
  };
  if (table.name in ROWS_OF_KEYSPACE) return cached(keyspace, () => ROWS_OF_KEYSPACE[table.name](keyspace));
  return keyspace.tables.flatMap((subject) =>
    cached(subject, () =>
      ROWS_OF_TABLE[table.name](subject, keyspace).map((row) => ({ ...row, table_name: subject.name })),
    ),
  );
}

function encodeAll(table: Table, rows: readonly Fields[], keyspace: Keyspace): Row[] {
  return rows.map((fields) => encodeRow(table, { ...fields, keyspace_name: keyspace.name }));
}
