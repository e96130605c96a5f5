import { createHash } from 'node:crypto';
import { CqlError } from '../errors.ts';
import { emptyKeyspace } from '../schema/ddl/keyspaces.ts';
import { defineTable } from '../schema/ddl/tables.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import { STRATEGY_PACKAGE } from '../schema/options/replication.ts';
import type { CreateTable } from '../syntax/ast.ts';
import { parse } from '../syntax/parser.ts';
import { formatUuid } from '../types/uuid.ts';
import { DEFINITIONS } from './definitions.ts';

/** Cassandra's other system keyspaces: nobody may take their names. */
const ABSENT = ['system_auth', 'system_views'];
const VIRTUAL = ['system_virtual_schema', 'system_views'];
const REPLICATED = ['system_distributed', 'system_traces'];

const NAMES = new Set([...Object.keys(DEFINITIONS), ...ABSENT]);

export const SYSTEM_KEYSPACES: readonly Keyspace[] = Object.entries(DEFINITIONS).map(([name, definitions]) => {
  const keyspace = emptyKeyspace(name);
  const tables = definitions.map((definition, index) => {
    const statement = parse(`CREATE TABLE ${definition}`) as CreateTable;
    return defineTable(
      statement,
      { ...keyspace, nextId: keyspace.nextId + index },
      nameUuid(name + statement.name.name),
    );
  });
  const replication: Keyspace['replication'] = REPLICATED.includes(name)
    ? { class: `${STRATEGY_PACKAGE}.SimpleStrategy`, replication_factor: '1' }
    : { class: `${STRATEGY_PACKAGE}.LocalStrategy` };
  return { ...keyspace, version: 1, replication, tables, nextId: keyspace.nextId + tables.length };
});

/** Version 3, as Cassandra makes the ids of its own tables. */
export function nameUuid(name: string): string {
  const uuid = createHash('md5').update(name).digest();
  uuid[6] = (uuid[6] & 0x0f) | 0x30;
  uuid[8] = (uuid[8] & 0x3f) | 0x80;
  return formatUuid(uuid);
}

export function isSystemKeyspace(name: string): boolean {
  return NAMES.has(name);
}

/** A virtual keyspace is described by `system_virtual_schema`, not by `system_schema`. */
export function isVirtualKeyspace(name: string): boolean {
  return VIRTUAL.includes(name);
}

export function refuseSystemWrite(table: Table): void {
  if (isSystemKeyspace(table.keyspace)) throw readOnly(table.keyspace, isVirtualKeyspace(table.keyspace));
}

export function refuseSystemChange(keyspace: string, creating: boolean): void {
  if (isSystemKeyspace(keyspace.toLowerCase())) throw readOnly(keyspace, creating || isVirtualKeyspace(keyspace));
}

function readOnly(keyspace: string, asInvalid: boolean): CqlError {
  const message = `Keyspace ${keyspace} belongs to the system and can only be read; use a keyspace of your own`;
  return new CqlError(asInvalid ? 'invalid_query' : 'unauthorized', message);
}
