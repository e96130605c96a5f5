import { invalid } from '../../errors.ts';
import { fieldIndex } from '../../keys/path.ts';
import type { Field } from '../../rows/row-window.ts';
import type { StoredRow } from '../../rows/source.ts';
import type { CellMetadataSelector, Selector } from '../../syntax/ast.ts';
import { valueComparatorOf } from '../../types/compare.ts';
import { packElements } from '../../types/composite.ts';
import { encodeInt, encodeInt64 } from '../../types/scalars.ts';
import { listOf } from '../../types/traits.ts';
import { type CqlType, isMultiCell, NATIVE, type Value } from '../../types/type.ts';
import type { Evaluation, Expression } from './expression.ts';
import { compilePart, type Part } from './parts.ts';
import type { SelectorScope } from './scope.ts';

/** A column, and the parts that are selected from it in turn. */
interface Path {
  readonly name: string;
  readonly type: CqlType;
  readonly field: Field;
  readonly parts: readonly Part[];
}

type ReadStamp = (row: StoredRow, nowSeconds: number) => Value;

const readTimestamp: ReadStamp = (row) => encodeInt64(row.cellTimestamp());
const readTtl: ReadStamp = (row, nowSeconds) =>
  row.cellExpiresAt() === 0 ? null : encodeInt(row.cellExpiresAt() - nowSeconds);

/** `writetime`, `maxwritetime` and `ttl`. Of several cells, the first and the last give a list. */
export function compileCellMetadata({ kind, operand }: CellMetadataSelector, scope: SelectorScope): Expression {
  const path = compilePath(operand, scope);
  const { column } = path.field;
  if (column.position >= 0) throw invalid(`${kind}() does not apply to ${column.name}, which is in the primary key.`);
  const name = `${kind}(${path.name})`;
  const type = kind === 'ttl' ? NATIVE.int : NATIVE.bigint;
  const readStamp = kind === 'ttl' ? readTtl : readTimestamp;

  if (!isMultiCell(path.type) || !isMultiCell(column.type)) {
    return { name, type, evaluate: (evaluation) => stampsOf(path, readStamp, evaluation)[0] ?? null };
  }
  if (kind === 'maxwritetime') {
    const compare = valueComparatorOf(type);
    const later = (a: Value, b: Value): Value => (a === null || (b !== null && compare(b, a) > 0) ? b : a);
    return { name, type, evaluate: (evaluation) => stampsOf(path, readStamp, evaluation).reduce(later, null) };
  }
  return {
    name,
    type: listOf(type, false),
    evaluate: (evaluation) => {
      const stamps = stampsOf(path, readStamp, evaluation);
      return stamps.length === 0 ? null : packElements(stamps);
    },
  };
}

function compilePath(ast: Selector, scope: SelectorScope): Path {
  if (ast.kind === 'column') {
    const field = scope.field(ast.name);
    return { name: ast.name, type: field.column.type, field, parts: [] };
  }
  if (ast.kind !== 'field' && ast.kind !== 'element' && ast.kind !== 'slice') {
    throw invalid('writetime(), maxwritetime() and ttl() take a column, or a field, element or slice of one.');
  }
  const whole = compilePath(ast.operand, scope);
  const part = compilePart(ast, whole, scope);
  return { name: whole.name + part.suffix, type: part.type, field: whole.field, parts: [...whole.parts, part] };
}

/** One stamp for each cell that the path selects. */
function stampsOf({ field, parts }: Path, readStamp: ReadStamp, evaluation: Evaluation): Value[] {
  const row = evaluation.seek(field);
  if (row === null) return [];
  let { type } = field.column;
  let stamps: Value[] = type.kind === 'udt' && !type.frozen ? type.fields.map(() => null) : [];
  const isByField = stamps.length > 0;
  do {
    stamps[isByField ? fieldIndex(row.bytes, row.pathStart) : stamps.length] = readStamp(row, evaluation.nowSeconds);
  } while (row.nextCell());

  let value = parts.length === 0 ? null : evaluation.value(field);
  for (const part of parts) {
    const picked = value && part.pick(value, evaluation.bindings);
    if (picked === null || picked.from === picked.to) return [];
    if (isMultiCell(type)) stamps = stamps.slice(picked.from, picked.to);
    value = picked.value;
    type = part.type;
  }
  return stamps;
}
