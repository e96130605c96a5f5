import { invalid } from '../../errors.ts';
import type { NativeKind } from '../../types/type.ts';
import type { QualifiedName, TypeAst } from '../ast.ts';
import type { Cursor } from '../cursor.ts';

/** Cassandra keeps these for types that it may add. */
const KEPT_TYPE_NAMES = new Set(['byte', 'complex', 'enum', 'date', 'interval', 'macaddr', 'bitstring']);
const FUNCTION_WORDS = new Set(['TTL', 'COUNT', 'WRITETIME', 'MAXWRITETIME', 'CAST', 'JSON', 'DISTINCT']);

function atNativeType(cursor: Cursor): boolean {
  return cursor.at('type name') || cursor.at('TIMESTAMP') || cursor.at('COUNTER');
}

export function nativeType(cursor: Cursor): NativeKind {
  if (!atNativeType(cursor)) throw cursor.expected('a native type, such as int or text');
  const name = cursor.take();
  return name === 'varchar' ? 'text' : (name as NativeKind);
}

export function type(cursor: Cursor): TypeAst {
  if (atNativeType(cursor) && !cursor.lookAhead(atDot)) return { kind: 'native', name: nativeType(cursor) };
  if (cursor.at('string')) {
    throw invalid('Custom types, named by a Java class, are not supported; use a CQL type such as blob or a tuple');
  }
  if (!cursor.at('SET') && !(cursor.isName && cursor.lookAhead(atAngle))) {
    return { kind: 'udt', name: userTypeName(cursor) };
  }
  cursor.descend();
  const parameterized = parameterizedType(cursor);
  cursor.expect('>');
  cursor.depth--;
  return parameterized;
}

function parameterizedType(cursor: Cursor): TypeAst {
  if (cursor.phrase('LIST', '<')) return { kind: 'list', element: type(cursor) };
  if (cursor.phrase('SET', '<')) return { kind: 'set', element: type(cursor) };
  if (cursor.phrase('FROZEN', '<')) {
    const start = cursor.start;
    const inner = type(cursor);
    if (inner.kind !== 'native') return { kind: 'frozen', inner };
    throw cursor.syntaxError(`only collections, tuples and user types can be frozen; write ${inner.name} alone`, start);
  }
  if (cursor.phrase('TUPLE', '<')) return { kind: 'tuple', elements: cursor.separated(',', type) };
  if (cursor.phrase('MAP', '<')) {
    const key = type(cursor);
    cursor.expect(',');
    return { kind: 'map', key, value: type(cursor) };
  }
  if (!cursor.phrase('VECTOR', '<')) throw cursor.expected('list, set, map, tuple, vector or frozen');
  const element = type(cursor);
  cursor.expect(',');
  if (!cursor.at('integer')) throw cursor.expected('the number of dimensions');
  return { kind: 'vector', element, dimensions: Number(cursor.take()) };
}

export function userTypeName(cursor: Cursor): QualifiedName {
  let keyspace: string | null = null;
  if (cursor.isName && cursor.lookAhead(atDot)) {
    keyspace = cursor.take();
    cursor.advance();
  }
  if (atNativeType(cursor) || FUNCTION_WORDS.has(cursor.token) || KEPT_TYPE_NAMES.has(cursor.written())) {
    throw cursor.syntaxError(`${cursor.text} is reserved; choose another name for the type, or put it in quotes`);
  }
  return { keyspace, name: cursor.name('a type') };
}

function atDot(cursor: Cursor): boolean {
  return cursor.at('.');
}

function atAngle(cursor: Cursor): boolean {
  return cursor.at('<');
}
