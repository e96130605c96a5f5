import { invalid } from '../../errors.ts';
import type { Environment } from '../../plan/plan.ts';
import { planViewFilter } from '../../restrictions/view-filter.ts';
import type { CreateView, Properties, Relation, RelationSubject } from '../../syntax/ast.ts';
import { parseWhere } from '../../syntax/parser.ts';
import { printRelations, printTerm } from '../../syntax/print.ts';
import { quoteIdentifier } from '../../types/name.ts';
import { inSelectOrder } from '../column-order.ts';
import { findColumn, tableNamed } from '../lookup.ts';
import type { Column, Keyspace, Table } from '../model.ts';
import { checkPlainName, MAX_TABLE_NAME_LENGTH } from '../names.ts';
import { newOptions } from '../options/table-options.ts';
import { arrange, isCounterTable, isKey } from './columns.ts';
import { addTable, type Edit, listNames, missing, refuseView, updateTables } from './edit.ts';
import { alreadyExists, tableUuid, withOptions } from './tables.ts';

export function createView(statement: CreateView, keyspace: Keyspace, environment: Environment): Edit {
  const { name } = statement.name;
  const base = tableNamed(keyspace, statement.baseTable.name);
  if (base === undefined) return missing('Table', keyspace.name, statement.baseTable.name, false);
  checkBase(base);
  const existing = tableNamed(keyspace, name);
  if (existing !== undefined) {
    if (existing.view === null) throw invalid(`A table is called ${quoteIdentifier(name)}; choose another name`);
    if (statement.ifNotExists) return null;
    throw alreadyExists(existing);
  }

  const arrangement = arrangeView(statement, base);
  checkKeyAndFilter(arrangement.columns.filter(isKey), statement.where, base, keyspace);
  const view: Table = {
    id: keyspace.nextId,
    uuid: tableUuid(statement.properties, keyspace, environment),
    keyspace: keyspace.name,
    name,
    ...arrangement,
    droppedColumns: [],
    indexes: [],
    options: newOptions(statement.properties),
    view: {
      baseTable: base.name,
      includesAllColumns: statement.selectors.length === 0,
      where: printRelations(statement.where),
    },
  };
  checkNoExpiry(view);
  checkPlainName(name, 'a view', MAX_TABLE_NAME_LENGTH, 'config_error');
  return addTable(keyspace, view);
}

function checkBase(base: Table): void {
  refuseView(base, 'select from its base table');
  if (isCounterTable(base)) throw invalid('A table of counters cannot have a materialized view');
  if (base.options.gc_grace_seconds === 0) {
    throw invalid('The base table of a materialized view needs a gc_grace_seconds above 0');
  }
}

function checkNoExpiry(view: Table): void {
  if (view.options.default_time_to_live === 0) return;
  throw invalid('The rows of a view expire with those of its base table; set default_time_to_live there');
}

function arrangeView(statement: CreateView, base: Table): ReturnType<typeof arrange> {
  const named = statement.selectors.map(({ selector, alias }) => {
    if (selector.kind === 'column' && alias === null) return findColumn(base, selector.name);
    throw invalid(`A view selects plain columns, with no alias or expression; change ${printTerm(selector)}`);
  });
  const selected = named.length === 0 ? base.columns : named;
  const statics = selected.filter((column) => column.kind === 'static');
  if (statics.length > 0) throw invalid(`A view cannot hold static columns; leave out ${listNames(statics)}`);
  const arrangement = arrange(selected, statement);
  if (statement.clusteringOrder.length > 0 && statement.clusteringOrder.length < arrangement.clusteringCount) {
    throw invalid('The CLUSTERING ORDER of a view must name every clustering column');
  }
  return arrangement;
}

function checkKeyAndFilter(key: readonly Column[], where: readonly Relation[], base: Table, keyspace: Keyspace): void {
  const keyIds = new Set(key.map((column) => column.id));
  const absent = base.columns.filter((column) => isKey(column) && !keyIds.has(column.id));
  if (absent.length > 0) throw invalid(`The key of a view holds that of its base table; add ${listNames(absent)}`);
  const inKey = base.columns.filter((column) => keyIds.has(column.id));
  const extra = inKey.filter((column) => !isKey(column));
  if (extra.length > 1) throw invalid(`The key of a view adds at most one column; choose one of ${listNames(extra)}`);

  const { restricted, filtered } = planViewFilter(base, where, keyspace);
  const free = inKey.filter((column) => !restricted.has(column));
  if (free.length > 0) throw invalid(`A view restricts each key column; add IS NOT NULL for ${listNames(free)}`);
  const regular = [...filtered].filter((column) => !isKey(column));
  if (regular.length > 0) {
    throw invalid(`Outside the key of its base table a view filters only by IS NOT NULL; change ${listNames(regular)}`);
  }
}

export function alterView(properties: Properties, view: Table, keyspace: Keyspace): Edit {
  const altered = withOptions(view, properties);
  if (altered.options.gc_grace_seconds === 0) throw invalid('A materialized view needs a gc_grace_seconds above 0');
  checkNoExpiry(altered);
  return updateTables(keyspace, [altered]);
}

/** The view, with the names, masks and new columns of its altered base table. */
export function followBase(table: Table, base: Table): Table {
  if (table.view === null) return table;
  const own = new Map(table.columns.map((column) => [column.id, column]));
  const newNames = new Map<string, string>();
  for (const column of base.columns) {
    const mine = own.get(column.id);
    if (mine !== undefined) {
      own.set(column.id, { ...mine, name: column.name, mask: column.mask });
      newNames.set(mine.name, column.name);
    } else if (table.view.includesAllColumns && column.kind === 'regular') own.set(column.id, column);
  }
  const rename = (name: string): string => newNames.get(name) ?? name;
  const renamed = (subject: RelationSubject): RelationSubject =>
    'names' in subject ? { ...subject, names: subject.names.map(rename) } : { ...subject, name: rename(subject.name) };
  const where = parseWhere(table.view.where).map(
    (relation) => ({ ...relation, subject: renamed(relation.subject) }) as Relation,
  );
  return { ...table, columns: inSelectOrder([...own.values()]), view: { ...table.view, where: printRelations(where) } };
}
