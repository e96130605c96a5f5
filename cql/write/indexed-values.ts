import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { checkIndexable } from '../restrictions/vectors.ts';
import { viewsOf } from '../schema/lookup.ts';
import type { Column, Index } from '../schema/model.ts';
import { splitElements, splitEntries } from '../types/composite.ts';
import { isMultiCell, type VectorType } from '../types/type.ts';
import type { Check } from './operands.ts';
import type { StatementScope } from './operations/operation.ts';

/**
 * Refuses what an index or a view of the column could not hold. `part` says what is written: the whole value, or the
 * key or the value of one element.
 */
export function checkIndexed(column: Column, part: 'whole' | 'key' | 'value', scope: StatementScope): Check | null {
  const indexes = scope.table.indexes.filter(({ columnId }) => columnId === column.id);
  const { type } = column;
  const vectorCheck = type.kind === 'vector' && checkVector(type, indexes);
  if (vectorCheck) return vectorCheck;
  const keysView = viewsOf(scope.keyspace, scope.table).some(({ columns }) =>
    columns.some(({ id, position }) => id === column.id && position >= 0),
  );
  if (indexes.length === 0 && !keysView) return null;

  const checkSize: Check = (value) => {
    if (!value || value.length <= LIMITS.keyBytes) return;
    throw invalid(
      `${column.name} is the key of an index or a view, so its values may have ${LIMITS.keyBytes} bytes at most. ` +
        `This one has ${value.length}.`,
    );
  };
  if (!isMultiCell(type)) return checkSize;
  const checkKey = indexes.some(({ target }) => target !== 'values') ? checkSize : null;
  const checkValue = indexes.some(({ target }) => target !== 'keys') ? checkSize : null;
  if (part !== 'whole') return part === 'key' ? checkKey : checkValue;
  return (whole) => {
    if (!whole || whole.length <= LIMITS.keyBytes) return;
    if (type.kind !== 'map') for (const element of splitElements(whole)) checkSize(element);
    else {
      for (const [key, value] of splitEntries(whole)) {
        checkKey?.(key);
        checkValue?.(value);
      }
    }
  };
}

function checkVector(type: VectorType, indexes: readonly Index[]): Check | null {
  const index = indexes.find(({ kind }) => kind === 'storage_attached');
  if (!index || type.element.kind !== 'float') return null;
  return (vector) => {
    if (vector?.length) checkIndexable(vector, index);
  };
}
