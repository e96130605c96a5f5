import { invalid, unknownName } from '../errors.ts';
import type { PlanContext } from '../plan/plan.ts';
import {
  findKeyspace,
  fullName,
  type IndexOfTable,
  indexNamed,
  tableNamed,
  typeNamed,
  viewsOf,
} from '../schema/lookup.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import type { DescribeSubject, QualifiedName } from '../syntax/ast.ts';
import { isSystemKeyspace } from '../system/keyspaces.ts';
import { nestedTypes } from '../types/traits.ts';
import type { CqlType, UserType } from '../types/type.ts';
import { indexStatement, keyspaceStatement, tableStatement, typeStatement, viewStatement } from './statements.ts';

/** One row of DESCRIBE. Its statement is written only if its page is asked for. */
export interface Element {
  readonly keyspace: string;
  readonly type: 'keyspace' | 'type' | 'table' | 'index' | 'materialized_view';
  readonly name: string;
  statement(internals: boolean): string;
}

/** In an order in which their statements can run. */
export function elementsOf(subject: DescribeSubject, context: PlanContext): Element[] {
  const all = (): Keyspace[] => inListingOrder(context.schema.keyspaces());
  const listed = (): Keyspace[] => (context.keyspace === null ? all() : [findKeyspace(null, context)]);
  switch (subject.kind) {
    case 'keyspaces':
      return all().map(keyspaceElement);
    case 'tables':
      return listed().flatMap((keyspace) => baseTables(keyspace).map(tableElement));
    case 'types':
      return listed().flatMap((keyspace) => inListingOrder(keyspace.types).map(typeElement));
    case 'schema':
      return all().flatMap((keyspace) => (subject.full || !isSystemKeyspace(keyspace.name) ? contents(keyspace) : []));
    case 'keyspace': {
      const keyspace = findKeyspace(subject.name, context);
      return subject.only ? [keyspaceElement(keyspace)] : contents(keyspace);
    }
    default:
      return 'name' in subject ? named(subject.kind, subject.name, context) : [];
  }
}

function named(
  kind: DescribeSubject['kind'],
  { keyspace: given, name }: QualifiedName,
  context: PlanContext,
): Element[] {
  const is = (wanted: typeof kind): boolean => kind === wanted || kind === 'any';
  if (kind === 'any' && given === null && (context.keyspace === null || context.schema.keyspace(name) !== undefined)) {
    return contents(findKeyspace(name, context));
  }
  if (kind === 'function' || kind === 'aggregate') throw invalid(`There are no user-defined ${kind}s to describe`);
  const keyspace = findKeyspace(given, context);
  const table = tableNamed(keyspace, name);
  const index = indexNamed(keyspace, name);
  const type = typeNamed(keyspace, name);
  if (is('table') && table?.view === null) return withDependents(table, keyspace);
  if (is('index') && index !== undefined) return [indexElement(index)];
  if (is('view') && table?.view) return [tableElement(table)];
  if (kind === 'type' && type !== undefined) return [typeElement(type)];
  throw unknownName(`There is no ${kind === 'any' ? 'table, index or view' : kind} ${fullName(keyspace.name, name)}`);
}

function contents(keyspace: Keyspace): Element[] {
  return [
    keyspaceElement(keyspace),
    ...inDependencyOrder(keyspace).map(typeElement),
    ...baseTables(keyspace).flatMap((table) => withDependents(table, keyspace)),
  ];
}

function sortedByName<Item extends { readonly name: string }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

/** By name, whatever its case. */
function inListingOrder<Item extends { readonly name: string }>(items: readonly Item[]): Item[] {
  const folded = sortedByName(items).map((item) => ({ item, name: item.name.toLowerCase() }));
  return sortedByName(folded).map(({ item }) => item);
}

function baseTables(keyspace: Keyspace): Table[] {
  return inListingOrder(keyspace.tables.filter((table) => table.view === null));
}

function withDependents(table: Table, keyspace: Keyspace): Element[] {
  return [
    tableElement(table),
    ...inListingOrder(table.indexes).map((index) => indexElement({ table, index })),
    ...inListingOrder(viewsOf(keyspace, table)).map(tableElement),
  ];
}

function inDependencyOrder(keyspace: Keyspace): UserType[] {
  const names = new Set<string>();
  const visit = (type: CqlType): void => {
    if (type.kind === 'udt' && names.has(type.name)) return;
    nestedTypes(type).forEach(visit);
    if (type.kind === 'udt') names.add(type.name);
  };
  sortedByName(keyspace.types).forEach(visit);
  return [...names].flatMap((name) => typeNamed(keyspace, name) ?? []);
}

function keyspaceElement(keyspace: Keyspace): Element {
  return {
    keyspace: keyspace.name,
    type: 'keyspace',
    name: keyspace.name,
    statement: () => keyspaceStatement(keyspace),
  };
}

function typeElement(type: UserType): Element {
  return { keyspace: type.keyspace, type: 'type', name: type.name, statement: () => typeStatement(type) };
}

function tableElement(table: Table): Element {
  const { keyspace, name, view } = table;
  return view === null
    ? { keyspace, type: 'table', name, statement: (internals) => tableStatement(table, internals) }
    : { keyspace, type: 'materialized_view', name, statement: (internals) => viewStatement(table, view, internals) };
}

function indexElement({ table, index }: IndexOfTable): Element {
  return { keyspace: table.keyspace, type: 'index', name: index.name, statement: () => indexStatement(index, table) };
}
