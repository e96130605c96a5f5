import { invalid, unknownName } from '../../errors.ts';
import { fullName } from '../lookup.ts';
import type { Keyspace, SchemaEvent, Table } from '../model.ts';

/** What a statement makes of a keyspace. Null is a statement that has nothing to do. */
export type Edit = {
  readonly keyspace: Keyspace;
  /** The object that the statement is about, which its result names. Null for TRUNCATE. */
  readonly event: SchemaEvent | null;
  readonly warnings?: readonly string[];
} | null;

export function tableEvent(change: SchemaEvent['change'], table: Table): SchemaEvent {
  return { change, target: 'TABLE', keyspace: table.keyspace, name: table.name };
}

export function sameData(a: object | null, b: object | null): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

export function addTable(keyspace: Keyspace, table: Table): Edit {
  const tables = [...keyspace.tables, table];
  return { keyspace: { ...keyspace, tables, nextId: keyspace.nextId + 1 }, event: tableEvent('CREATED', table) };
}

export function removeTable(keyspace: Keyspace, table: Table): Edit {
  const tables = keyspace.tables.filter((other) => other !== table);
  return { keyspace: { ...keyspace, tables }, event: tableEvent('DROPPED', table) };
}

/** Puts each table in the place of its namesake, unless they are equal. The first is the statement's subject. */
export function updateTables(keyspace: Keyspace, updates: readonly Table[]): Edit {
  const byName = new Map(updates.map((table) => [table.name, table]));
  const tables = keyspace.tables.map((table) => {
    const update = byName.get(table.name) ?? table;
    return sameData(update, table) ? table : update;
  });
  if (tables.every((table, index) => table === keyspace.tables[index])) return null;
  return { keyspace: { ...keyspace, tables }, event: tableEvent('UPDATED', updates[0]) };
}

/** The outcome of a statement whose object is not there. */
export function missing(what: string, keyspace: string, name: string, ifExists: boolean): null {
  if (ifExists) return null;
  throw unknownName(`${what} ${fullName(keyspace, name)} does not exist`);
}

export function refuseView(table: Table, instead: string): void {
  if (table.view !== null) throw invalid(`${fullName(table.keyspace, table.name)} is a materialized view; ${instead}`);
}

export function listNames(items: readonly { readonly name: string }[]): string {
  return items.map(({ name }) => name).join(', ');
}
