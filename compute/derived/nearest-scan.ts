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
import type { Similarity } from '../vectors/geometry.ts';
import {
  compareAddresses,
  comparePartitionKeys,
  type ReadPartitions,
  type RowAddress,
  visitAddresses,
} from './candidates.ts';
import { Horizons, type Score, scoreAgainst } from './horizons.ts';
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
  if (!('from' in partitions)) return readTable(partitions, visitor);
  const { index, vector, count } = lookup;
  const column = table.columns.find(({ id }) => id === index.columnId) as Column;
  const runs = tree.runs.of(table.id);
  const plainRuns = runs.filter((run) => !hasVectors(run, index.id));
  const sstables = runs.flatMap((run) => (plainRuns.includes(run) ? [] : run.sstables));

  const score = scoreAgainst(vector, similarityOf(index) as Similarity);
  const horizons = new Horizons(column, score);
  const exact = new ExactSearch(column, score, count);
  const merger = new Merger(tree.cursors(table.id, plainRuns), runtime);
  await merger.read({ partitions, reversed: false, nowSeconds }, false, null, exact);
  const addresses = exact.finish();
  if (exact.seen > count) horizons.add(addresses, Infinity);
  const open = async (at: number) => [sstables[at], await vectorAttachment(sstables[at], index.id)] as const;
  for await (const [sstable, attachment] of readAhead(0, sstables.length, open)) {
    const shortlist = Array.from(attachment.index.search(vector, count), (ordinal) => attachment.address(ordinal));
    if (shortlist.length < attachment.index.size) horizons.add(shortlist, sstable.reference.summary.newestTimestamp);
    for (const address of shortlist) addresses.push(address);
  }
  const within = addresses
    .filter((each) => comparePartitionKeys(each, partitions.from) >= 0 && compareInt64(each, partitions.through) <= 0)
    .map((each) => (column.kind === 'static' ? { ...each, row: null } : each));
  await visitAddresses(within.sort(compareAddresses), readTable, horizons.watch(visitor));
  lookup.horizons = horizons.vectors();
}

class ExactSearch implements Visitor {
  seen = 0;
  private readonly best: { readonly score: number; readonly address: RowAddress }[] = [];
  private worstKept = -Infinity;
  private partition!: MergedPartition;

  constructor(
    private readonly column: Column,
    private readonly score: Score,
    private readonly count: number,
  ) {}

  beginPartition(partition: MergedPartition): readonly Slice[] {
    this.partition = partition;
    if (partition.staticRow !== null) this.row(partition.staticRow);
    return ALL_ROWS;
  }

  row(row: RowReader): Step {
    if (!seekVector(row, this.column)) return CONTINUE;
    const score = this.score(row.view, row.valueStart);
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
