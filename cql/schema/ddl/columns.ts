import { invalid } from '../../errors.ts';
import type { ColumnDefinition, TableLayout } from '../../syntax/ast.ts';
import { quoteIdentifier, typeName } from '../../types/name.ts';
import { containsDuration, nestedTypes } from '../../types/traits.ts';
import { isMultiCell } from '../../types/type.ts';
import { inSelectOrder } from '../column-order.ts';
import { fullName } from '../lookup.ts';
import { defineMask } from '../masks.ts';
import type { Column, Keyspace, Table } from '../model.ts';
import { checkFreeName, firstRepeated } from '../names.ts';
import { resolveType } from '../resolve-type.ts';
import { checkExtent } from '../user-types.ts';

/** Dropped columns count. */
const MAX_COLUMNS = 10_000;
const MAX_KEY_COLUMNS = 500;
const MAX_TABLE_TYPE_PARTS = 100_000;

/** A static or regular column. */
export function defineColumn(definition: ColumnDefinition, id: number, keyspace: Keyspace): Column {
  const { name } = definition;
  if (id >= MAX_COLUMNS) throw invalid(`A table has at most ${MAX_COLUMNS} columns, dropped ones included; use a map`);
  checkFreeName(name, 'a column');
  const type = resolveType(definition.type, keyspace);
  if (type.kind === 'udt' && nestedTypes(type).some(isMultiCell)) {
    throw invalid(`Type ${typeName(type)} holds a collection that is not frozen; write frozen<${typeName(type)}>`);
  }
  const mask = defineMask(definition.mask, type, keyspace);
  return { id, name, type, kind: definition.static ? 'static' : 'regular', position: -1, descending: false, mask };
}

export function isKey(column: Column): boolean {
  return column.kind === 'partition_key' || column.kind === 'clustering';
}

export function isCounterTable(table: Table): boolean {
  return table.columns.some((column) => column.type.kind === 'counter');
}

export function checkTypeParts(table: Table): void {
  const columns = [...table.columns, ...table.droppedColumns.map(({ column }) => column)];
  const parts = columns.reduce((sum, { name, type }) => sum + checkExtent(type, `column ${quoteIdentifier(name)}`), 0);
  if (parts > MAX_TABLE_TYPE_PARTS) {
    const name = fullName(table.keyspace, table.name);
    throw invalid(`With its user types written out, ${name} has over ${MAX_TABLE_TYPE_PARTS} parts; split the table`);
  }
}

type Arrangement = Pick<Table, 'columns' | 'partitionKeyCount' | 'clusteringCount'>;

/** Gives columns the places that PRIMARY KEY and CLUSTERING ORDER declare. */
export function arrange(columns: readonly Column[], { primaryKeys, clusteringOrder }: TableLayout): Arrangement {
  if (primaryKeys.length !== 1) throw invalid(`Declare exactly one PRIMARY KEY, not ${primaryKeys.length}`);
  const [{ partition, clustering }] = primaryKeys;
  if (partition.length + clustering.length > MAX_KEY_COLUMNS) {
    throw invalid(`A PRIMARY KEY has at most ${MAX_KEY_COLUMNS} columns; join some in a tuple`);
  }
  const repeated = firstRepeated([...partition, ...clustering]);
  if (repeated !== undefined) throw invalid(`Column ${quoteIdentifier(repeated)} is in the PRIMARY KEY twice`);
  if (clusteringOrder.some(({ column }, position) => column !== clustering[position])) {
    throw invalid(`CLUSTERING ORDER must follow the clustering columns from the first: (${clustering.join(', ')})`);
  }

  const unplaced = new Map(columns.map((column) => [column.name, column]));
  const place = (name: string, kind: Column['kind'], position: number): Column => {
    const column = unplaced.get(name);
    if (column === undefined)
      throw invalid(`PRIMARY KEY names ${quoteIdentifier(name)}, which is not among the columns`);
    checkKeyColumn(column);
    unplaced.delete(name);
    const descending = kind === 'clustering' && (clusteringOrder[position]?.descending ?? column.descending);
    return { ...column, kind, position, descending };
  };
  const keys = [
    ...partition.map((name, position) => place(name, 'partition_key', position)),
    ...clustering.map((name, position) => place(name, 'clustering', position)),
  ];
  return {
    columns: inSelectOrder([...keys, ...unplaced.values()]),
    partitionKeyCount: partition.length,
    clusteringCount: clustering.length,
  };
}

function checkKeyColumn({ name, type, kind }: Column): void {
  const refused = `Column ${quoteIdentifier(name)} cannot be in the PRIMARY KEY`;
  if (isMultiCell(type)) throw invalid(`${refused} unless it is frozen; write frozen<${typeName(type)}>`);
  if (type.kind === 'counter') throw invalid(`${refused}, since it is a counter; use bigint`);
  if (containsDuration(type)) throw invalid(`${refused}, since durations have no order`);
  if (kind === 'static') throw invalid(`${refused}, since it is static`);
}
