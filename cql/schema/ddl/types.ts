import { CqlError, invalid } from '../../errors.ts';
import { planViewFilter } from '../../restrictions/view-filter.ts';
import type { AlterType, CreateType, FieldDefinition } from '../../syntax/ast.ts';
import { parseWhere } from '../../syntax/parser.ts';
import { quoteIdentifier, typeName } from '../../types/name.ts';
import type { CqlType, UserType } from '../../types/type.ts';
import { tableNamed, typeNamed } from '../lookup.ts';
import { maskArguments } from '../masks.ts';
import { type Keyspace, partitionKeyOf, type SchemaEvent, type Table } from '../model.ts';
import { checkFreeName, firstRepeated } from '../names.ts';
import { resolveType } from '../resolve-type.ts';
import { checkExtent, copiesOf, mapUserTypes, usesType } from '../user-types.ts';
import { checkTypeParts } from './columns.ts';
import { type Edit, listNames, sameData } from './edit.ts';

type Fields = UserType['fields'];

export function typeEvent(change: SchemaEvent['change'], type: UserType): SchemaEvent {
  return { change, target: 'TYPE', keyspace: type.keyspace, name: type.name };
}

export function createType(statement: CreateType, keyspace: Keyspace): Edit {
  const { name } = statement.name;
  if (typeNamed(keyspace, name) !== undefined) {
    if (statement.ifNotExists) return null;
    throw invalid(`Type ${quoteIdentifier(name)} already exists; add IF NOT EXISTS, or choose another name`);
  }
  checkFreeName(name, 'a type');
  const fields = statement.fields.map((field) => defineField(field, keyspace));
  const type: UserType = { kind: 'udt', keyspace: keyspace.name, name, fields, frozen: false };
  checkType(type);
  return { keyspace: { ...keyspace, types: [...keyspace.types, type] }, event: typeEvent('CREATED', type) };
}

function defineField(field: FieldDefinition, keyspace: Keyspace): Fields[number] {
  const type = resolveType(field.type, keyspace);
  if (type.kind === 'counter') throw invalid(`Field ${quoteIdentifier(field.name)} cannot be a counter; use bigint`);
  if (type.kind === 'udt' && !type.frozen) {
    throw invalid(`A user type inside another must be frozen; write frozen<${typeName(type)}>`);
  }
  return { name: field.name, type };
}

function checkType(type: UserType): void {
  checkExtent(type, `type ${quoteIdentifier(type.name)}`);
  const names = type.fields.map((field) => field.name);
  for (const name of names) checkFreeName(name, 'a field');
  const repeated = firstRepeated(names);
  if (repeated !== undefined) throw invalid(`Two fields would be called ${quoteIdentifier(repeated)}; rename one`);
}

export function alterType(change: AlterType['change'], type: UserType, keyspace: Keyspace): Edit {
  const fields = change.kind === 'add' ? withField(change, type, keyspace) : withRenames(change, type);
  if (sameData(fields, type.fields)) return null;
  const altered = { ...type, fields };
  checkType(altered);
  const copies = copiesOf(altered);
  const follow = (user: CqlType): CqlType =>
    mapUserTypes(user, (copy) => (copy.name !== type.name ? copy : copy.frozen ? copies.frozen : copies.unfrozen));
  const types = keyspace.types.map((other) => (other === type ? altered : (follow(other) as UserType)));
  const tables = keyspace.tables.map((table) => {
    if (!holds(table, type)) return table;
    return { ...table, columns: table.columns.map((column) => ({ ...column, type: follow(column.type) })) };
  });
  const result = { ...keyspace, types, tables };
  for (const other of types) checkExtent(other, `type ${quoteIdentifier(other.name)}`);
  for (const table of tables.filter((user, index) => user !== keyspace.tables[index])) {
    checkTypeParts(table);
    checkStoredLiterals(table, result);
  }
  return { keyspace: result, event: typeEvent('UPDATED', altered) };
}

function holds(table: Table, type: UserType): boolean {
  return table.columns.some((column) => usesType(column.type, type.name));
}

function withField(change: AlterType['change'] & { kind: 'add' }, type: UserType, keyspace: Keyspace): Fields {
  if (change.ifNotExists && type.fields.some(({ name }) => name === change.field.name)) return type.fields;
  const field = defineField(change.field, keyspace);
  if (usesType(field.type, type.name)) throw invalid(`Type ${quoteIdentifier(type.name)} cannot contain itself`);
  const keyed = keyspace.tables.filter((table) => partitionKeyOf(table).some((key) => usesType(key.type, type.name)));
  if (keyed.length > 0) {
    throw invalid(`Type ${quoteIdentifier(type.name)} cannot grow: it is in the partition key of ${listNames(keyed)}`);
  }
  return [...type.fields, field];
}

function withRenames(change: AlterType['change'] & { kind: 'rename' }, type: UserType): Fields {
  const newNames = new Map(change.renames.map(({ from, to }) => [from, to]));
  const names = new Set(type.fields.map((field) => field.name));
  const unknown = change.ifExists ? undefined : change.renames.find(({ from }) => !names.has(from));
  if (unknown !== undefined) {
    throw invalid(`Type ${quoteIdentifier(type.name)} has no field ${quoteIdentifier(unknown.from)}`);
  }
  return type.fields.map((field) => ({ ...field, name: newNames.get(field.name) ?? field.name }));
}

/** Masks and the filters of views are kept as text, which may spell out a field. */
function checkStoredLiterals(table: Table, keyspace: Keyspace): void {
  try {
    for (const { mask, type } of table.columns) if (mask !== null) maskArguments(mask, type, keyspace);
    const base = table.view && tableNamed(keyspace, table.view.baseTable);
    if (table.view && base) planViewFilter(base, parseWhere(table.view.where), keyspace);
  } catch (error) {
    if (!(error instanceof CqlError)) throw error;
    throw invalid(
      `A mask or the filter of ${table.name} depends on the type as it is; drop that first (${error.message})`,
    );
  }
}

export function dropType(type: UserType, keyspace: Keyspace): Edit {
  const types = keyspace.types.filter((other) => other !== type);
  const users = [
    ...types.filter((other) => usesType(other, type.name)),
    ...keyspace.tables.filter((table) => holds(table, type)),
  ];
  if (users.length > 0) throw invalid(`Type ${quoteIdentifier(type.name)} is still used by ${listNames(users)}`);
  return { keyspace: { ...keyspace, types }, event: typeEvent('DROPPED', type) };
}
