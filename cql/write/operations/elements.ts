import { fieldPath, pathCodecOf } from '../../keys/path.ts';
import type { Column } from '../../schema/model.ts';
import { splitElements, splitEntries, splitFields } from '../../types/composite.ts';
import { EMPTY } from '../../types/scalars.ts';
import type { CqlType, ListType, MapType, SetType, UserType } from '../../types/type.ts';
import { appendToList } from './lists.ts';
import { type Edit, type Operation, operation } from './operation.ts';

// Columns of many cells. A set's element and a map's key are the path of their cell, and so is a field's index.

export type MultiCellType = ListType | SetType | MapType | UserType;

type PartsWriter = (edit: Edit, whole: Uint8Array) => void;

export function replaceParts(column: Column, type: MultiCellType, slot: number): Operation {
  const writeParts = partsWriter(column, type);
  return operation(column, (edit) => {
    const whole = edit.operands[slot];
    if (whole === undefined) return;
    edit.mutation.clearElements(column.id);
    if (whole?.length) writeParts(edit, whole);
  });
}

export function addParts(column: Column, type: MultiCellType, slot: number): Operation {
  const writeParts = partsWriter(column, type);
  return operation(column, (edit) => {
    const whole = edit.operands[slot];
    if (whole?.length) writeParts(edit, whole);
  });
}

/** Takes a set of elements from a set, or of keys from a map. */
export function removeKeys(column: Column, keyType: CqlType, slot: number): Operation {
  const codec = pathCodecOf(keyType);
  return operation(column, ({ mutation, operands }) => {
    const keys = operands[slot];
    if (!keys?.length) return;
    for (const key of splitElements(keys)) mutation.element(column.id, codec.path(key), null, null);
  });
}

/** Sets one entry of a map. With no `valueSlot` it deletes the entry, or an element of a set. */
export function setByKey(column: Column, keyType: CqlType, keySlot: number, valueSlot: number | null): Operation {
  const codec = pathCodecOf(keyType);
  return operation(column, ({ mutation, operands }) => {
    const key = operands[keySlot];
    const value = valueSlot === null ? null : operands[valueSlot];
    if (key && value !== undefined) mutation.element(column.id, codec.path(key), value && codec.note(key), value);
  });
}

/** With no `valueSlot` it deletes the field. */
export function setField(column: Column, index: number, valueSlot: number | null): Operation {
  const path = fieldPath(index);
  return operation(column, ({ mutation, operands }) => {
    const value = valueSlot === null ? null : operands[valueSlot];
    if (value !== undefined) mutation.element(column.id, path, null, value);
  });
}

function partsWriter({ id }: Column, type: MultiCellType): PartsWriter {
  switch (type.kind) {
    case 'list':
      return (edit, list) => appendToList(edit, id, list);
    case 'set': {
      const codec = pathCodecOf(type.element);
      return ({ mutation }, set) => {
        for (const element of splitElements(set)) mutation.element(id, codec.path(element), codec.note(element), EMPTY);
      };
    }
    case 'map': {
      const codec = pathCodecOf(type.key);
      return ({ mutation }, map) => {
        for (const [key, value] of splitEntries(map)) mutation.element(id, codec.path(key), codec.note(key), value);
      };
    }
    case 'udt': {
      const paths = type.fields.map((_, index) => fieldPath(index));
      return ({ mutation }, fields) => {
        splitFields(fields).forEach((value, index) => {
          if (value !== null) mutation.element(id, paths[index], null, value);
        });
      };
    }
  }
}
