import { indexTarget } from '../describe/statements.ts';
import { isCounterTable } from '../schema/ddl/columns.ts';
import { tableNamed } from '../schema/lookup.ts';
import { type MaskArgument, maskArguments } from '../schema/masks.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import { DEFAULT_OPTIONS } from '../schema/options/table-options.ts';
import { typeName } from '../types/name.ts';
import { encodeText } from '../types/scalars.ts';
import { formatLiteral, formatValue } from '../types/text.ts';
import { isNative } from '../types/traits.ts';
import type { Fields } from './encode.ts';

/** Cassandra stores these only where they differ from the default. */
const SPARSE_OPTIONS = ['allow_auto_snapshot', 'cdc', 'incremental_backups', 'memtable'];

/** The rows that describe one table or view. Their keyspace and table names are added for them. */
export const ROWS_OF_TABLE: Readonly<Record<string, (table: Table, keyspace: Keyspace) => Fields[]>> = {
  tables: (table) =>
    table.view
      ? []
      : [{ ...optionFields(table), flags: isCounterTable(table) ? ['compound', 'counter'] : ['compound'] }],

  views(table, keyspace) {
    if (table.view === null) return [];
    const { baseTable, includesAllColumns, where } = table.view;
    return [
      {
        ...optionFields(table),
        view_name: table.name,
        base_table_id: tableNamed(keyspace, baseTable)?.uuid,
        base_table_name: baseTable,
        include_all_columns: includesAllColumns,
        where_clause: where,
      },
    ];
  },

  columns: (table) =>
    table.columns.map(({ name, kind, descending, position, type }) => ({
      column_name: name,
      clustering_order: kind !== 'clustering' ? 'none' : descending ? 'desc' : 'asc',
      column_name_bytes: encodeText(name),
      kind,
      position,
      type: typeName(type),
    })),

  column_masks: (table, keyspace) =>
    table.columns.flatMap(({ name, mask, type }) => {
      if (mask === null) return [];
      const values = maskArguments(mask, type, keyspace);
      return {
        column_name: name,
        function_argument_nulls: values.map(({ value }) => value === null),
        function_argument_types: values.map((argument) => typeName(argument.type)),
        function_argument_values: values.map(argumentText),
        function_keyspace: 'system',
        function_name: mask.function,
      };
    }),

  dropped_columns: (table) =>
    table.droppedColumns.map(({ column, timestamp }) => ({
      column_name: column.name,
      dropped_time: BigInt(timestamp) / 1000n,
      kind: column.kind,
      type: typeName(column.type),
    })),

  indexes: (table) =>
    table.indexes.map((index) => ({
      index_name: index.name,
      kind: index.kind === 'secondary' ? 'COMPOSITES' : 'CUSTOM',
      options: { ...index.options, target: indexTarget(index, table) },
    })),
};

/** The rows that describe a keyspace and its types. Their keyspace name is added for them. */
export const ROWS_OF_KEYSPACE: Readonly<Record<string, (keyspace: Keyspace) => Fields[]>> = {
  keyspaces: ({ durableWrites, replication }) => [{ durable_writes: durableWrites, replication }],

  types: ({ types }) =>
    types.map(({ name, fields }) => ({
      type_name: name,
      field_names: fields.map((field) => field.name),
      field_types: fields.map((field) => typeName(field.type)),
    })),

  functions: () => [],
  aggregates: () => [],
  triggers: () => [],
};

function optionFields({ options, uuid }: Table): Fields {
  const stored = Object.entries(options).filter(
    ([name, value]) => !SPARSE_OPTIONS.includes(name) || value !== DEFAULT_OPTIONS[name],
  );
  return { ...Object.fromEntries(stored), id: uuid, read_repair_chance: 0, dclocal_read_repair_chance: 0 };
}

function argumentText({ type, value }: MaskArgument): string {
  if (value === null) return '';
  return isNative(type) ? formatValue(type, value) : formatLiteral(type, value);
}
