import { readInt32 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import type { Column, Index } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';
import { type Comparator, comparatorOf, sortDistinct, valueComparatorOf } from '../types/compare.ts';
import type { CqlType, ListType, MapType, SetType } from '../types/type.ts';
import { type Analysis, termAnalysis } from './analysis.ts';
import { type IndexUse, indexFor } from './indexes.ts';
import { type Member, namesOf, type RangeBound, type Restriction, type Tuple } from './restriction.ts';

/** A condition on the value of one column. Null passes none. */
export interface ColumnTest {
  readonly column: Column;
  /** What the value is compared with. */
  operand(bindings: Bindings): Tuple;
  passes(bytes: Uint8Array, start: number, end: number, operand: Tuple): boolean;
}

/** The tests that together say what a restriction says. Text is compared as the column's index analyses it. */
export function compileTests(restriction: Restriction, indexes: readonly Index[]): ColumnTest[] {
  const { columns } = restriction;
  const [first] = columns;
  const analysisFor = (column: Column, use: IndexUse): Analysis | null => {
    const index = indexFor(indexes, column, use);
    return index === undefined ? null : termAnalysis(index);
  };
  switch (restriction.kind) {
    case 'equal':
      return columns.map((column, offset) =>
        equalTest(column, analysisFor(column, 'equal'), (bindings) => restriction.choices(bindings)[0][offset]),
      );
    case 'in':
      if (columns.length > 1) throw cannotFilter(columns);
      return [inTest(first, restriction.choices)];
    case 'range': {
      if (restriction.parenthesized) throw cannotFilter(columns);
      const { lower, upper } = restriction;
      return [lower && boundTest(first, lower, 1), upper && boundTest(first, upper, -1)].filter(
        (test) => test !== null,
      );
    }
    case 'members':
      return restriction.members.map((member) => memberTest(first, member, analysisFor(first, member.target)));
  }
}

function cannotFilter(columns: readonly Column[]): Error {
  return invalid(
    `Rows cannot be filtered by the tuple (${namesOf(columns)}). Restrict the partition key and the clustering columns before it with = or IN.`,
  );
}

/** Compares a stored value with an operand that has been analysed already. */
function analysingComparator(type: CqlType, analysis: Analysis | null): Comparator {
  const compare = comparatorOf(type);
  if (analysis === null) return compare;
  return (bytes, start, end, operand, operandStart, operandEnd) => {
    const term = analysis(bytes.subarray(start, end));
    return compare(term, 0, term.length, operand, operandStart, operandEnd);
  };
}

function equalTest(column: Column, analysis: Analysis | null, value: (bindings: Bindings) => Uint8Array): ColumnTest {
  const compare = analysingComparator(column.type, analysis);
  return {
    column,
    operand: (bindings) => [analysis === null ? value(bindings) : analysis(value(bindings))],
    passes: (bytes, start, end, operand) => compare(bytes, start, end, operand[0], 0, operand[0].length) === 0,
  };
}

/** `side` is 1 if the value must be above the bound, and -1 if below. */
function boundTest(column: Column, { tuple, inclusive }: RangeBound, side: number): ColumnTest {
  const compare = comparatorOf(column.type);
  return {
    column,
    operand: tuple,
    passes: (bytes, start, end, operand) => {
      const order = compare(bytes, start, end, operand[0], 0, operand[0].length);
      return order === 0 ? inclusive : order > 0 === side > 0;
    },
  };
}

function inTest(column: Column, choices: (bindings: Bindings) => Tuple[]): ColumnTest {
  const compare = comparatorOf(column.type);
  const compareValues = valueComparatorOf(column.type);
  return {
    column,
    operand: (bindings) => sortDistinct(choices(bindings).flat(), compareValues),
    passes: (bytes, start, end, sorted) => {
      for (let low = 0, high = sorted.length; low < high; ) {
        const middle = (low + high) >>> 1;
        const order = compare(bytes, start, end, sorted[middle], 0, sorted[middle].length);
        if (order === 0) return true;
        if (order > 0) low = middle + 1;
        else high = middle;
      }
      return false;
    },
  };
}

function memberTest(column: Column, { target, tuple }: Member, analysis: Analysis | null): ColumnTest {
  const type = column.type as ListType | SetType | MapType;
  const isMap = type.kind === 'map';
  const compareKey = isMap && target !== 'values' ? analysingComparator(type.key, analysis) : null;
  const compareValue = target === 'keys' ? null : analysingComparator(isMap ? type.value : type.element, analysis);
  return {
    column,
    operand: analysis === null ? tuple : (bindings) => tuple(bindings).map(analysis),
    passes: (bytes, start, end, operand) => {
      const key = operand[0];
      const value = operand[operand.length - 1];
      for (let at = start + 4; at < end; ) {
        const keyStart = at + 4;
        if (isMap) at = keyStart + readInt32(bytes, at);
        const keyEnd = at;
        at += 4 + readInt32(bytes, at);
        if (compareKey !== null && compareKey(bytes, keyStart, keyEnd, key, 0, key.length) !== 0) continue;
        if (compareValue === null || compareValue(bytes, keyEnd + 4, at, value, 0, value.length) === 0) return true;
      }
      return false;
    },
  };
}
