import type { ConditionalOutcome } from '../../../compute/contract.ts';
import { andThen, type Eventually } from '../../../cql/eventually.ts';
import type { ColumnSpec } from '../../../cql/plan/plan.ts';
import type { Table } from '../../../cql/schema/model.ts';
import { encodeBoolean } from '../../../cql/types/scalars.ts';
import { NATIVE } from '../../../cql/types/type.ts';
import type { BoundWrites } from '../../../cql/write/bind.ts';
import { refusalColumns } from '../../../cql/write/conditions/refusal.ts';
import type { QueryOptions, Route, RowsResult } from '../contract.ts';
import { takeRows } from '../row-buffers.ts';
import { callsOf } from './calls.ts';

const APPLIED = encodeBoolean(true);
const NOT_APPLIED = encodeBoolean(false);

/** One array for each table, so that a door can cache its encoding. */
const verdictColumns = new WeakMap<Table, readonly ColumnSpec[]>();

/** Runs a statement or a batch that has conditions, all in one partition. */
export function writeIf(
  route: Route,
  bound: BoundWrites,
  batch: boolean,
  options: QueryOptions,
): Eventually<RowsResult> {
  const [{ keyspace, place, writes, nowSeconds }] = callsOf(route, bound.writes, options);
  const outcome = route.compute.writeIf({
    keyspace,
    place,
    writes,
    nowSeconds,
    batch,
    clientTimestamp: options.timestamp,
  });
  return andThen(outcome, (decided) => resultOf(bound, batch, decided));
}

function resultOf(bound: BoundWrites, batch: boolean, { applied, rows, readUnits }: ConditionalOutcome): RowsResult {
  const { table } = bound.writes[0].plan;
  const verdict = verdictColumnOf(table);
  const shown = rows.length === 0 ? null : refusalColumns(bound.writes, batch);
  const out = takeRows();
  if (rows.length === 0) out.value(applied ? APPLIED : NOT_APPLIED);
  for (const row of rows) {
    out.value(NOT_APPLIED);
    for (const value of row) out.value(value);
  }
  return {
    kind: 'rows',
    warnings: [],
    readUnits,
    writeUnits: applied ? bound.writeUnits : 0,
    columns: shown ? [...verdict, ...shown.map(({ name, type }) => ({ ...verdict[0], name, type }))] : verdict,
    rowCount: Math.max(1, rows.length),
    rows: out,
    pagingState: null,
  };
}

function verdictColumnOf(table: Table): readonly ColumnSpec[] {
  let columns = verdictColumns.get(table);
  if (!columns) {
    columns = [{ keyspace: table.keyspace, table: table.name, name: '[applied]', type: NATIVE.boolean }];
    verdictColumns.set(table, columns);
  }
  return columns;
}
