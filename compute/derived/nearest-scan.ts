import { viewOf } from '../../cql/bytes/byte-writer.ts';
import { compareInt64 } from '../../cql/bytes/int64.ts';
import { similarityOf } from '../../cql/restrictions/vectors.ts';
import {
  ALL_ROWS,
  CONTINUE,
  type NearestLookup,
  type RowVisitor,
  type Scan,
  type Slice,
  type Step,
} from '../../cql/rows/source.ts';
import type { Column } from '../../cql/schema/model.ts';
import type { ShardTree } from '../../storage/engine/shard-tree.ts';
import { copyKey, copyPartitionKey } from '../../storage/rows/keys.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { type MergedPartition, Merger, type Visitor } from '../../storage/scan/merger.ts';
import { readAhead } from '../../storage/store/read-ahead.ts';
import { dot, readVector, type Similarity, squaredDistance } from '../vectors/geometry.ts';
import {
  compareAddresses,
  comparePartitionKeys,
  type ReadPartitions,
  type RowAddress,
  visitAddresses,
} from './candidates.ts';
import { hasVectors, seekVector, vectorAttachment } from './vector-attachment.ts';

/** Shows the rows that may be nearest: a shortlist from each SSTable's index, and the best of the rows that none holds. */
export async function scanNearest(
  tree: ShardTree,
  runtime: Runtime,
  { table, partitions, nowSeconds }: Scan,
  lookup: NearestLookup,
  readTable: ReadPartitions,
  visitor: RowVisitor,
): Promise<void> {
  lookup.exhausted = true;
  if (!('from' in partitions)) return readTable(partitions, visitor);
  const { index, vector, count } = lookup;
  const column = table.columns.find(({ id }) => id === index.columnId) as Column;
  const runs = tree.runs.of(table.id);
  const plainRuns = runs.filter((run) => !hasVectors(run, index.id));
  const sstables = runs.flatMap((run) => (plainRuns.includes(run) ? [] : run.sstables));

  const exact = new ExactSearch(column, similarityOf(index) as Similarity, vector, count);
  const merger = new Merger(tree.cursors(table.id, plainRuns), runtime);
  await merger.read({ partitions, reversed: false, nowSeconds }, false, null, exact);
  const addresses = exact.finish();
  if (exact.seen > count) lookup.exhausted = false;
  for await (const attachment of readAhead(0, sstables.length, async (at) =>
    vectorAttachment(sstables[at], index.id),
  )) {
    const ordinals = attachment.index.search(vector, count);
    if (ordinals.length < attachment.index.size) lookup.exhausted = false;
    for (const ordinal of ordinals) addresses.push(attachment.address(ordinal));
  }
  const within = addresses
    .filter((each) => comparePartitionKeys(each, partitions.from) >= 0 && compareInt64(each, partitions.through) <= 0)
    .map((each) => (column.kind === 'static' ? { ...each, row: null } : each));
  await visitAddresses(within.sort(compareAddresses), readTable, visitor);
}

class ExactSearch implements Visitor {
  seen = 0;
  private readonly best: { readonly score: number; readonly address: RowAddress }[] = [];
  private worstKept = -Infinity;
  private readonly query: Float32Array;
  private readonly candidate: Float32Array;
  private partition!: MergedPartition;

  constructor(
    private readonly column: Column,
    private readonly similarity: Similarity,
    vector: Uint8Array,
    private readonly count: number,
  ) {
    this.query = readVector(viewOf(vector), 0, similarity, new Float32Array(vector.length / 4));
    this.candidate = new Float32Array(this.query.length);
  }

  beginPartition(partition: MergedPartition): readonly Slice[] {
    this.partition = partition;
    if (partition.staticRow !== null) this.row(partition.staticRow);
    return ALL_ROWS;
  }

  row(row: RowReader): Step {
    if (!seekVector(row, this.column)) return CONTINUE;
    const { query, similarity } = this;
    const candidate = readVector(row.view, row.valueStart, similarity, this.candidate);
    const score = similarity === 'euclidean' ? -squaredDistance(query, candidate) : dot(query, candidate);
    this.seen++;
    if (score < this.worstKept) return CONTINUE;
    const address = { ...copyPartitionKey(this.partition), row: copyKey(row) };
    if (this.best.push({ score, address }) > this.count * 2) this.trim();
    return CONTINUE;
  }

  endPartition(): Step {
    return CONTINUE;
  }

  finish(): RowAddress[] {
    this.trim();
    return this.best.map(({ address }) => address);
  }

  private trim(): void {
    if (this.best.length <= this.count) return;
    this.best.sort((a, b) => b.score - a.score).length = this.count;
    this.worstKept = this.best[this.count - 1].score;
  }
}
