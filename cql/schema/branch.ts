import type { Environment } from '../plan/plan.ts';
import { parseWhere } from '../syntax/parser.ts';
import { printRelations } from '../syntax/print.ts';
import type { CqlType, UserType } from '../types/type.ts';
import { tableEvent } from './ddl/edit.ts';
import { keyspaceEvent } from './ddl/keyspaces.ts';
import { tableUuid } from './ddl/tables.ts';
import { typeEvent } from './ddl/types.ts';
import type { Column, Keyspace, SchemaEvent } from './model.ts';
import { mapUserTypes } from './user-types.ts';

/** The same schema under another name. Stored ids stay, so it reads the same rows; the ids that clients see are new. */
export function branchedSchema(source: Keyspace, name: string, environment: Environment): Keyspace {
  const moved = (type: CqlType): CqlType => mapUserTypes(type, (userType) => ({ ...userType, keyspace: name }));
  const movedColumn = (column: Column): Column => ({ ...column, type: moved(column.type) });
  const tables = source.tables.map((table) => ({
    ...table,
    uuid: tableUuid(new Map(), source, environment),
    keyspace: name,
    view: table.view && { ...table.view, where: movedFilter(table.view.where, source.name, name) },
    columns: table.columns.map(movedColumn),
    droppedColumns: table.droppedColumns.map((dropped) => ({ ...dropped, column: movedColumn(dropped.column) })),
  }));
  return { ...source, name, tables, types: source.types.map((type) => moved(type) as UserType) };
}

/** A type hint, at any depth, may name a user type with its keyspace. */
function movedFilter(where: string, from: string, to: string): string {
  const moved = (key: string, value: unknown): unknown => (key === 'keyspace' && value === from ? to : value);
  return printRelations(JSON.parse(JSON.stringify(parseWhere(where), moved)));
}

/** What drivers would have been told, had statements made the keyspace. */
export function creationEvents({ name, types, tables }: Keyspace): SchemaEvent[] {
  return [
    keyspaceEvent('CREATED', name),
    ...types.map((type) => typeEvent('CREATED', type)),
    ...tables.map((table) => tableEvent('CREATED', table)),
  ];
}
