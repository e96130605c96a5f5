import { inDeclarationOrder } from '../schema/column-order.ts';
import { columnNamed, fullName } from '../schema/lookup.ts';
import {
  type Column,
  clusteringOf,
  type Index,
  type Keyspace,
  partitionKeyOf,
  type Table,
  type View,
} from '../schema/model.ts';
import { formatSettings } from '../schema/options/format.ts';
import { STRATEGY_PACKAGE } from '../schema/options/replication.ts';
import { formatOptions } from '../schema/options/table-options.ts';
import { isVirtualKeyspace } from '../system/keyspaces.ts';
import { quoteIdentifier, quoteString, typeName } from '../types/name.ts';
import type { UserType } from '../types/type.ts';

// The statements that make a piece of schema again, laid out as Cassandra lays them out.

export function keyspaceStatement({ name, replication, durableWrites }: Keyspace): string {
  if (isVirtualKeyspace(name)) return virtual('keyspace', name, `KEYSPACE ${name};`);
  const { class: strategy, ...factors } = replication;
  const entries = [['class', strategy.slice(STRATEGY_PACKAGE.length + 1)], ...Object.entries(factors)];
  const settings = entries.map((entry) => entry.map((text) => quoteString(text)).join(': ')).join(', ');
  return `CREATE KEYSPACE ${quoteIdentifier(name)} WITH replication = {${settings}}  AND durable_writes = ${durableWrites};`;
}

export function typeStatement({ keyspace, name, fields }: UserType): string {
  const lines = fields.map((field) => `${quoteIdentifier(field.name)} ${typeName(field.type)}`);
  return `CREATE TYPE ${fullName(keyspace, name)} ${block(lines)};`;
}

/** The internals are the table's id, and its dropped columns with the statements that drop them. */
export function tableStatement(table: Table, internals: boolean): string {
  const name = fullName(table.keyspace, table.name);
  const dropped = internals ? table.droppedColumns : [];
  const droppedIds = new Set(dropped.map(({ column }) => column.id));
  const live = inDeclarationOrder(table.columns).filter((column) => !droppedIds.has(column.id));
  const lines = [...live, ...dropped.map(({ column }) => column)].map(columnDefinition);
  if (table.partitionKeyCount + table.clusteringCount === 1) lines[0] += ' PRIMARY KEY';
  else lines.push(primaryKey(table));

  const definition = `TABLE ${name} ${block(lines)} ${withClause(table, internals)};`;
  if (isVirtualKeyspace(table.keyspace)) return virtual('table', name, definition);
  const history = dropped.flatMap(({ column, timestamp }) => {
    const drop = `ALTER TABLE ${name} DROP ${quoteIdentifier(column.name)} USING TIMESTAMP ${timestamp};`;
    const again = columnNamed(table, column.name);
    return again?.id === column.id ? [drop, `ALTER TABLE ${name} ADD ${columnDefinition(again)};`] : drop;
  });
  return [`CREATE ${definition}`, ...history].join('\n');
}

export function viewStatement(table: Table, view: View, internals: boolean): string {
  return [
    `CREATE MATERIALIZED VIEW ${fullName(table.keyspace, table.name)} AS`,
    `    SELECT ${view.includesAllColumns ? '*' : nameList(inDeclarationOrder(table.columns))}`,
    `    FROM ${fullName(table.keyspace, view.baseTable)}`,
    `    WHERE ${view.where}`,
    `    ${primaryKey(table)}`,
    ` ${withClause(table, internals)};`,
  ].join('\n');
}

export function indexStatement(index: Index, table: Table): string {
  const on = `${quoteIdentifier(index.name)} ON ${fullName(table.keyspace, table.name)} (${indexTarget(index, table)})`;
  if (index.kind === 'secondary') return `CREATE INDEX ${on};`;
  const { class_name: className, ...options } = index.options;
  const withOptions = Object.keys(options).length === 0 ? '' : ` WITH OPTIONS = ${formatSettings(options)}`;
  return `CREATE CUSTOM INDEX ${on} USING ${quoteString(className)}${withOptions};`;
}

export function indexTarget({ columnId, target }: Index, table: Table): string {
  const column = nameList(table.columns.filter(({ id }) => id === columnId));
  return target === 'simple' ? column : `${target}(${column})`;
}

function virtual(what: 'keyspace' | 'table', name: string, definition: string): string {
  return `/*\nThe ${what} ${name} is virtual, so CQL cannot create it. It looks like this:\nVIRTUAL ${definition}\n*/`;
}

function block(lines: readonly string[]): string {
  return `(\n    ${lines.join(',\n    ')}\n)`;
}

function columnDefinition({ name, type, kind, mask }: Column): string {
  const values = mask?.arguments.map((literal) => (literal === 'NULL' ? 'null' : literal));
  const masked = mask === null ? '' : ` MASKED WITH system.${mask.function}(${values?.join(', ')})`;
  return `${quoteIdentifier(name)} ${typeName(type)}${kind === 'static' ? ' static' : ''}${masked}`;
}

function nameList(columns: readonly Column[]): string {
  return columns.map((column) => quoteIdentifier(column.name)).join(', ');
}

function primaryKey(table: Table): string {
  const partition = nameList(partitionKeyOf(table));
  const clustering = table.clusteringCount === 0 ? '' : `, ${nameList(clusteringOf(table))}`;
  return `PRIMARY KEY (${table.partitionKeyCount === 1 ? partition : `(${partition})`}${clustering})`;
}

function withClause(table: Table, internals: boolean): string {
  const order = clusteringOf(table).map(
    ({ name, descending }) => `${quoteIdentifier(name)} ${descending ? 'DESC' : 'ASC'}`,
  );
  const shows = (option: string): boolean =>
    isVirtualKeyspace(table.keyspace) ? option === 'comment' : table.view === null || option !== 'default_time_to_live';
  const clauses = [
    ...(internals ? [`ID = ${table.uuid}`] : []),
    ...(order.length > 0 ? [`CLUSTERING ORDER BY (${order.join(', ')})`] : []),
    ...formatOptions(table.options, shows),
  ];
  return `WITH ${clauses.join('\n    AND ')}`;
}
