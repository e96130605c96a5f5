import { invalid } from '../../errors.ts';
import { findColumn } from '../../schema/lookup.ts';
import type { Column } from '../../schema/model.ts';
import type { ColumnTarget, Condition } from '../../syntax/ast.ts';
import type { Receiver } from '../../terms/term.ts';
import { valueComparatorOf } from '../../types/compare.ts';
import { splitElements, splitEntries, splitFields } from '../../types/composite.ts';
import { typeName } from '../../types/name.ts';
import type { Value } from '../../types/type.ts';
import { fieldReceiver, keyReceiver, valueReceiver } from '../column-parts.ts';
import type { Current } from '../current.ts';
import { type Operands, required } from '../operands.ts';
import { listIndex } from '../operations/lists.ts';
import type { StatementScope } from '../operations/operation.ts';
import { planTest } from './tests.ts';

/** The IF of one statement. */
export interface Conditions {
  readonly kind: 'exists' | 'not_exists' | 'columns';
  /** The column of each test, in the order that a refusal shows them: regular ones first. */
  readonly columns: readonly Column[];
  hold(current: Current): boolean;
}

function targetExists(current: Current): boolean {
  return current.write.clustering === null ? current.staticRowExists : current.rowExists;
}

export const IF_EXISTS: Conditions = { kind: 'exists', columns: [], hold: targetExists };
export const IF_NOT_EXISTS: Conditions = { kind: 'not_exists', columns: [], hold: (current) => !targetExists(current) };

export function planColumnConditions(asts: readonly Condition[], scope: StatementScope): Conditions | null {
  if (asts.length === 0) return null;
  const conditions = asts.map((ast) => {
    const column = findColumn(scope.table, ast.target.name);
    if (column.position >= 0) throw invalid(`${column.name} is part of the primary key. Test it in WHERE, not in IF.`);
    const subject = planSubject(column, ast.target, scope);
    return { column, pick: subject.pick, test: planTest(ast, subject.receiver, scope.slots) };
  });
  const columns = conditions.map(({ column }) => column);
  return {
    kind: 'columns',
    columns: [...columns.filter(({ kind }) => kind === 'regular'), ...columns.filter(({ kind }) => kind === 'static')],
    hold: ({ values, write: { operands } }) =>
      conditions.every(({ column, pick, test }) => {
        const whole = values[column.id];
        return test(whole && pick(whole, operands), operands);
      }),
  };
}

/** What a condition tests: a column, or the part that `pick` takes from it. */
interface Subject {
  readonly receiver: Receiver;
  pick(whole: Uint8Array, operands: Operands): Value;
}

function planSubject(column: Column, target: ColumnTarget, { slots }: StatementScope): Subject {
  const { name, type } = column;
  if (target.kind === 'column') return { receiver: column, pick: (whole) => whole };
  if (target.kind === 'field') {
    const receiver = fieldReceiver(column, target.field);
    return { receiver, pick: (whole) => splitFields(whole)[receiver.index] ?? null };
  }
  if (type.kind === 'list') {
    const check = required(`The index in ${name}[...]`, (index) => index && listIndex(column, index));
    const slot = slots.compile(target.key, keyReceiver(name, type), check);
    return {
      receiver: valueReceiver(name, type),
      pick: (list, operands) => splitElements(list)[listIndex(column, operands[slot] as Uint8Array)] ?? null,
    };
  }
  if (type.kind !== 'map') {
    throw invalid(`${name} is of type ${typeName(type)}. Only a list or a map can be tested with ${name}[...].`);
  }
  const slot = slots.compile(target.key, keyReceiver(name, type), required(`The key in ${name}[...]`));
  const compare = valueComparatorOf(type.key);
  return {
    receiver: valueReceiver(name, type),
    pick: (map, operands) =>
      splitEntries(map).find(([key]) => compare(key, operands[slot] as Uint8Array) === 0)?.[1] ?? null,
  };
}
