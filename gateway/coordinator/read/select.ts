import type { PlacedKeyspace, ReadReply } from '../../../compute/contract.ts';
import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import { andThen, type Eventually } from '../../../cql/eventually.ts';
import type { Environment } from '../../../cql/plan/plan.ts';
import type { RowSource } from '../../../cql/rows/source.ts';
import type { SelectPlan } from '../../../cql/select/plan.ts';
import { finishRows, nextPagingState } from '../../../cql/select/run/page.ts';
import { NO_PROGRESS } from '../../../cql/select/run/progress.ts';
import { bindQuery, type Query } from '../../../cql/select/run/query.ts';
import { runLeg } from '../../../cql/select/run/scan.ts';
import type { QueryOptions, Route, RowsResult } from '../contract.ts';
import { takeRows } from '../row-buffers.ts';
import { itineraryOf, type Visit } from './itinerary.ts';

/** One page on its way through the shards. */
interface Tour {
  readonly route: Route;
  readonly keyspace: PlacedKeyspace;
  readonly plan: SelectPlan;
  readonly query: Query;
  readonly visits: readonly Visit[];
  readonly rows: ByteWriter;
}

const NOTHING_READ: ReadReply = { progress: NO_PROGRESS, readUnits: 0 };

/** Reads one page. It may throw at once. */
export function runSelect(route: Route, plan: SelectPlan, options: QueryOptions): Eventually<RowsResult> {
  const keyspace = route.keyspace(plan.table.keyspace);
  const query = bindQuery(plan, options, route.environment);
  const visits = itineraryOf(keyspace, plan.table, query.partitions);
  return continueTour({ route, keyspace, plan, query, visits, rows: takeRows() }, 0, NOTHING_READ);
}

/** As `runSelect`, for a table whose rows the gateway has at hand. It is not metered. */
export function runLocalSelect(
  source: RowSource,
  environment: Environment,
  plan: SelectPlan,
  options: QueryOptions,
): Eventually<RowsResult> {
  const query = bindQuery(plan, options, environment);
  const rows = takeRows();
  const leg = { plan, query, partitions: query.partitions, progress: NO_PROGRESS };
  return andThen(runLeg(source, leg, environment, rows), (progress) =>
    resultOf(plan, query, { progress, readUnits: 0 }, environment, rows),
  );
}

function continueTour(tour: Tour, nextVisit: number, lastReply: ReadReply): Eventually<RowsResult> {
  const { route, keyspace, plan, query, visits, rows } = tour;
  let reply = lastReply;
  for (let index = nextVisit; index < visits.length && !reply.progress.isFull; index++) {
    const { place, partitions } = visits[index];
    const { progress, readUnits } = reply;
    const answer = route.compute.read({ keyspace, place, plan, query, partitions, progress, readUnits }, rows);
    if (answer instanceof Promise) return continueLater(tour, index + 1, answer);
    reply = answer;
  }
  return resultOf(plan, query, reply, route.environment, rows);
}

async function continueLater(tour: Tour, nextVisit: number, answer: Promise<ReadReply>): Promise<RowsResult> {
  return continueTour(tour, nextVisit, await answer);
}

function resultOf(
  plan: SelectPlan,
  query: Query,
  { progress, readUnits }: ReadReply,
  environment: Environment,
  rows: ByteWriter,
): RowsResult {
  return {
    kind: 'rows',
    columns: plan.columns,
    rowCount: finishRows(plan, query, progress, environment, rows),
    rows,
    pagingState: nextPagingState(plan, query, progress),
    warnings: plan.resultWarnings,
    readUnits,
    writeUnits: 0,
  };
}
