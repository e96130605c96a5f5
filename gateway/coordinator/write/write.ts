import { invalid } from '../../../cql/errors.ts';
import { andThen, type Eventually } from '../../../cql/eventually.ts';
import { BoundWrites } from '../../../cql/write/bind.ts';
import { checkConditional } from '../../../cql/write/conditions/compatibility.ts';
import type { BatchPlan, WritePlan } from '../../../cql/write/plan.ts';
import { checkBatch, isConditional } from '../../../cql/write/plan-batch.ts';
import { bindTimestamp } from '../../../cql/write/using.ts';
import type { BatchEntry, BatchType, QueryOptions, Result, Route } from '../contract.ts';
import { writeIf } from './conditional.ts';
import { fanOut } from './fan-out.ts';

// A StaleCall from any of these means that nothing was written, so the request can be planned and run again.

const NO_WARNINGS: readonly string[] = [];

export function runWrite(route: Route, plan: WritePlan, options: QueryOptions): Eventually<Result> {
  const bound = new BoundWrites(plan.conditions !== null);
  bound.add(plan, plan.markers.bind(options.values, route.environment), options.timestamp);
  if (!bound.conditional) return write(route, bound, false, options);
  checkConditional([plan], bound.writes);
  return writeIf(route, bound, false, options);
}

/** A batch written as CQL. */
export function runBatch(route: Route, plan: BatchPlan, options: QueryOptions): Eventually<Result> {
  const bindings = plan.markers?.bind(options.values, route.environment) ?? [];
  const timestamp = bindTimestamp(plan.timestamp, bindings, options.timestamp);
  const bound = new BoundWrites(plan.statements.some(isConditional));
  for (const statement of plan.statements) bound.add(statement, bindings, timestamp);
  return writeBatch(route, plan.type, plan.statements, bound, options);
}

/** A batch sent as a list of statements, each with its own values. */
export function runBatchOf(
  route: Route,
  type: BatchType,
  entries: readonly BatchEntry[],
  options: QueryOptions,
): Eventually<Result> {
  const plans = entries.map(writePlanOf);
  checkBatch(type, plans);
  const bound = new BoundWrites(plans.some(isConditional));
  plans.forEach((plan, index) => {
    bound.add(plan, plan.markers.bind(entries[index].values, route.environment), options.timestamp);
  });
  return writeBatch(route, type, plans, bound, options);
}

function writePlanOf({ prepared: { plan } }: BatchEntry, index: number): WritePlan {
  if (plan.kind === 'write') return plan as WritePlan;
  throw invalid(`Statement ${index + 1} of the batch is not an INSERT, an UPDATE or a DELETE. Send it by itself.`);
}

function writeBatch(
  route: Route,
  type: BatchType,
  plans: readonly WritePlan[],
  bound: BoundWrites,
  options: QueryOptions,
): Eventually<Result> {
  if (!bound.conditional) return write(route, bound, type === 'logged', options);
  checkConditional(plans, bound.writes);
  return writeIf(route, bound, true, options);
}

function write(route: Route, bound: BoundWrites, logged: boolean, options: QueryOptions): Eventually<Result> {
  const result: Result = { kind: 'void', warnings: NO_WARNINGS, readUnits: 0, writeUnits: bound.writeUnits };
  if (bound.writes.length === 0) return result;
  return andThen(fanOut(route, bound.writes, logged, options), () => result);
}
