import { invalid } from '../../errors.ts';
import { hexOf } from '../../types/scalars.ts';
import { inSamePartition } from '../mutate.ts';
import type { BoundWrite, WritePlan } from '../plan.ts';
import type { Conditions } from './conditions.ts';

/** Refuses a conditional statement or batch that leaves its partition, or asks contrary things of one row. */
export function checkConditional(plans: readonly WritePlan[], writes: readonly BoundWrite[]): void {
  if (plans.some(({ keys }) => keys.partitionKeyHasIn || keys.clusteringHasIn)) {
    throw invalid('A write with an IF, and any in a batch with one, cannot have IN in its WHERE. Use =.');
  }
  if (writes.length === 1) return;
  if (!writes.every((write) => inSamePartition(write, writes[0]))) {
    throw invalid('A batch with an IF must keep to one partition. Split it.');
  }
  const asked = new Map<string | null, Conditions['kind']>();
  for (const write of writes) {
    const { conditions } = write.plan;
    if (conditions === null) continue;
    const rows: (string | null)[] = [];
    if (write.clustering && testsRow(write)) rows.push(hexOf(write.clustering.key));
    if (write.clustering === null || conditions.columns.some(({ kind }) => kind === 'static')) rows.push(null);
    for (const row of rows) {
      if ((asked.get(row) ?? conditions.kind) !== conditions.kind) {
        throw invalid('The batch mixes IF EXISTS, IF NOT EXISTS or conditions on columns for one row. Keep one kind.');
      }
      asked.set(row, conditions.kind);
    }
  }
}

/** Whether a write has a condition on its row, and not only on static columns. */
export function testsRow({ plan: { conditions }, clustering }: BoundWrite): boolean {
  if (conditions === null || clustering === null) return false;
  return conditions.kind !== 'columns' || conditions.columns[0].kind === 'regular';
}
