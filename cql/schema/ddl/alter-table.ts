import { invalid } from '../../errors.ts';
import type { Environment } from '../../plan/plan.ts';
import type { TableChange } from '../../syntax/ast.ts';
import { quoteIdentifier, typeName } from '../../types/name.ts';
import { canReadAs, fixedLength, nestedTypes, tupleOf } from '../../types/traits.ts';
import { type CqlType, isMultiCell } from '../../types/type.ts';
import { inSelectOrder } from '../column-order.ts';
import { columnNamed, findColumn, viewsOf } from '../lookup.ts';
import { defineMask } from '../masks.ts';
import type { Column, DroppedColumn, Keyspace, Table } from '../model.ts';
import { checkFreeName } from '../names.ts';
import { misconfigured } from '../options/values.ts';
import { mapUserTypes } from '../user-types.ts';
import { defineColumn, isKey } from './columns.ts';
import { type Edit, listNames, refuseView, updateTables } from './edit.ts';
import { checkTable, withOptions } from './tables.ts';
import { followBase } from './views.ts';

type Change<Kind> = Extract<TableChange, { kind: Kind }>;

export function alterTable(change: TableChange, table: Table, keyspace: Keyspace, environment: Environment): Edit {
  refuseView(table, 'use ALTER MATERIALIZED VIEW');
  const altered = applyChange(change, table, keyspace, environment);
  checkTable(altered);
  const views = viewsOf(keyspace, table);
  if (views.length > 0 && altered.options.gc_grace_seconds === 0) {
    throw invalid('The base table of a materialized view needs a gc_grace_seconds above 0');
  }
  return updateTables(keyspace, [altered, ...views.map((view) => followBase(view, altered))]);
}

function applyChange(change: TableChange, table: Table, keyspace: Keyspace, environment: Environment): Table {
  switch (change.kind) {
    case 'add':
      return addColumns(change, table, keyspace);
    case 'drop':
      return dropColumns(change, table, keyspace, environment);
    case 'rename':
      return renameColumns(change, table);
    case 'mask': {
      const [masked] = namedColumns([change.column], table, change.ifExists);
      const withMask = (column: Column): Column => ({
        ...column,
        mask: defineMask(change.mask, column.type, keyspace),
      });
      return { ...table, columns: table.columns.map((column) => (column === masked ? withMask(column) : column)) };
    }
    case 'options':
      return withOptions(table, change.properties);
  }
}

function namedColumns(names: readonly string[], table: Table, ifExists: boolean): Column[] {
  const present = ifExists ? names.filter((name) => columnNamed(table, name) !== undefined) : names;
  return present.map((name) => findColumn(table, name));
}

function addColumns(change: Change<'add'>, table: Table, keyspace: Keyspace): Table {
  const columns = new Map(table.columns.map((column) => [column.name, column]));
  const dropped = new Map(table.droppedColumns.map(({ column }) => [column.name, column]));
  let nextId = [...columns.values(), ...dropped.values()].reduce((next, { id }) => Math.max(next, id + 1), 0);
  const counters = [...columns.values(), ...dropped.values()].some((column) => column.type.kind === 'counter');
  for (const definition of change.columns) {
    const name = quoteIdentifier(definition.name);
    if (columns.has(definition.name)) {
      if (change.ifNotExists) continue;
      throw invalid(`Column ${name} already exists; add IF NOT EXISTS, or choose another name`);
    }
    const earlier = dropped.get(definition.name);
    const column = defineColumn(definition, earlier?.id ?? nextId++, keyspace);
    if (earlier !== undefined) checkAddedAgain(column, earlier);
    if ((column.type.kind === 'counter') !== counters) {
      throw misconfigured(`Outside its key, a table has only counters or none; put ${name} in another table`);
    }
    columns.set(column.name, column);
  }
  return { ...table, columns: inSelectOrder([...columns.values()]) };
}

/** Cells of the dropped column may still be stored, and those with a later timestamp show again. */
function checkAddedAgain(column: Column, earlier: Column): void {
  const name = quoteIdentifier(column.name);
  if (earlier.type.kind === 'counter')
    throw invalid(`Counter ${name} was dropped and cannot return; choose another name`);
  if (earlier.kind !== column.kind || !storedAlike(earlier.type, column.type)) {
    const was = `${earlier.kind} and of type ${typeName(earlier.type)}`;
    throw invalid(`Column ${name} was ${was} when it was dropped; add it as that, or choose another name`);
  }
}

function storedAlike(earlier: CqlType, type: CqlType): boolean {
  if (isMultiCell(earlier) !== isMultiCell(type) || fixedLength(earlier) !== fixedLength(type)) return false;
  const stored = withoutUserTypes(type);
  if (!canReadAs(earlier, stored)) return false;
  if (stored.kind === 'list' && earlier.kind === 'list') return storedAlike(earlier.element, stored.element);
  return stored.kind !== 'map' || earlier.kind !== 'map' || storedAlike(earlier.value, stored.value);
}

/** A dropped column must not keep a user type from being altered or dropped. */
function withoutUserTypes(type: CqlType): CqlType {
  return mapUserTypes(type, (userType) => tupleOf(nestedTypes(userType)));
}

function dropColumns(change: Change<'drop'>, table: Table, keyspace: Keyspace, environment: Environment): Table {
  // The clock counts milliseconds, and a write earlier in this one may have any of its microseconds.
  const timestamp =
    change.timestamp === null ? BigInt(environment.wallMs()) * 1000n + 999n : timestampOf(change.timestamp.text);
  const columns = new Set(table.columns);
  const dropped = new Map<string, DroppedColumn>(table.droppedColumns.map((drop) => [drop.column.name, drop]));
  for (const column of namedColumns(change.columns, table, change.ifExists)) {
    checkDroppable(column, table, keyspace);
    columns.delete(column);
    const earlier = BigInt(dropped.get(column.name)?.timestamp ?? timestamp);
    dropped.set(column.name, {
      column: { ...column, type: withoutUserTypes(column.type), mask: null },
      timestamp: String(earlier > timestamp ? earlier : timestamp),
    });
  }
  return { ...table, columns: [...columns], droppedColumns: [...dropped.values()] };
}

function timestampOf(text: string): bigint {
  const timestamp = text.length > 40 ? null : BigInt(text);
  if (timestamp === null || BigInt.asIntN(64, timestamp) !== timestamp) {
    throw invalid('A timestamp is a 64-bit number of microseconds');
  }
  return timestamp;
}

function checkDroppable(column: Column, table: Table, keyspace: Keyspace): void {
  const refused = `Column ${quoteIdentifier(column.name)} cannot be dropped`;
  if (isKey(column)) throw invalid(`${refused}, since it is in the PRIMARY KEY`);
  if (column.type.kind === 'udt' && !column.type.frozen) throw invalid(`${refused}, since its user type is not frozen`);
  checkNotIndexed(column, table);
  const views = viewsOf(keyspace, table);
  if (views.length > 0)
    throw invalid(`${refused} while the table has materialized views; first drop ${listNames(views)}`);
}

function checkNotIndexed(column: Column, table: Table): void {
  const indexes = table.indexes.filter((index) => index.columnId === column.id);
  if (indexes.length > 0) {
    throw invalid(`Column ${quoteIdentifier(column.name)} is indexed; first drop ${listNames(indexes)}`);
  }
}

function renameColumns(change: Change<'rename'>, table: Table): Table {
  const taken = new Set(table.columns.map((column) => column.name));
  const newNames = new Map<Column, string>();
  for (const { from, to } of change.renames) {
    const [column] = namedColumns([from], table, change.ifExists);
    if (column === undefined) continue;
    if (!isKey(column))
      throw invalid(`Only key columns can be renamed; add a column in place of ${quoteIdentifier(from)}`);
    if (taken.has(to)) throw invalid(`Column ${quoteIdentifier(to)} already exists; choose another name`);
    checkFreeName(to, 'a column');
    checkNotIndexed(column, table);
    taken.add(to);
    newNames.set(column, to);
  }
  return {
    ...table,
    columns: table.columns.map((column) => ({ ...column, name: newNames.get(column) ?? column.name })),
  };
}
