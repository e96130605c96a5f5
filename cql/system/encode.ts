import type { Table } from '../schema/model.ts';
import { sortDistinct, sortEntries, valueComparatorOf } from '../types/compare.ts';
import { packElements, packEntries } from '../types/composite.ts';
import { parseValue } from '../types/text.ts';
import { type CqlType, isMultiCell, type NativeType, type Value } from '../types/type.ts';

type Scalar = string | number | bigint | boolean | Uint8Array;
type Plain = Scalar | readonly Scalar[] | Readonly<Record<string, Scalar>>;

/** A row by column name. Other names are ignored, and a column that is left out is null. */
export type Fields = Readonly<Record<string, Plain | undefined>>;

/** Values in the order of the table's columns. */
export type Row = readonly Value[];

export function encodeRow(table: Table, fields: Fields): Row {
  return table.columns.map(({ name, type }) => {
    const plain = fields[name];
    if (plain === undefined || (isMultiCell(type) && Object.keys(plain).length === 0)) return null;
    return encodeValue(type, plain);
  });
}

export function encodeValue(type: CqlType, plain: Plain): Uint8Array {
  if (plain instanceof Uint8Array) return plain;
  if (type.kind === 'map') {
    const entries = Object.entries(plain).map(
      ([key, value]) => [encodeValue(type.key, key), encodeValue(type.value, value)] as const,
    );
    return packEntries(sortEntries(entries, valueComparatorOf(type.key)));
  }
  if (type.kind !== 'list' && type.kind !== 'set') return parseValue(type as NativeType, String(plain));
  const elements = Object.values(plain).map((element) => encodeValue(type.element, element));
  return packElements(type.kind === 'set' ? sortDistinct(elements, valueComparatorOf(type.element)) : elements);
}
