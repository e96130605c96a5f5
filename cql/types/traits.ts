import type { CqlType, ListType, MapType, NativeKind, NativeType, SetType, TupleType } from './type.ts';

export function listOf(element: CqlType, frozen = true): ListType {
  return { kind: 'list', element: freeze(element), frozen };
}

export function setOf(element: CqlType, frozen = true): SetType {
  return { kind: 'set', element: freeze(element), frozen };
}

export function mapOf(key: CqlType, value: CqlType, frozen = true): MapType {
  return { kind: 'map', key: freeze(key), value: freeze(value), frozen };
}

export function tupleOf(elements: readonly CqlType[]): TupleType {
  return { kind: 'tuple', elements: elements.map(freeze) };
}

export function freeze(type: CqlType): CqlType {
  return 'frozen' in type && !type.frozen ? { ...type, frozen: true } : type;
}

export function isCollection(type: CqlType): type is ListType | SetType | MapType {
  return type.kind === 'list' || type.kind === 'set' || type.kind === 'map';
}

export function isNative(type: CqlType): type is NativeType {
  return !isCollection(type) && type.kind !== 'tuple' && type.kind !== 'udt' && type.kind !== 'vector';
}

export const NUMERIC_KINDS = [
  'tinyint',
  'smallint',
  'int',
  'bigint',
  'float',
  'double',
  'decimal',
  'varint',
  'counter',
] as const satisfies readonly NativeKind[];

export type NumericKind = (typeof NUMERIC_KINDS)[number];

export function isNumeric(type: CqlType): type is NativeType & { kind: NumericKind } {
  return (NUMERIC_KINDS as readonly string[]).includes(type.kind);
}

export function isText(type: CqlType): boolean {
  return type.kind === 'text' || type.kind === 'ascii';
}

/** Whether the empty value is an ordinary one. For other types it stands for none, much as null does. */
export function isStringLike(type: CqlType): boolean {
  return isText(type) || type.kind === 'blob';
}

/** The types directly inside this one. */
export function nestedTypes(type: CqlType): readonly CqlType[] {
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'vector':
      return [type.element];
    case 'map':
      return [type.key, type.value];
    case 'tuple':
      return type.elements;
    case 'udt':
      return type.fields.map((field) => field.type);
    default:
      return [];
  }
}

export function containsDuration(type: CqlType): boolean {
  return type.kind === 'duration' || nestedTypes(type).some(containsDuration);
}

/** Equality, frozen or not. */
export function sameType(a: CqlType, b: CqlType): boolean {
  if (a === b) return true;
  if (!sameShape(a, b)) return false;
  if (isNative(a)) return true;
  const [left, right] = [nestedTypes(a), nestedTypes(b)];
  return left.length === right.length && left.every((type, index) => sameType(type, right[index]));
}

function sameShape(a: CqlType, b: CqlType): boolean {
  if (a.kind === 'udt' && b.kind === 'udt') return a.keyspace === b.keyspace && a.name === b.name;
  if (a.kind === 'vector' && b.kind === 'vector') return a.dimensions === b.dimensions;
  return a.kind === b.kind;
}

const FIXED_LENGTHS: Partial<Record<CqlType['kind'], number>> = {
  boolean: 1,
  int: 4,
  float: 4,
  bigint: 8,
  double: 8,
  timestamp: 8,
  uuid: 16,
  timeuuid: 16,
};

/** The size of a value inside a vector, or -1 if it carries its length, as smallint, tinyint, date and time do. */
export function fixedLength(type: CqlType): number {
  if (type.kind !== 'vector') return FIXED_LENGTHS[type.kind] ?? -1;
  const element = fixedLength(type.element);
  return element < 0 ? -1 : element * type.dimensions;
}

type KindTable = Partial<Record<CqlType['kind'], readonly NativeKind[]>>;

/** For each type, the others whose values are its own too, in the same order. */
const SORTS_AS: KindTable = { text: ['ascii'], blob: ['ascii', 'text'] };

/** For each type, the others whose values are its own too. */
const READS_AS: KindTable = {
  text: ['ascii'],
  varint: ['int', 'bigint', 'timestamp'],
  bigint: ['timestamp'],
  timestamp: ['bigint'],
  date: ['int'],
  time: ['bigint'],
  uuid: ['timeuuid'],
};

/** Whether every value of `stored` is a valid value of `as`. */
export function canReadAs(stored: CqlType, as: CqlType): boolean {
  if (as.kind === 'blob') return true;
  if (isNative(stored)) return stored.kind === as.kind || (READS_AS[as.kind]?.includes(stored.kind) ?? false);
  return nestedAgree(stored, as, (index) =>
    as.kind === 'set' || (as.kind === 'map' && index === 0) ? canSortAs : canReadAs,
  );
}

/** Whether every value of `stored` is a valid value of `as`, and keeps its place in the order. */
function canSortAs(stored: CqlType, as: CqlType): boolean {
  if (isNative(stored)) return stored.kind === as.kind || (SORTS_AS[as.kind]?.includes(stored.kind) ?? false);
  return nestedAgree(stored, as, () => canSortAs);
}

function nestedAgree(stored: CqlType, as: CqlType, testAt: (index: number) => typeof canReadAs): boolean {
  if (stored.kind === 'vector') return sameType(stored, as);
  if (!sameShape(stored, as) && !(stored.kind === 'udt' && as.kind === 'tuple')) return false;
  const [from, to] = [nestedTypes(stored), nestedTypes(as)];
  return from.length <= to.length && from.every((type, index) => testAt(index)(type, to[index]));
}
