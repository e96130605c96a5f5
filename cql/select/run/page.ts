import type { ByteWriter } from '../../bytes/byte-writer.ts';
import type { Environment } from '../../plan/plan.ts';
import type { SelectPlan } from '../plan.ts';
import { Evaluation } from '../selectors/expression.ts';
import { Group } from './group.ts';
import { encodePagingState } from './paging.ts';
import type { Progress } from './progress.ts';
import type { Query } from './query.ts';

/** Appends the rows that had to wait for the last source, and returns how many rows the page has. */
export function finishRows(
  plan: SelectPlan,
  query: Query,
  { rowCount, ranked, total }: Progress,
  environment: Environment,
  out: ByteWriter,
): number {
  if (plan.isTotal) {
    Group.resume(plan.selection, total).write(new Evaluation(query.bindings, environment, query.nowSeconds), out);
    return 1;
  }
  for (let index = 0; index < ranked.length; index++) out.raw(ranked[index].values);
  return rowCount + ranked.length;
}

export function nextPagingState(plan: SelectPlan, query: Query, { next, rowCount }: Progress): Uint8Array | null {
  return next === null ? null : encodePagingState(plan, { limit: query.limit - rowCount, position: next });
}
