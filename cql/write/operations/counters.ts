import { type Int64, MIN_INT64, readInt64 } from '../../bytes/int64.ts';
import { invalid } from '../../errors.ts';
import type { Column } from '../../schema/model.ts';
import { encodeInt64, hexOf } from '../../types/scalars.ts';
import type { BoundValue, Value } from '../../types/type.ts';
import type { Current } from '../current.ts';
import type { Check } from '../operands.ts';
import type { Operation } from './operation.ts';

const ZERO: Int64 = { high: 0, low: 0 };

export function checkCounterChange(column: Column, sign: 1 | -1): Check {
  return (value: BoundValue) => {
    if (value === undefined) return;
    if (value === null || value.length === 0) throw invalid(`The change to counter ${column.name} needs a value.`);
    const { high, low } = readInt64(value, 0);
    if (sign < 0 && high === MIN_INT64.high && low === MIN_INT64.low) {
      throw invalid(`-9223372036854775808 cannot be subtracted from counter ${column.name}. Add it instead.`);
    }
  };
}

/** Writes the total that `totalCounters` left in `current`. Totals wrap around at 64 bits. */
export function changeCounter(column: Column, slot: number, sign: 1 | -1): Operation {
  return {
    column,
    reads: 'value',
    count: (stored, operands) => {
      const operand = operands[slot];
      if (!operand) return stored;
      const total = stored === null ? ZERO : readInt64(stored, 0);
      const change = readInt64(operand, 0);
      const low = (total.low >>> 0) + sign * (change.low >>> 0);
      return encodeInt64({ high: (total.high + sign * change.high + Math.floor(low / 2 ** 32)) | 0, low: low | 0 });
    },
    write: ({ mutation, operands, current }) => {
      if (current && operands[slot]) mutation.cell(column.id, current.values[column.id]);
    },
  };
}

/**
 * Replaces each counter that was read by its total after all the writes. They share a timestamp, so when several name
 * one cell, each has to write the same total.
 */
export function totalCounters(currents: readonly (Current | undefined)[]): void {
  if (currents.length === 1) {
    if (currents[0]) countAlone(currents[0]);
    return;
  }
  const totals = new Map<string, { value: Value }>();
  const cells: { current: Current; id: number; total: { value: Value } }[] = [];
  for (const current of currents) {
    if (!current) continue;
    const { plan, partition, clustering, operands } = current.write;
    const partitionName = `${plan.table.id} ${hexOf(partition.key)} `;
    const rowName = partitionName + (clustering === null ? '' : hexOf(clustering.key));
    for (const { column, count } of [...plan.staticOperations, ...plan.regularOperations]) {
      const name = `${column.id} ${column.kind === 'static' ? partitionName : rowName}`;
      const total = totals.get(name) ?? { value: current.values[column.id] };
      if (count) total.value = count(total.value, operands);
      totals.set(name, total);
      cells.push({ current, id: column.id, total });
    }
  }
  for (const { current, id, total } of cells) current.values[id] = total.value;
}

function countAlone({ write: { plan, operands }, values }: Current): void {
  for (const { column, count } of plan.staticOperations)
    if (count) values[column.id] = count(values[column.id], operands);
  for (const { column, count } of plan.regularOperations)
    if (count) values[column.id] = count(values[column.id], operands);
}
