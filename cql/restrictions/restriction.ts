import type { Column } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';

/** One value for each of a restriction's columns, in order. None is null. */
export type Tuple = readonly Uint8Array[];

/** What the WHERE clause says about one column, or about a run of clustering columns. */
export type Restriction = ChoiceRestriction | RangeRestriction | MemberRestriction;

interface Restricted {
  readonly columns: readonly Column[];
  /** Written as `(a, b)`, even with one column. */
  readonly parenthesized: boolean;
}

/** `=` and IN. An IN that lists one value is `equal`. */
export interface ChoiceRestriction extends Restricted {
  readonly kind: 'equal' | 'in';
  choices(bindings: Bindings): Tuple[];
  /** The variable, if this is `column = ?`; otherwise -1. */
  readonly marker: number;
}

/** The bounds are in the order of the values, whatever the clustering order. */
export interface RangeRestriction extends Restricted {
  readonly kind: 'range';
  readonly lower: RangeBound | null;
  readonly upper: RangeBound | null;
}

export interface RangeBound {
  readonly inclusive: boolean;
  /** May cover only the first of the columns. */
  tuple(bindings: Bindings): Tuple;
}

/** CONTAINS, CONTAINS KEY and `m[k] = v`, all of which must hold. */
export interface MemberRestriction extends Restricted {
  readonly kind: 'members';
  readonly members: readonly Member[];
}

export interface Member {
  /** Named as the target of the index that can serve it. */
  readonly target: 'values' | 'keys' | 'entries';
  /** The value or key; for an entry, the key and then the value. */
  tuple(bindings: Bindings): Tuple;
}

export function namesOf(columns: readonly Column[]): string {
  return columns.map((column) => column.name).join(', ');
}
