import { CqlError, invalid } from '../../errors.ts';
import { randomUuid } from '../../functions/generators.ts';
import type { Environment } from '../../plan/plan.ts';
import type { CreateTable, Properties } from '../../syntax/ast.ts';
import { quoteIdentifier } from '../../types/name.ts';
import { formatUuid } from '../../types/uuid.ts';
import { fullName, tableNamed, viewsOf } from '../lookup.ts';
import type { Keyspace, Table } from '../model.ts';
import { checkPlainName, firstRepeated, MAX_TABLE_NAME_LENGTH } from '../names.ts';
import { alteredOptions, newOptions } from '../options/table-options.ts';
import { asText, misconfigured } from '../options/values.ts';
import { arrange, checkTypeParts, defineColumn, isCounterTable, isKey } from './columns.ts';
import { addTable, type Edit, listNames, refuseView, removeTable } from './edit.ts';

export function createTable(statement: CreateTable, keyspace: Keyspace, environment: Environment): Edit {
  const existing = tableNamed(keyspace, statement.name.name);
  if (existing === undefined) {
    return addTable(keyspace, defineTable(statement, keyspace, tableUuid(statement.properties, keyspace, environment)));
  }
  if (statement.ifNotExists) return null;
  throw alreadyExists(existing);
}

export function alreadyExists({ keyspace, name }: Table): CqlError {
  const message = `${fullName(keyspace, name)} already exists; add IF NOT EXISTS, or choose another name`;
  return new CqlError('already_exists', message, { keyspace, table: name });
}

export function defineTable(statement: CreateTable, keyspace: Keyspace, uuid: string): Table {
  const { name } = statement.name;
  const options = newOptions(statement.properties);
  const repeated = firstRepeated(statement.columns.map((column) => column.name));
  if (repeated !== undefined) throw invalid(`Column ${quoteIdentifier(repeated)} is declared twice`);
  const declared = statement.columns.map((definition, id) => defineColumn(definition, id, keyspace));
  const { columns, partitionKeyCount, clusteringCount } = arrange(declared, statement);
  const table: Table = {
    id: keyspace.nextId,
    uuid,
    keyspace: keyspace.name,
    name,
    columns: columns.map((column, id) => ({ ...column, id })),
    partitionKeyCount,
    clusteringCount,
    droppedColumns: [],
    indexes: [],
    options,
    view: null,
  };
  if (isCounterTable(table) && columns.some((column) => !isKey(column) && column.type.kind !== 'counter')) {
    throw invalid('Outside its key, a table has only counters or none; move the counters to a table of their own');
  }
  checkTable(table);
  checkPlainName(name, 'a table', MAX_TABLE_NAME_LENGTH, 'config_error');
  return table;
}

/** What must hold after CREATE and ALTER alike. */
export function checkTable(table: Table): void {
  if (table.clusteringCount === 0 && table.columns.some((column) => column.kind === 'static')) {
    throw invalid('A static column needs a table with clustering columns; leave out STATIC');
  }
  if (table.options.default_time_to_live > 0 && isCounterTable(table)) {
    throw invalid('Counters cannot expire; leave default_time_to_live at 0');
  }
  checkTypeParts(table);
}

export function tableUuid(properties: Properties, keyspace: Keyspace, environment: Environment): string {
  const given = properties.get('id');
  if (given === undefined) return formatUuid(randomUuid(environment));
  const uuid = asText(given, 'id').toLowerCase();
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(uuid)) throw misconfigured(`Option id is a UUID, not '${uuid}'`);
  const owner = keyspace.tables.find((table) => table.uuid === uuid);
  if (owner !== undefined) throw alreadyExists(owner);
  return uuid;
}

export function withOptions(table: Table, properties: Properties): Table {
  const options = alteredOptions(table.options, properties);
  if (properties.has('id')) throw misconfigured('The id of a table cannot change');
  return { ...table, options };
}

export function dropTable(table: Table, keyspace: Keyspace): Edit {
  refuseView(table, 'use DROP MATERIALIZED VIEW');
  const views = viewsOf(keyspace, table);
  if (views.length > 0) throw invalid(`Table ${table.name} has materialized views; first drop ${listNames(views)}`);
  return removeTable(keyspace, table);
}

/** New ids leave the stored rows behind, whatever their timestamps. */
export function truncate(base: Table, keyspace: Keyspace): Edit {
  refuseView(base, 'truncate its base table');
  let { nextId } = keyspace;
  const tables = keyspace.tables.map((table) => {
    if (table !== base && table.view?.baseTable !== base.name) return table;
    return { ...table, id: nextId++, indexes: table.indexes.map((index) => ({ ...index, id: nextId++ })) };
  });
  return { keyspace: { ...keyspace, tables, nextId }, event: null };
}
