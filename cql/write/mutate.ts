import { type Int64, int64FromNumber } from '../bytes/int64.ts';
import type { Mutation } from '../rows/mutation.ts';
import { sameBytes } from '../types/compare.ts';
import type { Current } from './current.ts';
import { totalCounters } from './operations/counters.ts';
import type { Edit, ShardClock } from './operations/operation.ts';
import type { BoundWrite, WritePlan } from './plan.ts';

/** The moment of a request, on the shard that serves it. */
export interface Moment {
  readonly clock: ShardClock;
  /** For the writes that have none of their own. */
  readonly timestamp: Int64;
  /** The same, for deletions of partitions and ranges. */
  readonly rangeTimestamp: Int64;
  readonly nowSeconds: number;
}

export function momentAt(clock: ShardClock, microseconds: number, nowSeconds: number): Moment {
  const timestamp = int64FromNumber(microseconds);
  return { clock, timestamp, rangeTimestamp: timestamp, nowSeconds };
}

/** What each write read, by its place in the list. Those that read nothing have no entry. */
export type Currents = readonly (Current | undefined)[];

/** Puts the results of some writes into a mutation. It fails only on what depends on stored values. */
export function mutate(writes: readonly BoundWrite[], currents: Currents, moment: Moment, mutation: Mutation): void {
  if (writes[0].plan.counter) totalCounters(currents);
  let previous: BoundWrite | null = null;
  let stamped: Int64 | null = null;
  for (let index = 0; index < writes.length; index++) {
    const write = writes[index];
    const timestamp = write.timestamp ?? (deletesRange(write.plan) ? moment.rangeTimestamp : moment.timestamp);
    if (timestamp !== stamped || write.ttlSeconds !== previous?.ttlSeconds) {
      mutation.stamp(timestamp, moment.nowSeconds, write.ttlSeconds);
      stamped = timestamp;
    }
    if (previous === null || !inSamePartition(write, previous))
      mutation.partition(write.plan.table.id, write.partition);
    const current = index < currents.length ? currents[index] : undefined;
    mutateTarget(write, { mutation, operands: write.operands, current, clock: moment.clock });
    previous = write;
  }
}

export function inSamePartition(a: BoundWrite, b: BoundWrite): boolean {
  if (a.plan.table !== b.plan.table || a.partition.low !== b.partition.low) return false;
  return sameBytes(a.partition.key, b.partition.key);
}

/** In a table with no clustering columns, a row is a partition. */
function deletesRange({ statement, target, table, regularOperations }: WritePlan): boolean {
  if (statement !== 'delete' || target === 'static') return false;
  return target !== 'row' || (table.clusteringCount === 0 && regularOperations.length === 0);
}

function mutateTarget({ plan, clustering, slices }: BoundWrite, edit: Edit): void {
  const { mutation } = edit;
  const { regularOperations, staticOperations } = plan;
  if (staticOperations.length > 0) {
    mutation.staticRow();
    for (const operation of staticOperations) operation.write(edit);
  }
  if (clustering === null) {
    if (plan.target === 'partition') mutation.deletePartition();
    for (const slice of slices) mutation.deleteRange(slice);
  } else if (regularOperations.length > 0 || plan.statement === 'insert') {
    mutation.row(clustering.key, clustering.note, plan.statement === 'insert');
    for (const operation of regularOperations) operation.write(edit);
  } else if (staticOperations.length === 0) {
    mutation.deleteRow(clustering.key);
  }
}
