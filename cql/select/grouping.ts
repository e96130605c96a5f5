import type { ByteWriter } from '../bytes/byte-writer.ts';
import { invalid } from '../errors.ts';
import type { Where } from '../restrictions/where.ts';
import { clusteringCodecFor } from '../rows/row-window.ts';
import type { StoredRow } from '../rows/source.ts';
import type { Column } from '../schema/model.ts';
import type { Selector, SelectStatement } from '../syntax/ast.ts';
import { fixedColumns } from './ordering.ts';
import { compileSelector } from './selectors/compile.ts';
import type { Evaluation } from './selectors/expression.ts';
import type { SelectorScope } from './selectors/scope.ts';

/** GROUP BY. A group is a run of rows within one partition. */
export interface Grouping {
  /** Appends bytes that two rows of a partition share exactly if they are in one group. */
  writeKey(row: StoredRow, evaluation: Evaluation, out: ByteWriter): void;
}

/** They never turn a later value into an earlier one, so each group is one run of rows. */
const MONOTONIC_FUNCTIONS = /^(floor|to_?date|to_?timestamp|to_?unix_?timestamp)$/;

/** `scope` must be a fresh one: it is used to learn which columns a function reads. */
export function planGrouping(ast: SelectStatement, where: Where, scope: SelectorScope): Grouping | null {
  const last = ast.groupBy.at(-1);
  if (last === undefined) return null;
  const { table } = scope;
  const plain = last.kind === 'column' ? ast.groupBy : ast.groupBy.slice(0, -1);
  const columns = plain.map((selector) => keyColumn(selector, scope));
  let bucket: ((evaluation: Evaluation) => Uint8Array | null) | null = null;
  if (last.kind !== 'column') {
    scope.columns.clear();
    bucket = compileBucket(last, scope);
    columns.push(...scope.columns);
  }

  const fixed = fixedColumns(where);
  let next = 0;
  for (const column of columns) {
    const index = column.position + (column.kind === 'clustering' ? table.partitionKeyCount : 0);
    if (index < next || !table.columns.slice(next, index).every((skipped) => fixed.has(skipped))) {
      throw invalid(
        'GROUP BY must follow the order of the primary key, skipping only columns that are restricted by =.',
      );
    }
    next = index + 1;
  }
  const clusteringCount = next - table.partitionKeyCount;
  if (clusteringCount < 0) throw invalid('GROUP BY must cover the whole partition key.');
  if (clusteringCount > 0 && ast.distinct) throw invalid('SELECT DISTINCT cannot be grouped by clustering columns.');

  const codec = clusteringCodecFor(table);
  const prefixCount = bucket === null ? clusteringCount : clusteringCount - 1;
  return {
    writeKey: (row, evaluation, out) => {
      out.range(row.view, row.keyStart, codec.prefixEnd(row.bytes, row.keyStart, prefixCount));
      if (bucket !== null) out.value(bucket(evaluation));
    },
  };
}

function keyColumn(selector: Selector, scope: SelectorScope): Column {
  if (selector.kind !== 'column') throw invalid('Only the last item of GROUP BY can be a function.');
  const { column } = scope.field(selector.name);
  if (column.position < 0) throw invalid(`GROUP BY takes only primary key columns, and ${column.name} is not one.`);
  return column;
}

function compileBucket(selector: Selector, scope: SelectorScope): (evaluation: Evaluation) => Uint8Array | null {
  if (selector.kind !== 'call' || !isMonotonic(selector)) {
    throw invalid('GROUP BY takes columns, and last a function that keeps their order, such as floor() or to_date().');
  }
  const { evaluate } = scope.readingEveryRow(() => compileSelector(selector, scope));
  const [column] = scope.columns;
  if (scope.columns.size !== 1 || column.kind !== 'clustering') {
    throw invalid('A function in GROUP BY must take exactly one column, which is a clustering column.');
  }
  return evaluate;
}

function isMonotonic(selector: Selector): boolean {
  if (selector.kind === 'hint') return isMonotonic(selector.operand);
  if (selector.kind !== 'call') return ['column', 'constant', 'marker', 'null'].includes(selector.kind);
  return MONOTONIC_FUNCTIONS.test(selector.function.name) && selector.arguments.every(isMonotonic);
}
