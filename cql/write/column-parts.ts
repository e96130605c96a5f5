import { invalid, unknownName } from '../errors.ts';
import type { Column } from '../schema/model.ts';
import type { Receiver } from '../terms/term.ts';
import { typeName } from '../types/name.ts';
import { type ListType, type MapType, NATIVE, type SetType } from '../types/type.ts';

// The parts of a column, under the names that drivers are told for their markers.

export type CollectionType = ListType | SetType | MapType;

/** What stands in the brackets of `column[...]`. */
export function keyReceiver(name: string, type: CollectionType): Receiver {
  if (type.kind === 'list') return { name: `idx(${name})`, type: NATIVE.int };
  return type.kind === 'map' ? { name: `key(${name})`, type: type.key } : valueReceiver(name, type);
}

export function valueReceiver(name: string, type: CollectionType): Receiver {
  return { name: `value(${name})`, type: type.kind === 'map' ? type.value : type.element };
}

export function fieldReceiver({ name, type }: Column, field: string): Receiver & { readonly index: number } {
  if (type.kind !== 'udt') throw invalid(`${name} is a ${typeName(type)}. Only a user type has fields.`);
  const index = type.fields.findIndex((candidate) => candidate.name === field);
  if (index < 0) throw unknownName(`Type ${type.name}, of column ${name}, has no field ${field}.`);
  return { name: `${name}.${field}`, type: type.fields[index].type, index };
}
