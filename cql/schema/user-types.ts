import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { freeze, nestedTypes } from '../types/traits.ts';
import type { CqlType, UserType } from '../types/type.ts';
import { derived } from './lookup.ts';

// A column holds a copy of each user type that it uses, so a few short statements can describe a huge tree.

const MAX_TYPE_PARTS = 4096;

/** The copies of a declared type that columns and other types hold. */
export const copiesOf = derived((declared: UserType): Record<'frozen' | 'unfrozen', UserType> => {
  const fields = declared.fields.map(({ name, type }) => ({ name, type: freeze(type) }));
  return { frozen: { ...declared, fields, frozen: true }, unfrozen: { ...declared, fields, frozen: false } };
});

/** Replaces user types, from the inside out. What holds none that changed keeps its identity. */
export function mapUserTypes(type: CqlType, replace: (userType: UserType) => CqlType): CqlType {
  const before = nestedTypes(type);
  const after = before.map((nested) => mapUserTypes(nested, replace));
  const rebuilt = after.every((nested, index) => nested === before[index]) ? type : withNestedTypes(type, after);
  return rebuilt.kind === 'udt' ? replace(rebuilt) : rebuilt;
}

function withNestedTypes(type: CqlType, nested: readonly CqlType[]): CqlType {
  if (type.kind === 'map') return { ...type, key: nested[0], value: nested[1] };
  if (type.kind === 'tuple') return { ...type, elements: nested };
  if ('element' in type) return { ...type, element: nested[0] };
  if (type.kind !== 'udt') return type;
  return { ...type, fields: type.fields.map(({ name }, index) => ({ name, type: nested[index] })) };
}

export function usesType(type: CqlType, name: string): boolean {
  return (type.kind === 'udt' && type.name === name) || nestedTypes(type).some((nested) => usesType(nested, name));
}

interface Extent {
  readonly parts: number;
  readonly depth: number;
}

const extentOf: (type: CqlType) => Extent = derived((type: CqlType) => {
  let parts = 1;
  let depth = 0;
  for (const extent of nestedTypes(type).map(extentOf)) {
    parts += extent.parts;
    depth = Math.max(depth, extent.depth + 1);
  }
  return { parts, depth };
});

/** Returns the number of its parts. */
export function checkExtent(type: CqlType, owner: string): number {
  const { parts, depth } = extentOf(type);
  if (depth > LIMITS.nestingDepth) {
    throw invalid(`With its user types written out, ${owner} nests over ${LIMITS.nestingDepth} deep; flatten it`);
  }
  if (parts > MAX_TYPE_PARTS) {
    throw invalid(`With its user types written out, ${owner} has over ${MAX_TYPE_PARTS} parts; use fewer fields`);
  }
  return parts;
}
