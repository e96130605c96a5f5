import { int64FromNumber, readInt32 } from '../../bytes/int64.ts';
import { invalid } from '../../errors.ts';
import type { Column } from '../../schema/model.ts';
import { splitElements } from '../../types/composite.ts';
import { hexOf } from '../../types/scalars.ts';
import type { ListCell } from '../current.ts';
import { type Edit, type Operation, operation } from './operation.ts';

// The path of an element is 12 bytes: the shard's clock when it was added, negated if it was put in front, with the
// sign bit flipped so that bytes sort as numbers do; then its place among the elements added with it.

const PATH_BYTES = 12;

export function appendToList(edit: Edit, columnId: number, list: Uint8Array): void {
  const cells = writeElements(edit, columnId, list, edit.clock.nextTimestamp());
  const stored = edit.current?.lists[columnId];
  if (stored) for (const cell of cells) stored.push(cell);
}

export function prependToList(column: Column, slot: number): Operation {
  return operation(column, (edit) => {
    const list = edit.operands[slot];
    if (!list?.length) return;
    const cells = writeElements(edit, column.id, list, -edit.clock.nextTimestamp());
    const stored = edit.current?.lists[column.id];
    if (edit.current && stored) edit.current.lists[column.id] = cells.concat(stored);
  });
}

/** Deletes every element that equals one of those given. */
export function removeFromList(column: Column, slot: number): Operation {
  const write = ({ mutation, operands, current }: Edit): void => {
    const list = operands[slot];
    if (!current || !list?.length) return;
    const unwanted = new Set(splitElements(list).map((value) => hexOf(value)));
    const kept: ListCell[] = [];
    for (const cell of current.lists[column.id] ?? []) {
      if (unwanted.has(hexOf(cell.value))) mutation.element(column.id, cell.path, null, null);
      else kept.push(cell);
    }
    current.lists[column.id] = kept;
  };
  return operation(column, write, 'list');
}

/** With no `valueSlot` it deletes the element. */
export function setByIndex(column: Column, indexSlot: number, valueSlot: number | null): Operation {
  const write = ({ mutation, operands, current }: Edit): void => {
    const operand = operands[indexSlot];
    if (!operand) return;
    const cells = current?.lists[column.id] ?? [];
    const index = listIndex(column, operand);
    if (index >= cells.length) {
      throw invalid(`List ${column.name} has ${cells.length} elements, so there is none at index ${index}.`);
    }
    const value = valueSlot === null ? null : operands[valueSlot];
    if (value === undefined) return;
    const { path } = cells[index];
    mutation.element(column.id, path, null, value);
    if (value === null) cells.splice(index, 1);
    else cells[index] = { path, value };
  };
  return operation(column, write, 'list');
}

export function listIndex(column: Column, operand: Uint8Array): number {
  const index = operand.length === 0 ? -1 : readInt32(operand, 0);
  if (index < 0) throw invalid(`An index into list ${column.name} must be 0 or greater.`);
  return index;
}

function writeElements({ mutation, clock }: Edit, columnId: number, list: Uint8Array, order: number): ListCell[] {
  const { high, low } = int64FromNumber(order);
  return splitElements(list).map((value, index) => {
    const path = new Uint8Array(PATH_BYTES);
    putInt32(path, 0, high ^ 0x8000_0000);
    putInt32(path, 4, low);
    putInt32(path, 8, (clock.firstPlace ?? 0) + index);
    mutation.element(columnId, path, null, value);
    return { path, value };
  });
}

function putInt32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value >> 24;
  bytes[at + 1] = value >> 16;
  bytes[at + 2] = value >> 8;
  bytes[at + 3] = value;
}
