import type {
  ColumnDefinition,
  CreateIndex,
  CreateTable,
  CreateType,
  CreateView,
  FieldDefinition,
  IndexTarget,
  MaskAst,
  PrimaryKey,
  SchemaStatement,
} from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { term } from './expressions.ts';
import { layoutProperties, properties } from './properties.ts';
import { unsupportedObject } from './refusals.ts';
import { relations } from './relations.ts';
import { selectors } from './select.ts';
import { type, userTypeName } from './types.ts';

export function create(cursor: Cursor): SchemaStatement {
  cursor.expect('CREATE');
  if (cursor.accept('TABLE')) return createTable(cursor);
  if (cursor.accept('TYPE')) return createType(cursor);
  if (cursor.at('INDEX') || cursor.at('CUSTOM')) return createIndex(cursor);
  if (cursor.phrase('MATERIALIZED', 'VIEW')) return createView(cursor);
  if (cursor.accept('KEYSPACE')) {
    const ifNotExists = acceptIfNotExists(cursor);
    const keyspace = cursor.name('a keyspace name');
    cursor.expect('WITH');
    return { kind: 'create_keyspace', keyspace, ifNotExists, properties: properties(cursor) };
  }
  if (cursor.accept('OR')) cursor.advance();
  throw unsupportedObject(cursor, 'KEYSPACE, TABLE, TYPE, INDEX or MATERIALIZED VIEW');
}

export function acceptIfNotExists(cursor: Cursor): boolean {
  return cursor.phrase('IF', 'NOT', 'EXISTS');
}

/** Cassandra allows spare commas after the first definition. */
function definitions(cursor: Cursor, definition: () => void): void {
  cursor.expect('(');
  definition();
  while (cursor.accept(',')) if (!cursor.at(',') && !cursor.at(')')) definition();
  if (!cursor.accept(')')) throw cursor.expected("',' or ')'");
}

function createTable(cursor: Cursor): CreateTable {
  const ifNotExists = acceptIfNotExists(cursor);
  const name = cursor.qualifiedName('a table name');
  const columns: ColumnDefinition[] = [];
  const primaryKeys: PrimaryKey[] = [];
  definitions(cursor, () => {
    if (cursor.at('PRIMARY')) {
      primaryKeys.push(primaryKey(cursor));
      return;
    }
    const column = columnDefinition(cursor);
    columns.push(column);
    if (cursor.phrase('PRIMARY', 'KEY')) primaryKeys.push({ partition: [column.name], clustering: [] });
  });
  return { kind: 'create_table', name, ifNotExists, columns, primaryKeys, ...layoutProperties(cursor) };
}

export function declaredColumn(cursor: Cursor): string {
  return cursor.name('a column name');
}

export function columnDefinition(cursor: Cursor): ColumnDefinition {
  return { name: declaredColumn(cursor), type: type(cursor), static: cursor.accept('STATIC'), mask: mask(cursor) };
}

export function mask(cursor: Cursor): MaskAst | null {
  if (!cursor.phrase('MASKED', 'WITH')) return null;
  if (cursor.accept('DEFAULT')) return { function: { keyspace: null, name: 'mask_default' }, arguments: [] };
  const name = cursor.qualifiedName('a masking function');
  cursor.expect('(');
  return { function: name, arguments: cursor.optionalListThrough(')', term) };
}

function primaryKey(cursor: Cursor): PrimaryKey {
  if (!cursor.phrase('PRIMARY', 'KEY', '(')) throw cursor.expected('PRIMARY KEY');
  const partition = cursor.at('(') ? cursor.parenthesized(declaredColumn) : [declaredColumn(cursor)];
  const clustering = cursor.accept(',') ? cursor.separated(',', declaredColumn) : [];
  cursor.expect(')');
  return { partition, clustering };
}

function createType(cursor: Cursor): CreateType {
  const ifNotExists = acceptIfNotExists(cursor);
  const name = userTypeName(cursor);
  const fields: FieldDefinition[] = [];
  definitions(cursor, () => fields.push(fieldDefinition(cursor)));
  return { kind: 'create_type', name, ifNotExists, fields };
}

export function fieldDefinition(cursor: Cursor): FieldDefinition {
  return { name: cursor.name('a field name'), type: type(cursor) };
}

function createIndex(cursor: Cursor): CreateIndex {
  const custom = cursor.accept('CUSTOM');
  cursor.expect('INDEX');
  const ifNotExists = acceptIfNotExists(cursor);
  const indexName = cursor.at('ON') ? null : { keyspace: null, name: cursor.name('an index name') };
  cursor.expect('ON');
  const table = cursor.qualifiedName('a table name');
  cursor.expect('(');
  const targets = cursor.optionalListThrough(')', indexTarget);
  let using: string | null = null;
  if (cursor.accept('USING')) {
    if (!cursor.at('string')) throw cursor.expected("an index class in quotes, such as 'sai'");
    using = cursor.take();
  }
  const options = cursor.accept('WITH') ? properties(cursor) : new Map();
  return { kind: 'create_index', indexName, table, ifNotExists, custom, targets, using, properties: options };
}

function indexTarget(cursor: Cursor): IndexTarget {
  const atPart = cursor.at('VALUES') || cursor.at('KEYS') || cursor.at('ENTRIES') || cursor.at('FULL');
  if (!atPart || !cursor.lookAhead(() => cursor.at('('))) return { column: cursor.columnName(), part: 'simple' };
  const part = cursor.take() as IndexTarget['part'];
  cursor.expect('(');
  const column = cursor.columnName();
  cursor.expect(')');
  return { column, part };
}

function createView(cursor: Cursor): CreateView {
  const ifNotExists = acceptIfNotExists(cursor);
  const name = cursor.qualifiedName('a view name');
  cursor.expect('AS');
  cursor.expect('SELECT');
  const selected = selectors(cursor);
  cursor.expect('FROM');
  return {
    kind: 'create_view',
    name,
    ifNotExists,
    selectors: selected,
    baseTable: cursor.qualifiedName('a table name'),
    where: cursor.accept('WHERE') ? relations(cursor) : [],
    primaryKeys: [primaryKey(cursor)],
    ...layoutProperties(cursor),
  };
}
