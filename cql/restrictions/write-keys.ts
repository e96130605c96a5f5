import { invalid } from '../errors.ts';
import { clusteringCodecFor } from '../rows/row-window.ts';
import type { PartitionKey, Slice } from '../rows/source.ts';
import { type Column, clusteringOf, partitionKeyOf, type Table } from '../schema/model.ts';
import type { Relation } from '../syntax/ast.ts';
import type { Bindings } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import { compileCombinations } from './combinations.ts';
import { compilePartitionKeys, partitionKeyVariablesOf } from './partitions.ts';
import { namesOf, type Restriction } from './restriction.ts';
import { compileSlices } from './slices.ts';
import { analyzeWhere, explainUnsliced, hasIn, refuseNotNull, type Where } from './where.ts';

export interface WriteShape {
  readonly statement: 'UPDATE' | 'DELETE';
  readonly onlyStaticColumns: boolean;
}

export interface RowKey {
  readonly key: Uint8Array;
  readonly note: Uint8Array | null;
}

/** The partitions and rows that an UPDATE or DELETE names. */
export interface WriteKeys {
  /** In the order of their values, without repeats. */
  partitionKeys(bindings: Bindings): PartitionKey[];
  readonly partitionKeyVariables: readonly number[];
  readonly partitionKeyHasIn: boolean;
  readonly clusteringHasIn: boolean;
  readonly restrictsClustering: boolean;
  /** Every clustering column has = or IN. True if the table has none. */
  readonly namesRows: boolean;
  /** Only if `namesRows`. In the table's order, without repeats. */
  clusterings(bindings: Bindings): RowKey[];
  slices(bindings: Bindings): readonly Slice[];
}

export function planWriteKeys(
  table: Table,
  relations: readonly Relation[],
  shape: WriteShape,
  variables: Variables,
): WriteKeys {
  const where = analyzeWhere(table, relations, variables);
  const { statement } = shape;
  refuseNotNull(where);
  if (where.token !== null) throw invalid(`${statement} cannot use token(). Name the partitions with = or IN.`);
  if (where.cells.length > 0) {
    const names = namesOf(where.cells.flatMap(({ columns }) => columns));
    throw invalid(`${statement} can restrict only the primary key, not ${names}. To test a value, use IF.`);
  }
  if (where.partitionKeys === null) {
    const missing = unnamed(partitionKeyOf(table), where.partition);
    throw invalid(`${statement} must restrict the whole partition key with = or IN. Do so for ${missing}.`);
  }
  checkClustering(table, where, shape);

  const codec = clusteringCodecFor(table);
  const rows = compileCombinations(where.slicing.prefix);
  return {
    partitionKeys: compilePartitionKeys(where.partitionKeys),
    partitionKeyVariables: partitionKeyVariablesOf(where),
    partitionKeyHasIn: hasIn(where.partition),
    clusteringHasIn: hasIn(where.clustering),
    restrictsClustering: where.clustering.length > 0,
    namesRows: where.slicing.namesRows,
    clusterings: (bindings) => rows(bindings).map((values) => ({ key: codec.key(values), note: codec.note(values) })),
    slices: compileSlices(where.slicing, codec),
  };
}

function checkClustering(table: Table, where: Where, { statement, onlyStaticColumns }: WriteShape): void {
  if (onlyStaticColumns) {
    if (where.clustering.length === 0) return;
    throw invalid(`This ${statement} changes only static columns, so it cannot restrict clustering columns.`);
  }
  if (statement === 'UPDATE' && !where.slicing.namesRows) {
    const missing = unnamed(clusteringOf(table), where.clustering);
    throw invalid(`UPDATE must restrict every clustering column with = or IN. Do so for ${missing}.`);
  }
  if (where.unsliced.length > 0) throw invalid(`${explainUnsliced(table, where)}.`);
}

function unnamed(key: readonly Column[], restrictions: readonly Restriction[]): string {
  const named = restrictions.flatMap(({ kind, columns }) => (kind === 'equal' || kind === 'in' ? columns : []));
  return namesOf(key.filter((column) => !named.includes(column)));
}
