import { invalid, unknownName } from '../errors.ts';
import type { PlanContext } from '../plan/plan.ts';
import type { QualifiedName } from '../syntax/ast.ts';
import { quoteIdentifier } from '../types/name.ts';
import { isCollection } from '../types/traits.ts';
import type { CqlType, UserType } from '../types/type.ts';
import type { Column, Index, Keyspace, Table } from './model.ts';

/** Remembers what is computed from a piece of schema, which never changes, for as long as the piece lives. */
export function derived<Source extends object, Result>(
  compute: (source: Source) => Result,
): (source: Source) => Result {
  const results = new WeakMap<Source, Result>();
  return (source) => {
    let result = results.get(source);
    if (result === undefined) {
      result = compute(source);
      results.set(source, result);
    }
    return result;
  };
}

function byName<Item extends { readonly name: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.name, item]));
}

export interface IndexOfTable {
  readonly table: Table;
  readonly index: Index;
}

const tablesByName = derived(byName<Table>);
const typesByName = derived(byName<UserType>);
const columnsByName = derived(byName<Column>);

const indexesByName = derived((tables: readonly Table[]) => {
  const indexes = new Map<string, IndexOfTable>();
  for (const table of tables) for (const index of table.indexes) indexes.set(index.name, { table, index });
  return indexes;
});

const viewsByBase = derived((tables: readonly Table[]) => {
  const views = new Map<string, Table[]>();
  for (const table of tables) {
    if (table.view === null) continue;
    const siblings = views.get(table.view.baseTable);
    if (siblings === undefined) views.set(table.view.baseTable, [table]);
    else siblings.push(table);
  }
  return views;
});

const NO_VIEWS: readonly Table[] = [];

/** Views too. */
export function tableNamed(keyspace: Keyspace, name: string): Table | undefined {
  return tablesByName(keyspace.tables).get(name);
}

export function typeNamed(keyspace: Keyspace, name: string): UserType | undefined {
  return typesByName(keyspace.types).get(name);
}

export function indexNamed(keyspace: Keyspace, name: string): IndexOfTable | undefined {
  return indexesByName(keyspace.tables).get(name);
}

export function columnNamed(table: Table, name: string): Column | undefined {
  return columnsByName(table.columns).get(name);
}

export function viewsOf(keyspace: Keyspace, table: Table): readonly Table[] {
  return viewsByBase(keyspace.tables).get(table.name) ?? NO_VIEWS;
}

export function keyspaceNameOf(given: string | null, current: string | null): string {
  const name = given ?? current;
  if (name === null) throw invalid('No keyspace is chosen; write keyspace.name, or USE a keyspace first');
  return name;
}

export function findKeyspace(name: string | null, context: PlanContext): Keyspace {
  // A plan depends on the keyspace in use only if it reads it.
  const wanted = name ?? keyspaceNameOf(null, context.keyspace);
  const keyspace = context.schema.keyspace(wanted);
  if (keyspace === undefined) throw unknownName(`Keyspace ${quoteIdentifier(wanted)} does not exist`);
  return keyspace;
}

export function findTable(name: QualifiedName, context: PlanContext): Table {
  const keyspace = findKeyspace(name.keyspace, context);
  const table = tableNamed(keyspace, name.name);
  if (table !== undefined) return table;
  throw unknownName(
    `Table ${fullName(keyspace.name, name.name)} does not exist${caseHint(keyspace.tables, name.name)}`,
  );
}

export function findColumn(table: Table, name: string): Column {
  const column = columnNamed(table, name);
  if (column !== undefined) return column;
  // Drivers look for these first words when they read the system tables of an unknown release.
  const problem = `Undefined column name ${quoteIdentifier(name)} in table ${fullName(table.keyspace, table.name)}`;
  throw unknownName(problem + caseHint(table.columns, name));
}

export function fullName(keyspace: string, name: string): string {
  return `${quoteIdentifier(keyspace)}.${quoteIdentifier(name)}`;
}

function caseHint(items: readonly { readonly name: string }[], name: string): string {
  const wanted = name.toLowerCase();
  const near = items.find((item) => item.name.toLowerCase() === wanted);
  return near === undefined ? '' : `; did you mean ${quoteIdentifier(near.name)}?`;
}

/** The types of what an index stores. */
export function termTypes(type: CqlType, target: Index['target']): readonly CqlType[] {
  if (target === 'simple' || target === 'full' || !isCollection(type)) return [type];
  if (type.kind !== 'map') return [type.element];
  return target === 'entries' ? [type.key, type.value] : [target === 'keys' ? type.key : type.value];
}
