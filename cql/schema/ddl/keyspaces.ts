import { CqlError, invalid } from '../../errors.ts';
import type { CreateKeyspace, Properties } from '../../syntax/ast.ts';
import { quoteIdentifier } from '../../types/name.ts';
import { FIRST_TABLE_ID, type Keyspace, type SchemaEvent } from '../model.ts';
import { replicationOf, replicationWarnings } from '../options/replication.ts';
import { asBoolean, asMap, checkKnown } from '../options/values.ts';
import { type Edit, sameData } from './edit.ts';

export function keyspaceEvent(change: SchemaEvent['change'], keyspace: string): SchemaEvent {
  return { change, target: 'KEYSPACE', keyspace, name: null };
}

export function emptyKeyspace(name: string): Keyspace {
  return { name, version: 0, replication: {}, durableWrites: true, tables: [], types: [], nextId: FIRST_TABLE_ID };
}

export function createKeyspace(statement: CreateKeyspace, existing: Keyspace | undefined, datacenter: string): Edit {
  const { keyspace: name, properties } = statement;
  const keyspace = withProperties(emptyKeyspace(name), properties, datacenter);
  if (!properties.has('replication')) {
    throw invalid("A keyspace needs replication = {'class': 'SimpleStrategy', 'replication_factor': 1} or the like");
  }
  if (existing === undefined) {
    return { keyspace, event: keyspaceEvent('CREATED', name), warnings: replicationWarnings(keyspace.replication) };
  }
  if (statement.ifNotExists) return null;
  const message = `Keyspace ${quoteIdentifier(name)} already exists; add IF NOT EXISTS, or choose another name`;
  throw new CqlError('already_exists', message, { keyspace: name, table: '' });
}

export function alterKeyspace(properties: Properties, previous: Keyspace, datacenter: string): Edit {
  const keyspace = withProperties(previous, properties, datacenter);
  const sameReplication = sameData(keyspace.replication, previous.replication);
  if (sameReplication && keyspace.durableWrites === previous.durableWrites) return null;
  const warnings = sameReplication ? [] : replicationWarnings(keyspace.replication);
  return { keyspace, event: keyspaceEvent('UPDATED', keyspace.name), warnings };
}

function withProperties(keyspace: Keyspace, properties: Properties, datacenter: string): Keyspace {
  checkKnown(properties, ['replication', 'durable_writes']);
  let { replication, durableWrites } = keyspace;
  for (const [name, value] of properties) {
    if (name === 'replication') replication = replicationOf(asMap(value, name), replication, datacenter);
    else durableWrites = asBoolean(value, name);
  }
  return { ...keyspace, replication, durableWrites };
}
