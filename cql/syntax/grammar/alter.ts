import { invalid } from '../../errors.ts';
import type { AlterType, Constant, Rename, SchemaStatement, TableChange } from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { acceptIfNotExists, columnDefinition, declaredColumn, fieldDefinition, mask } from './create.ts';
import { optionalConstant } from './expressions.ts';
import { properties } from './properties.ts';
import { compactStorageRefusal, unsupportedObject } from './refusals.ts';
import { userTypeName } from './types.ts';

function acceptIfExists(cursor: Cursor): boolean {
  return cursor.phrase('IF', 'EXISTS');
}

export function alter(cursor: Cursor): SchemaStatement {
  cursor.expect('ALTER');
  if (cursor.accept('TABLE')) {
    const ifExists = acceptIfExists(cursor);
    return { kind: 'alter_table', ifExists, name: cursor.qualifiedName('a table name'), change: tableChange(cursor) };
  }
  if (cursor.accept('TYPE')) {
    const ifExists = acceptIfExists(cursor);
    return { kind: 'alter_type', ifExists, name: userTypeName(cursor), change: typeChange(cursor) };
  }
  if (cursor.accept('KEYSPACE')) {
    const ifExists = acceptIfExists(cursor);
    const keyspace = cursor.name('a keyspace name');
    cursor.expect('WITH');
    return { kind: 'alter_keyspace', keyspace, ifExists, properties: properties(cursor) };
  }
  if (!cursor.phrase('MATERIALIZED', 'VIEW')) {
    throw unsupportedObject(cursor, 'KEYSPACE, TABLE, TYPE or MATERIALIZED VIEW');
  }
  const ifExists = acceptIfExists(cursor);
  const name = cursor.qualifiedName('a view name');
  cursor.expect('WITH');
  return { kind: 'alter_view', name, ifExists, properties: properties(cursor) };
}

function tableChange(cursor: Cursor): TableChange {
  if (cursor.accept('ADD')) {
    return { kind: 'add', ifNotExists: acceptIfNotExists(cursor), columns: oneOrSeveral(cursor, columnDefinition) };
  }
  if (cursor.accept('DROP')) {
    if (cursor.at('COMPACT') && cursor.lookAhead(() => cursor.at('STORAGE'))) throw compactStorageRefusal();
    const ifExists = acceptIfExists(cursor);
    return { kind: 'drop', ifExists, columns: oneOrSeveral(cursor, declaredColumn), timestamp: dropTimestamp(cursor) };
  }
  if (cursor.accept('RENAME')) return renaming(cursor);
  if (cursor.accept('WITH')) return { kind: 'options', properties: properties(cursor) };
  if (!cursor.accept('ALTER')) throw cursor.expected('ADD, DROP, RENAME, ALTER or WITH');
  const ifExists = acceptIfExists(cursor);
  const column = cursor.columnName();
  if (cursor.at('TYPE')) throw invalid(`The type of column ${column} cannot change; add a new column instead`);
  const masked = mask(cursor);
  if (masked === null && !cursor.phrase('DROP', 'MASKED')) throw cursor.expected('MASKED WITH or DROP MASKED');
  return { kind: 'mask', ifExists, column, mask: masked };
}

function oneOrSeveral<Part>(cursor: Cursor, part: (cursor: Cursor) => Part): Part[] {
  return cursor.at('(') ? cursor.parenthesized(part) : [part(cursor)];
}

function dropTimestamp(cursor: Cursor): Constant | null {
  if (!cursor.phrase('USING', 'TIMESTAMP')) return null;
  if (!cursor.at('integer')) throw cursor.expected('a number of microseconds');
  return optionalConstant(cursor);
}

function renaming(cursor: Cursor): { kind: 'rename'; ifExists: boolean; renames: Rename[] } {
  const ifExists = acceptIfExists(cursor);
  const renames = cursor.separated('AND', () => {
    const from = cursor.name('the old name');
    cursor.expect('TO');
    return { from, to: cursor.name('the new name') };
  });
  return { kind: 'rename', ifExists, renames };
}

function typeChange(cursor: Cursor): AlterType['change'] {
  if (cursor.accept('ADD'))
    return { kind: 'add', ifNotExists: acceptIfNotExists(cursor), field: fieldDefinition(cursor) };
  if (cursor.accept('RENAME')) return renaming(cursor);
  if (cursor.at('ALTER')) throw invalid('The type of a field cannot change; add a new field instead');
  throw cursor.expected('ADD or RENAME');
}

export function drop(cursor: Cursor): SchemaStatement {
  cursor.expect('DROP');
  if (cursor.accept('KEYSPACE')) {
    return { kind: 'drop_keyspace', ifExists: acceptIfExists(cursor), keyspace: cursor.name('a keyspace name') };
  }
  if (cursor.accept('TYPE')) return { kind: 'drop_type', ifExists: acceptIfExists(cursor), name: userTypeName(cursor) };
  const object = cursor.accept('TABLE') ? 'table' : cursor.accept('INDEX') ? 'index' : 'view';
  if (object === 'view' && !cursor.phrase('MATERIALIZED', 'VIEW')) {
    throw unsupportedObject(cursor, 'KEYSPACE, TABLE, TYPE, INDEX or MATERIALIZED VIEW');
  }
  const ifExists = acceptIfExists(cursor);
  return { kind: `drop_${object}`, ifExists, name: cursor.qualifiedName(`the name of the ${object}`) };
}
