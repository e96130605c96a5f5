import { invalid } from '../errors.ts';
import type { Slice, TermLookup } from '../rows/source.ts';
import type { Table } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';
import { areAnsweredByIndexes, compileLookup, isIndexed } from './indexes.ts';
import { compilePartitions, type Partitions } from './partitions.ts';
import type { Restriction } from './restriction.ts';
import { RowFilter } from './row-filter.ts';
import { compileSlices, searchEncoderFor } from './slices.ts';
import { explainUnsliced, hasIn, refuseNotNull, type Where } from './where.ts';

/** How a SELECT reaches its rows. */
export interface ReadAccess {
  partitions(bindings: Bindings): Partitions;
  slices(bindings: Bindings): readonly Slice[];
  readonly lookup: ((bindings: Bindings) => TermLookup) | null;
  /** On the partition key and static columns. */
  readonly partitionFilter: RowFilter;
  readonly rowFilter: RowFilter;
  /** Whether a partition that has only static values gives a row. */
  readonly keepsStaticOnly: boolean;
  /** Whether the statement counts as a query on an index, which rules out IN on the partition key and ORDER BY. */
  readonly usesIndex: boolean;
}

export interface ReadShape {
  readonly allowFiltering: boolean;
  /** ORDER BY ... ANN OF, which always uses an index. */
  readonly isNearest: boolean;
}

const OR_FILTER = 'or add ALLOW FILTERING to accept a read that may examine many more rows than it returns.';

export function planReadAccess(table: Table, where: Where, shape: ReadShape): ReadAccess {
  refuseNotNull(where);
  refuseVectorSearch(table, where);
  const { partition, partitionKeys, clustering, unsliced, cells, slicing } = where;
  const indexed = (restriction: Restriction): boolean => isIndexed(table.indexes, restriction);
  const hasIndex = shape.isNearest || [...partition, ...clustering, ...cells].some(indexed);
  const usesIndex = shape.isNearest || (hasIndex && (usesIndexForKey(table, where) || cells.length > 0));
  if (usesIndex && hasIn(partition) && (partitionKeys !== null || where.token === null)) {
    throw invalid('A query on an index cannot have IN on the partition key. Send one query for each key.');
  }
  if (!shape.allowFiltering) refuseFiltering(table, where, hasIndex);

  const partitionTests = partitionKeys === null ? partition : [];
  const staticTests = cells.filter(({ columns }) => columns[0].kind === 'static');
  const regularTests = cells.filter(({ columns }) => columns[0].kind === 'regular');
  // As in Cassandra, a search by index filters on the clustering from its first indexed column on.
  const firstIndexed = hasIndex && usesIndexForKey(table, where) ? clustering.findIndex(indexed) : -1;
  const isAmongSliced = firstIndexed >= 0 && firstIndexed < clustering.length - unsliced.length;
  const clusteringTests = isAmongSliced ? clustering.slice(firstIndexed) : unsliced;
  const namesRows = partitionKeys !== null && slicing.namesRows;
  const searchable = [...cells, ...partitionTests, ...(partitionKeys === null ? clustering : unsliced)];
  return {
    partitions: compilePartitions(where),
    slices: compileSlices(slicing, searchEncoderFor(table)),
    lookup: hasIndex && !namesRows ? compileLookup(table, searchable) : null,
    partitionFilter: new RowFilter(table, [...partitionTests, ...staticTests]),
    rowFilter: new RowFilter(table, [...clusteringTests, ...regularTests]),
    keepsStaticOnly: clustering.length === 0 && regularTests.length === 0,
    usesIndex,
  };
}

/** Given that some restriction has an index: whether the primary key is searched through it. */
function usesIndexForKey(table: Table, where: Where): boolean {
  if (where.unsliced.length > 0) return true;
  if (where.partitionKeys !== null) return false;
  const onlyToken = where.token !== null && where.partition.length === 0;
  return !onlyToken || where.clustering.some((restriction) => isIndexed(table.indexes, restriction));
}

/** Cassandra's rule: whatever the order of the keys cannot serve, one index or the storage-attached ones must. */
function refuseFiltering(table: Table, where: Where, hasIndex: boolean): void {
  const { partition, partitionKeys, clustering, unsliced, cells, slicing } = where;
  const afterRange = slicing.range === null ? [] : unsliced;
  if ((!hasIndex && unsliced.length > 0) || afterRange.some((each) => !isIndexed(table.indexes, each))) {
    throw invalid(`${explainUnsliced(table, where)}. Change the restrictions, ${OR_FILTER}`);
  }

  const searched = [
    ...(partitionKeys === null ? partition : []),
    ...(hasIndex && usesIndexForKey(table, where) ? clustering : []),
    ...cells,
  ];
  if (searched.length > 0 ? areAnsweredByIndexes(table, searched) : partitionKeys !== null || clustering.length === 0) {
    return;
  }
  const unindexed = [...cells, ...unsliced].find((each) => !isIndexed(table.indexes, each));
  if (unindexed !== undefined) {
    throw invalid(`No index serves the restriction on ${unindexed.columns[0].name}. Create one, ${OR_FILTER}`);
  }
  throw invalid(
    hasIndex
      ? `No single index serves all of these restrictions. Give each column a storage-attached index, ${OR_FILTER}`
      : `Restrict every partition key column with = or IN, ${OR_FILTER}`,
  );
}

function refuseVectorSearch(table: Table, { cells }: Where): void {
  for (const { columns } of cells) {
    const [{ id, name, type }] = columns;
    if (type.kind === 'vector' && table.indexes.some(({ columnId }) => columnId === id)) {
      throw invalid(`The index on ${name} finds nearest vectors only. Use ORDER BY ${name} ANN OF instead of WHERE.`);
    }
  }
}
