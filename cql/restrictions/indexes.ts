import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { IndexBound, TermLookup } from '../rows/source.ts';
import type { Column, Index, Table } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';
import type { CqlType } from '../types/type.ts';
import { termAnalysis } from './analysis.ts';
import type { Member, RangeBound, Restriction, Tuple } from './restriction.ts';

/** What an index is asked for. */
export type IndexUse = 'equal' | 'range' | Member['target'];

/** A storage-attached index answers only `=` on these. */
const UNORDERED_IN_AN_INDEX = new Set<CqlType['kind']>(['ascii', 'text', 'boolean', 'uuid', 'tuple', 'udt']);

/** The likeliest to be selective comes first. */
const USES_BY_PREFERENCE: readonly IndexUse[] = ['equal', 'entries', 'values', 'keys', 'range'];

/** Where a column has both kinds of index, the secondary one answers, as in Cassandra. */
export function indexFor(indexes: readonly Index[], column: Column, use: IndexUse): Index | undefined {
  const able = indexes.filter((index) => index.columnId === column.id && answers(index, column.type, use));
  return able.find(({ kind }) => kind === 'secondary') ?? able[0];
}

/** Whether one of the indexes can narrow a scan by the restriction. */
export function isIndexed(indexes: readonly Index[], restriction: Restriction): boolean {
  return restriction.columns.some((column) => isColumnIndexed(indexes, column, restriction));
}

/** Whether the restrictions are answered in full by one secondary index, or by the storage-attached ones together. */
export function areAnsweredByIndexes(table: Table, restrictions: readonly Restriction[]): boolean {
  const answeredBy = (indexes: readonly Index[]): boolean =>
    restrictions.every((each) => each.columns.every((column) => isColumnIndexed(indexes, column, each)));
  if (answeredBy(table.indexes.filter(({ kind }) => kind === 'storage_attached'))) return true;
  if (restrictions.some((each) => each.kind === 'members' && each.members.length > 1)) return false;
  return table.indexes.some((index) => answeredBy([index]));
}

/** Chooses the index that narrows a scan by one of the restrictions. */
export function compileLookup(
  table: Table,
  restrictions: readonly Restriction[],
): ((bindings: Bindings) => TermLookup) | null {
  // Key columns come last: many rows share each of their values.
  const columnsFirst = restrictions.toSorted((a, b) => Number(isOnKey(a)) - Number(isOnKey(b)));
  for (const use of USES_BY_PREFERENCE) {
    for (const restriction of columnsFirst) {
      if (!usesOf(restriction).includes(use)) continue;
      for (const [offset, column] of restriction.columns.entries()) {
        const index = indexFor(table.indexes, column, use);
        if (index !== undefined) return lookupOf(index, restriction, offset);
      }
    }
  }
  return null;
}

function isOnKey({ columns }: Restriction): boolean {
  return columns[0].kind !== 'regular';
}

function answers(index: Index, type: CqlType, use: IndexUse): boolean {
  if (type.kind === 'vector' && index.kind === 'storage_attached') return false;
  if (use === 'equal') return index.target === 'simple' || index.target === 'full';
  if (use !== 'range') return index.target === use;
  return index.kind === 'storage_attached' && index.target === 'simple' && !UNORDERED_IN_AN_INDEX.has(type.kind);
}

function usesOf(restriction: Restriction): IndexUse[] {
  if (restriction.kind === 'members') return restriction.members.map(({ target }) => target);
  return restriction.kind === 'in' ? [] : [restriction.kind];
}

function isColumnIndexed(indexes: readonly Index[], column: Column, restriction: Restriction): boolean {
  return usesOf(restriction).some((use) => indexFor(indexes, column, use) !== undefined);
}

/** `offset` is the indexed column's place in the restriction. */
function lookupOf(index: Index, restriction: Restriction, offset: number): (bindings: Bindings) => TermLookup {
  const analysis = termAnalysis(index);
  const boundAt = (value: Uint8Array, inclusive: boolean): IndexBound => {
    if (value.length > LIMITS.keyBytes) {
      throw invalid(`Index ${index.name} cannot be searched for a value of more than ${LIMITS.keyBytes} bytes.`);
    }
    return { value: analysis === null ? value : analysis(value), inclusive };
  };
  const exactly = (value: Uint8Array, mapKey: Uint8Array | null): TermLookup => {
    const bound = boundAt(value, true);
    return { kind: 'term', index, lower: bound, upper: bound, mapKey };
  };

  if (restriction.kind === 'range') {
    const { lower, upper } = restriction;
    const bind = (bound: RangeBound | null, bindings: Bindings): IndexBound | null =>
      bound && boundAt(bound.tuple(bindings)[0], bound.inclusive);
    return (bindings) => ({
      kind: 'term',
      index,
      lower: bind(lower, bindings),
      upper: bind(upper, bindings),
      mapKey: null,
    });
  }
  if (restriction.kind !== 'members') return (bindings) => exactly(restriction.choices(bindings)[0][offset], null);
  const [member] = restriction.members.filter(({ target }) => target === index.target);
  const ofMember = ([first, second]: Tuple): TermLookup =>
    index.target === 'entries' ? exactly(second, first) : exactly(first, null);
  return (bindings) => ofMember(member.tuple(bindings));
}
