import { type CqlError, invalid } from '../../errors.ts';
import { findColumn } from '../../schema/lookup.ts';
import type { Column } from '../../schema/model.ts';
import type { Assignment, ColumnTarget, Term as TermAst } from '../../syntax/ast.ts';
import { compileTerm } from '../../terms/compile.ts';
import type { Term } from '../../terms/term.ts';
import { typeName } from '../../types/name.ts';
import { isCollection, isNumeric, isText, setOf } from '../../types/traits.ts';
import { isMultiCell } from '../../types/type.ts';
import { type CollectionType, fieldReceiver, keyReceiver, valueReceiver } from '../column-parts.ts';
import { checkIndexed } from '../indexed-values.ts';
import { notNull, required } from '../operands.ts';
import { addToCell, deleteColumn, setCell } from './cells.ts';
import { changeCounter, checkCounterChange } from './counters.ts';
import { addParts, removeKeys, replaceParts, setByKey, setField } from './elements.ts';
import { prependToList, removeFromList, setByIndex } from './lists.ts';
import type { Operation, StatementScope } from './operation.ts';

export function planAssignment({ operation, target, value }: Assignment, scope: StatementScope): Operation {
  const column = changedColumn(target, scope);
  if (target.kind === 'element') return planElement(column, target.key, value, scope);
  if (target.kind === 'field') return planField(column, target.field, value, scope);
  if (column.type.kind === 'counter') return planCounter(column, operation, value, scope);
  if (operation === 'set') return planReplacement(column, compileTerm(value, column, scope.markers), scope);
  if (operation === 'add') return planAddition(column, value, scope);
  if (operation === 'subtract') return planSubtraction(column, value, scope);
  if (cellsOf(column, 'be prepended to').kind !== 'list') throw cannot(column, 'be prepended to', 'Use c = c + value.');
  return prependToList(column, scope.slots.compile(value, column, checkIndexed(column, 'whole', scope)));
}

export function planDeletion(target: ColumnTarget, scope: StatementScope): Operation {
  const column = changedColumn(target, scope);
  if (target.kind === 'element') return planElement(column, target.key, null, scope);
  return target.kind === 'field' ? planField(column, target.field, null, scope) : deleteColumn(column);
}

/** `column = value`, in an UPDATE or an INSERT. */
export function planReplacement(column: Column, term: Term, scope: StatementScope): Operation {
  const slot = scope.slots.add(term, column.type, checkIndexed(column, 'whole', scope));
  return isMultiCell(column.type) ? replaceParts(column, column.type, slot) : setCell(column, slot);
}

function changedColumn({ name }: ColumnTarget, { table }: StatementScope): Column {
  const column = findColumn(table, name);
  if (column.position < 0) return column;
  throw invalid(`${name} is part of the primary key, so it cannot be set or deleted by itself. Name it in WHERE.`);
}

function planCounter(column: Column, form: Assignment['operation'], value: TermAst, scope: StatementScope): Operation {
  if (form === 'set' || form === 'prepend') {
    throw invalid(`Counter ${column.name} cannot be set. Change it with ${column.name} = ${column.name} + 1.`);
  }
  const sign = form === 'add' ? 1 : -1;
  return changeCounter(column, scope.slots.compile(value, column, checkCounterChange(column, sign)), sign);
}

function planAddition(column: Column, value: TermAst, scope: StatementScope): Operation {
  const check = checkIndexed(column, 'whole', scope);
  if (isNumeric(column.type) || isText(column.type)) {
    if (!scope.conditional) throw cannot(column, 'be added to without an IF', 'Set it to a value, or use a counter.');
    return addToCell(column, scope.slots.compile(value, column, notNull(`What is added to ${column.name}`)), check);
  }
  return addParts(column, cellsOf(column, 'be added to'), scope.slots.compile(value, column, check));
}

function planSubtraction(column: Column, value: TermAst, { slots }: StatementScope): Operation {
  const type = cellsOf(column, 'be subtracted from');
  if (type.kind === 'list') return removeFromList(column, slots.compile(value, column));
  const keyType = type.kind === 'set' ? type.element : type.key;
  return removeKeys(column, keyType, slots.compile(value, { name: column.name, type: setOf(keyType, false) }));
}

/** With no `value` it is a deletion. */
function planElement(column: Column, key: TermAst, value: TermAst | null, scope: StatementScope): Operation {
  const { name } = column;
  const type = cellsOf(column, 'be changed one element at a time');
  if (type.kind === 'set' && value) throw cannot(column, 'be assigned to by element', 'Use s = s + {value}.');
  const receiver = keyReceiver(name, type);
  const subject = `The ${{ list: 'index', set: 'element', map: 'key' }[type.kind]} in ${name}[...]`;
  const keyCheck =
    type.kind === 'list' && !value ? notNull(subject) : required(subject, value && checkIndexed(column, 'key', scope));
  const keySlot = scope.slots.compile(key, receiver, keyCheck);
  const valueSlot =
    value && scope.slots.compile(value, valueReceiver(name, type), checkIndexed(column, 'value', scope));
  if (type.kind === 'list') return setByIndex(column, keySlot, valueSlot);
  return setByKey(column, receiver.type, keySlot, valueSlot);
}

/** With no `value` it is a deletion. */
function planField(column: Column, field: string, value: TermAst | null, { slots }: StatementScope): Operation {
  const receiver = fieldReceiver(column, field);
  if (!isMultiCell(column.type)) throw cannot(column, 'be changed one field at a time', 'Set it as a whole.');
  return setField(column, receiver.index, value && slots.compile(value, receiver));
}

/** The type of a column that has to be a collection that is not frozen. */
function cellsOf(column: Column, action: string): CollectionType {
  if (isCollection(column.type) && !column.type.frozen) return column.type;
  throw cannot(column, action, 'Set it as a whole.');
}

function cannot({ name, type }: Column, action: string, advice: string): CqlError {
  return invalid(`${name} is of type ${typeName(type)}, which cannot ${action}. ${advice}`);
}
