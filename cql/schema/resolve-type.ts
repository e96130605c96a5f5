import { invalid, unknownName } from '../errors.ts';
import type { QualifiedName, TypeAst } from '../syntax/ast.ts';
import { printName, printType } from '../syntax/print.ts';
import { type CqlType, isMultiCell, NATIVE, type UserType } from '../types/type.ts';
import { typeNamed } from './lookup.ts';
import type { Keyspace } from './model.ts';
import { checkExtent, copiesOf } from './user-types.ts';

const MAX_DIMENSIONS = 2 ** 31 - 1;

/** The type that a statement on `keyspace` spells. */
export function resolveType(ast: TypeAst, keyspace: Keyspace | null): CqlType {
  const type = resolve(ast, keyspace, false);
  checkExtent(type, 'a type in this statement');
  return type;
}

function resolve(ast: TypeAst, keyspace: Keyspace | null, frozen: boolean): CqlType {
  const inner = (part: TypeAst, sorted = false): CqlType => {
    const type = resolve(part, keyspace, frozen || ast.kind === 'tuple' || ast.kind === 'vector');
    if (type.kind === 'counter') throw invalid(`A counter cannot be part of ${printType(ast)}; use bigint`);
    if (sorted && type.kind === 'duration') {
      throw invalid(`Durations have no order, so ${printType(ast)} cannot sort them; use a list`);
    }
    if (isMultiCell(type)) {
      throw invalid(`What is nested in ${printType(ast)} must be frozen; write frozen<${printType(part)}>`);
    }
    return type;
  };
  switch (ast.kind) {
    case 'native':
      return NATIVE[ast.name];
    case 'list':
    case 'set':
      return { kind: ast.kind, element: inner(ast.element, ast.kind === 'set'), frozen };
    case 'map':
      return { kind: 'map', key: inner(ast.key, true), value: inner(ast.value), frozen };
    case 'tuple':
      return { kind: 'tuple', elements: ast.elements.map((element) => inner(element)) };
    case 'vector':
      if (ast.dimensions < 1 || ast.dimensions > MAX_DIMENSIONS) {
        throw invalid(`A vector has from 1 to ${MAX_DIMENSIONS} dimensions, not ${ast.dimensions}`);
      }
      return { kind: 'vector', element: inner(ast.element), dimensions: ast.dimensions };
    case 'frozen':
      return resolve(ast.inner, keyspace, true);
    case 'udt': {
      const type = userType(ast.name, keyspace);
      return frozen ? copiesOf(type).frozen : type;
    }
  }
}

function userType(name: QualifiedName, keyspace: Keyspace | null): UserType {
  if (keyspace !== null && name.keyspace !== null && name.keyspace !== keyspace.name) {
    throw invalid(`Type ${printName(name)} belongs to another keyspace; create it in ${keyspace.name} too`);
  }
  const type = keyspace === null ? undefined : typeNamed(keyspace, name.name);
  if (type === undefined) throw unknownName(`Type ${printName(name)} does not exist`);
  return type;
}
