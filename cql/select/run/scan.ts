import type { ByteWriter } from '../../bytes/byte-writer.ts';
import { andThen, type Eventually } from '../../eventually.ts';
import type { Environment } from '../../plan/plan.ts';
import type { Partitions } from '../../restrictions/partitions.ts';
import type { IndexLookup, NearestLookup, RowSource } from '../../rows/source.ts';
import type { SelectPlan } from '../plan.ts';
import { Execution } from './execution.ts';
import { compareRanks, type Progress } from './progress.ts';
import type { Query } from './query.ts';

/** The share of a page that one source gives. */
export interface Leg {
  readonly plan: SelectPlan;
  readonly query: Query;
  /** The part of the query's partitions that the source holds. */
  readonly partitions: Partitions;
  readonly progress: Progress;
}

/** How many times more candidates a vector search asks for, when too few were near enough and passed the filters. */
const CANDIDATE_GROWTH = 4;
/** Past this many candidates for each wanted row, the filters are selective enough to be searched by instead. */
const MAX_CANDIDATES_PER_ROW = 64;

/** Appends a source's rows to `out`. */
export function runLeg(source: RowSource, leg: Leg, environment: Environment, out: ByteWriter): Eventually<Progress> {
  const { plan, query } = leg;
  if (plan.nearest !== null && query.vector !== null) {
    const { index } = plan.nearest;
    const lookup: NearestLookup = { kind: 'nearest', index, vector: query.vector, count: query.limit, horizons: [] };
    return searchNearest(source, leg, lookup, environment, out);
  }
  return scanExactly(source, leg, environment, out);
}

function scanExactly(source: RowSource, leg: Leg, environment: Environment, out: ByteWriter): Eventually<Progress> {
  const execution = new Execution(leg.plan, leg.query, leg.progress, environment, out);
  const scanned = scan(source, leg, leg.query.lookup, execution);
  return scanned instanceof Promise ? progressAfter(scanned, execution) : execution.progress();
}

async function progressAfter(scanned: Promise<void>, execution: Execution): Promise<Progress> {
  await scanned;
  return execution.progress();
}

function searchNearest(
  source: RowSource,
  leg: Leg,
  lookup: NearestLookup,
  environment: Environment,
  out: ByteWriter,
): Eventually<Progress> {
  const { plan, query } = leg;
  const execution = new Execution(plan, query, leg.progress, environment, out);
  return andThen(scan(source, leg, lookup, execution), () => {
    const progress = execution.progress();
    if (isSettled(leg, lookup, progress)) return progress;
    const again = { ...leg, progress: { ...leg.progress, examinedBytes: progress.examinedBytes } };
    const count = lookup.count * CANDIDATE_GROWTH;
    return count > query.limit * MAX_CANDIDATES_PER_ROW
      ? scanExactly(source, again, environment, out)
      : searchNearest(source, again, { ...lookup, count }, environment, out);
  });
}

/** Whether no row that the source left out can be nearer than the last of the result. */
function isSettled(
  { plan: { nearest }, query }: Leg,
  { vector, horizons }: NearestLookup,
  { ranked }: Progress,
): boolean {
  const last = ranked.at(query.limit - 1);
  if (nearest === null || last === undefined) return horizons.length === 0;
  return horizons.every((horizon) => horizon && compareRanks(nearest, last.rank, nearest.rank(horizon, vector)) <= 0);
}

function scan(source: RowSource, leg: Leg, lookup: IndexLookup | null, execution: Execution): Eventually<void> {
  const { plan, query, partitions } = leg;
  if (query.slices.length === 0) return;
  const { table, reversed } = plan;
  return source.scan({ table, partitions, reversed, nowSeconds: query.nowSeconds, lookup }, execution);
}
