import { andThen, type Eventually } from '../../eventually.ts';
import { compareKeys } from '../../restrictions/slices.ts';
import { fieldOf, RowWindow } from '../../rows/row-window.ts';
import { ALL_ROWS, CONTINUE, NEXT_PARTITION, type RowSource, type RowVisitor } from '../../rows/source.ts';
import type { Column, Table } from '../../schema/model.ts';
import { sortDistinct } from '../../types/compare.ts';
import type { Value } from '../../types/type.ts';
import { sliceOfRow } from '../current.ts';
import type { BoundWrite } from '../plan.ts';
import { testsRow } from './compatibility.ts';

// What follows [applied] = false: the rows that the conditions were about, as Cassandra shows them.

/** Every column after IF EXISTS or IF NOT EXISTS. Otherwise those tested, which a batch leads with the primary key. */
export function refusalColumns(writes: readonly BoundWrite[], batch: boolean): readonly Column[] {
  const { table } = writes[0].plan;
  if (writes.some(({ plan }) => plan.conditions !== null && plan.conditions.kind !== 'columns')) return table.columns;
  const keyColumns = batch ? table.columns.filter(({ position }) => position >= 0) : [];
  return [...keyColumns, ...new Set(writes.flatMap(({ plan }) => plan.conditions?.columns ?? []))];
}

/** With conditions on static columns alone, it is the partition's first row. It may be no row at all. */
export function readRefusal(
  source: RowSource,
  writes: readonly BoundWrite[],
  batch: boolean,
  nowSeconds: number,
): Eventually<Value[][]> {
  const { plan, partition } = writes[0];
  const { table } = plan;
  const columns = refusalColumns(writes, batch);
  const fetched = fetchedColumns(table, writes);
  const named = writes.flatMap((write) => (write.clustering && testsRow(write) ? [write.clustering.key] : []));
  const slices = named.length === 0 ? ALL_ROWS : sortDistinct(named, compareKeys).map(sliceOfRow);

  const window = new RowWindow();
  const fields = columns.map((column) => (fetched.has(column) ? fieldOf(table, column) : null));
  const rows: Value[][] = [];
  const addRow = () => rows.push(fields.map((field) => field && window.value(field)));
  const visitor: RowVisitor = {
    beginPartition: (stored) => {
      window.partition = stored;
      return slices;
    },
    row: (row) => {
      window.row = row;
      addRow();
      return named.length === 0 ? NEXT_PARTITION : CONTINUE;
    },
    endPartition: () => {
      const { staticRow } = window.partition;
      const hasStatic = (column: Column) => column.kind === 'static' && staticRow?.seekColumn(column.id);
      if (rows.length === 0 && [...fetched].some(hasStatic)) addRow();
      return CONTINUE;
    },
  };
  const scan = { table, partitions: [partition], reversed: false, nowSeconds, lookup: null };
  return andThen(source.scan(scan, visitor), () => rows);
}

/** The tested columns, and all of a kind that is written. The others show as null, whatever they hold. */
function fetchedColumns(table: Table, writes: readonly BoundWrite[]): Set<Column> {
  const writesRows = writes.some(({ plan }) => plan.target === 'row' || plan.target === 'range');
  const writesStatics = writes.some(({ plan }) => plan.conditions !== null && plan.staticOperations.length > 0);
  return new Set([
    ...table.columns.filter(({ kind }) => (kind === 'regular' ? writesRows : kind !== 'static' || writesStatics)),
    ...writes.flatMap(({ plan }) => plan.conditions?.columns ?? []),
  ]);
}
