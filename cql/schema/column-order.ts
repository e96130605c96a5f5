import { isMultiCell } from '../types/type.ts';
import type { Column } from './model.ts';

// Outside the key, columns go by name. Cassandra sorts those of one cell and those of many apart, and then merges them.
// Beyond ASCII the result is odd, and clients that read by position depend on it: the sort takes the first UTF-8 byte as
// signed, the merge takes all so, and a column of many cells whose name begins there counts among the others.

const SIGN = 0x80;

/** As `SELECT *` lists them. The key columns must already be in order. */
export function inSelectOrder(columns: readonly Column[]): Column[] {
  return arranged(columns, (single, multiple) => {
    const beyondAscii = multiple.filter(({ name }) => name.charCodeAt(0) >= SIGN);
    return merged([...single, ...beyondAscii], multiple.slice(beyondAscii.length));
  });
}

/** As DESCRIBE lists them. */
export function inDeclarationOrder(columns: readonly Column[]): Column[] {
  return arranged(columns, (single, multiple) => [...single, ...multiple]);
}

function arranged(columns: readonly Column[], join: (single: Column[], multiple: Column[]) => Column[]): Column[] {
  const others = (kind: Column['kind']): Column[] => {
    const ofKind = sorted(columns.filter((column) => column.kind === kind));
    return join(
      ofKind.filter((column) => !isMultiCell(column.type)),
      ofKind.filter((column) => isMultiCell(column.type)),
    );
  };
  return [...columns.filter((column) => column.position >= 0), ...others('static'), ...others('regular')];
}

function sorted(columns: readonly Column[]): Column[] {
  return columns
    .map((column) => ({ column, key: Buffer.from(column.name).map((byte, at) => (at === 0 ? byte ^ SIGN : byte)) }))
    .sort((a, b) => Buffer.compare(a.key, b.key))
    .map(({ column }) => column);
}

function merged(single: Column[], multiple: Column[]): Column[] {
  const signed = ({ name }: Column): Uint8Array => Buffer.from(name).map((byte) => byte ^ SIGN);
  const all: Column[] = [];
  let next = 0;
  for (const column of multiple) {
    const key = signed(column);
    while (next < single.length && Buffer.compare(signed(single[next]), key) < 0) all.push(single[next++]);
    all.push(column);
  }
  return all.concat(single.slice(next));
}
