import { ByteWriter } from '../bytes/byte-writer.ts';
import { invalid } from '../errors.ts';
import { SIMILARITIES } from '../functions/similarity.ts';
import { keyCodecOf } from '../keys/codec.ts';
import { required } from '../restrictions/relations.ts';
import { checkIndexable, similarityOf } from '../restrictions/vectors.ts';
import type { Where } from '../restrictions/where.ts';
import { fieldOf } from '../rows/row-window.ts';
import { findColumn } from '../schema/lookup.ts';
import type { Column, Index, Table } from '../schema/model.ts';
import type { Ordering } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import { encodeFloat } from '../types/scalars.ts';
import { NATIVE } from '../types/type.ts';
import type { Ranking } from './ordering.ts';

/** ORDER BY ... ANN OF. The index proposes rows, and their exact similarity orders them. */
export interface Nearest extends Ranking {
  readonly index: Index;
  vector(bindings: Bindings): Uint8Array;
  /** The rank of a row that holds `stored`. */
  rank(stored: Uint8Array, wanted: Uint8Array): Uint8Array;
}

/** The greatest LIMIT of a vector search, as in Cassandra. */
export const MAX_NEAREST_ROWS = 1000;

const scratch = new ByteWriter();

export function planNearest(
  table: Table,
  orderings: readonly Ordering[],
  where: Where,
  variables: Variables,
): Nearest | null {
  const ordering = orderings.find(({ annOf }) => annOf !== null);
  if (!ordering?.annOf) return null;
  const column = findColumn(table, ordering.column);
  const { name, type } = column;
  const term = compileTerm(ordering.annOf, column, variables);
  if (orderings.length > 1) throw invalid('ANN OF must be the only item of ORDER BY.');
  if (ordering.descending) throw invalid('ANN OF gives the nearest rows first, and cannot be DESC.');
  if (type.kind !== 'vector' || type.element.kind !== 'float') {
    throw invalid(`ANN OF needs a vector of floats, and ${name} is not one.`);
  }
  const index = table.indexes.find(({ columnId, kind }) => columnId === column.id && kind === 'storage_attached');
  if (index === undefined)
    throw invalid(`ANN OF needs an index on ${name}. Create one with CREATE INDEX ... USING 'sai'.`);
  refuseUnindexed(table, where);

  const similarity = SIMILARITIES[similarityOf(index) as keyof typeof SIMILARITIES];
  const field = fieldOf(table, column);
  const scores = keyCodecOf(NATIVE.float);
  const rank = (stored: Uint8Array, wanted: Uint8Array): Uint8Array => {
    scratch.length = 0;
    scores.encode(encodeFloat(similarity(stored, wanted)), scratch);
    return scratch.copy();
  };
  return {
    index,
    rank,
    descending: true,
    vector: (bindings) => {
      const vector = required(term.evaluate(bindings), name);
      if (vector.length === 0) throw invalid(`ANN OF needs a vector of ${type.dimensions} floats, not an empty value.`);
      checkIndexable(vector, index);
      return vector;
    },
    rankOf: (evaluation) => {
      if (!evaluation.locate(field) || evaluation.start === evaluation.end) return null;
      const stored = evaluation.bytes.subarray(evaluation.start, evaluation.end);
      return rank(stored, term.evaluate(evaluation.bindings) as Uint8Array);
    },
  };
}

/** ALLOW FILTERING does not lift this rule of Cassandra's. */
function refuseUnindexed(table: Table, where: Where): void {
  if (where.partitionKeys === null && where.partition.length > 0) {
    throw invalid('With ANN OF, restrict all of the partition key with =, or none of it.');
  }
  const isSliced = (where.partitionKeys !== null || where.token !== null) && where.unsliced.length === 0;
  const hasNoIndex = (column: Column): boolean => !table.indexes.some(({ columnId }) => columnId === column.id);
  const unindexed = [...where.cells, ...(isSliced ? [] : where.clustering)]
    .flatMap(({ columns }) => columns)
    .find(hasNoIndex);
  if (unindexed !== undefined) {
    throw invalid(`With ANN OF, every restricted column needs an index. Create one on ${unindexed.name}.`);
  }
}
