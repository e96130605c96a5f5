import { invalid } from '../errors.ts';
import type { ReadAccess } from '../restrictions/read-access.ts';
import { hasIn, type Where } from '../restrictions/where.ts';
import { clusteringCodecFor } from '../rows/row-window.ts';
import { findColumn } from '../schema/lookup.ts';
import { type Column, clusteringOf, type Table } from '../schema/model.ts';
import type { Ordering } from '../syntax/ast.ts';
import { copyOf, EMPTY } from '../types/scalars.ts';
import type { Evaluation } from './selectors/expression.ts';

/** An order that differs from the one in which rows are read, so that the result is sorted at the end. */
export interface Ranking {
  /** Bytes that sort as the current row does. Null leaves the row out. */
  rankOf(evaluation: Evaluation): Uint8Array | null;
  readonly descending: boolean;
}

export interface Order {
  /** Each partition is read backwards. */
  readonly reversed: boolean;
  readonly ranking: Ranking | null;
}

/** ORDER BY on clustering columns. */
export function planOrder(table: Table, orderings: readonly Ordering[], where: Where, access: ReadAccess): Order {
  if (orderings.length === 0) return { reversed: false, ranking: null };
  const directions = new Map(orderings.map(({ column, descending }) => [findColumn(table, column), descending]));
  if (access.usesIndex) throw invalid('A query on an index cannot have ORDER BY, other than ANN OF.');
  if (where.partitionKeys === null) throw invalid('ORDER BY needs the whole partition key restricted with = or IN.');

  const clustering = clusteringOf(table);
  const fixed = fixedColumns(where);
  const reversals = new Set<boolean>();
  let next = 0;
  for (const [column, descending] of directions) {
    if (column.kind !== 'clustering') {
      throw invalid(`ORDER BY takes only clustering columns, and ${column.name} is not one.`);
    }
    if (column.position < next || !clustering.slice(next, column.position).every((each) => fixed.has(each))) {
      throw invalid(
        'ORDER BY must follow the order of the primary key, skipping only columns that are restricted by =.',
      );
    }
    next = column.position + 1;
    reversals.add(descending !== column.descending);
  }
  if (reversals.size > 1) throw invalid("ORDER BY must be the table's clustering order, or its exact reverse.");
  const reversed = reversals.has(true);
  return { reversed, ranking: hasIn(where.partition) ? clusteringRanking(table, next, reversed) : null };
}

/** The key columns that are restricted to one value, which ORDER BY and GROUP BY may skip. */
export function fixedColumns({ partition, clustering }: Where): ReadonlySet<Column> {
  return new Set([...partition, ...clustering].flatMap(({ kind, columns }) => (kind === 'equal' ? columns : [])));
}

function clusteringRanking(table: Table, columnCount: number, descending: boolean): Ranking {
  const codec = clusteringCodecFor(table);
  return {
    descending,
    rankOf: ({ row }) =>
      row === null ? EMPTY : copyOf(row.bytes, row.keyStart, codec.prefixEnd(row.bytes, row.keyStart, columnCount)),
  };
}
