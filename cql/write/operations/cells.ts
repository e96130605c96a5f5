import { invalid } from '../../errors.ts';
import { typedArgument } from '../../functions/function.ts';
import { resolveOperator } from '../../functions/resolve.ts';
import { LIMITS } from '../../limits.ts';
import type { Column } from '../../schema/model.ts';
import type { Check } from '../operands.ts';
import { type Operation, operation } from './operation.ts';

/** Sets a column that is one cell. */
export function setCell(column: Column, slot: number): Operation {
  const { id } = column;
  return operation(column, ({ mutation, operands }) => {
    const value = operands[slot];
    if (value !== undefined) mutation.cell(id, value);
  });
}

export function deleteColumn(column: Column): Operation {
  return operation(column, ({ mutation, current }) => {
    mutation.cell(column.id, null);
    if (current?.lists[column.id]) current.lists[column.id] = [];
  });
}

/** Adds to a number or appends to a text, which a conditional statement may do. A null stays null. */
export function addToCell(column: Column, slot: number, check: Check | null): Operation {
  const argument = typedArgument(column.type);
  const add = resolveOperator('+', argument, argument, column.type);
  return operation(
    column,
    ({ mutation, operands, current }) => {
      const addend = operands[slot];
      const stored = current?.values[column.id];
      if (!current || !stored || !addend) return;
      const sum = add.call([stored, addend]);
      if (sum !== null && sum.length > LIMITS.valueBytes) {
        throw invalid(
          `${column.name} would grow past ${LIMITS.valueBytes / 2 ** 20} MiB. Spread it over several rows.`,
        );
      }
      check?.(sum);
      current.values[column.id] = sum;
      mutation.cell(column.id, sum);
    },
    'value',
  );
}
