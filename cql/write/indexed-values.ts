import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { viewsOf } from '../schema/lookup.ts';
import type { Column, Index } from '../schema/model.ts';
import { splitElements, splitEntries } from '../types/composite.ts';
import { decodeFloat } from '../types/scalars.ts';
import { isMultiCell } from '../types/type.ts';
import type { Check } from './operands.ts';
import type { StatementScope } from './operations/operation.ts';

/**
 * Refuses what an index or a view of the column could not hold. `part` says what is written: the whole value, or the
 * key or the value of one element.
 */
export function checkIndexed(column: Column, part: 'whole' | 'key' | 'value', scope: StatementScope): Check | null {
  const indexes = scope.table.indexes.filter(({ columnId }) => columnId === column.id);
  const { type } = column;
  if (type.kind === 'vector' && indexes.length > 0) return checkVector(column, indexes);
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

const FLOAT_BYTES = 4;
/** Beyond this the squares that a similarity sums may overflow. */
const MAX_COMPONENT = 1e17;

function checkVector({ name, type }: Column, indexes: readonly Index[]): Check | null {
  const index = indexes.find(({ kind }) => kind === 'storage_attached');
  if (!index || type.kind !== 'vector' || type.element.kind !== 'float') return null;
  const cosine = (index.options.similarity_function ?? 'cosine').toLowerCase() === 'cosine';
  return (vector) => {
    if (!vector?.length) return;
    let zero = true;
    for (let at = 0; at < vector.length; at += FLOAT_BYTES) {
      const component = decodeFloat(vector, at);
      if (!(Math.abs(component) <= MAX_COMPONENT)) {
        throw invalid(`${name} is indexed, so its components must be numbers of size 1e17 at most, not ${component}.`);
      }
      if (component !== 0) zero = false;
    }
    if (zero && cosine)
      throw invalid(`${name} is indexed by cosine, which a zero vector has none of. Write null instead.`);
  };
}
