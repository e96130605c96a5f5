import { readInt32 } from '../../bytes/int64.ts';
import { invalid } from '../../errors.ts';
import type { Comparison, Condition, InValues, Term as TermAst } from '../../syntax/ast.ts';
import type { Receiver } from '../../terms/term.ts';
import { valueComparatorOf } from '../../types/compare.ts';
import { packElements, splitElements, splitEntries } from '../../types/composite.ts';
import { typeName } from '../../types/name.ts';
import { containsDuration, isCollection, listOf } from '../../types/traits.ts';
import type { CqlType, Value } from '../../types/type.ts';
import { type Validator, validatorOf } from '../../types/validate.ts';
import { keyReceiver, valueReceiver } from '../column-parts.ts';
import { type OperandSlots, type Operands, required } from '../operands.ts';

export type Test = (stored: Value, operands: Operands) => boolean;

const ACCEPTS: Record<Exclude<Comparison, '=' | '!='>, (order: number) => boolean> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** The operator and right-hand side of a condition on `subject`. */
export function planTest(ast: Condition, subject: Receiver, slots: OperandSlots): Test {
  switch (ast.operator) {
    case 'in':
      return planIn(ast.values, subject, slots);
    case 'contains':
    case 'contains_key':
      return planContains(ast.operator === 'contains_key', ast.value, subject, slots);
    case '=':
    case '!=':
      return planEquality(ast.operator === '=', ast.value, subject, slots);
    default:
      return planOrder(ast.operator, ast.value, subject, slots);
  }
}

function planEquality(wanted: boolean, value: TermAst, subject: Receiver, slots: OperandSlots): Test {
  const equal = equalityOf(subject.type);
  const slot = slots.compile(value, subject, (operand) => {
    if (operand === undefined) throw invalid(`The condition on ${subject.name} is unset. Give it a value, or null.`);
  });
  return (stored, operands) => equal(stored, operands[slot] ?? null) === wanted;
}

function planIn(values: InValues, subject: Receiver, slots: OperandSlots): Test {
  const equal = equalityOf(subject.type);
  if (values.kind === 'marker') {
    const receiver = {
      name: `in(${subject.name})`,
      type: listOf(subject.type),
      validate: inListValidator(subject.type),
    };
    const slot = slots.compile(values, receiver, required(`The IN list for ${subject.name}`));
    return (stored, operands) => splitElements(operands[slot] as Uint8Array).some((value) => equal(stored, value));
  }
  const candidates = values.terms.map((term) => slots.compile(term, subject));
  return (stored, operands) =>
    candidates.some((slot) => {
      const value = operands[slot];
      return value !== undefined && equal(stored, value);
    });
}

/** Unlike any other list, this one may hold null, which matches a missing value. */
function inListValidator(type: CqlType): Validator {
  const validate = validatorOf(type);
  return (list) => {
    let end = 4;
    let count = 0;
    for (; end + 4 <= list.length; count++) end += 4 + Math.max(0, readInt32(list, end));
    if (end !== list.length || count !== readInt32(list, 0)) throw invalid('The bytes of the IN list are not a list.');
    return packElements((splitElements(list) as Value[]).map((value) => value && validate(value)));
  };
}

function planOrder(operator: keyof typeof ACCEPTS, value: TermAst, subject: Receiver, slots: OperandSlots): Test {
  const { name, type } = subject;
  if (containsDuration(type)) throw invalid(`Durations have no order, so ${name} cannot be tested with ${operator}.`);
  const slot = slots.compile(value, subject, (operand) => {
    if (operand && !standsForNull(type, operand)) return;
    throw invalid(`${name} cannot be tested with ${operator} against no value. Give one, or use = or !=.`);
  });
  const compare = valueComparatorOf(type);
  const accepts = ACCEPTS[operator];
  return (stored, operands) => stored !== null && accepts(compare(stored, operands[slot] as Uint8Array));
}

function planContains(onKeys: boolean, value: TermAst, { name, type }: Receiver, slots: OperandSlots): Test {
  if (!isCollection(type) || (onKeys && type.kind !== 'map')) {
    const needs = onKeys ? 'CONTAINS KEY needs a map' : 'CONTAINS needs a collection';
    throw invalid(`${needs}, and ${name} is of type ${typeName(type)}.`);
  }
  const receiver = onKeys ? keyReceiver(name, type) : valueReceiver(name, type);
  const slot = slots.compile(value, receiver, required(`What ${name} is to contain`));
  const compare = valueComparatorOf(receiver.type);
  const partsOf = (whole: Uint8Array): Uint8Array[] =>
    type.kind === 'map' ? splitEntries(whole).map((entry) => entry[onKeys ? 0 : 1]) : splitElements(whole);
  return (stored, operands) =>
    stored !== null && partsOf(stored).some((part) => compare(part, operands[slot] as Uint8Array) === 0);
}

function equalityOf(type: CqlType): (stored: Value, given: Value) => boolean {
  const compare = valueComparatorOf(type);
  return (stored, given) => {
    if (given === null || standsForNull(type, given)) return stored === null;
    return stored !== null && compare(stored, given) === 0;
  };
}

/** An empty collection that is not frozen has no cells, just as a null one. */
function standsForNull(type: CqlType, value: Uint8Array): boolean {
  return isCollection(type) && !type.frozen && (value.length === 0 || readInt32(value, 0) === 0);
}
