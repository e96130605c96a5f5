import { int64FromNumber } from '../../cql/bytes/int64.ts';
import { ALL_ROWS, CONTINUE, type PartitionKey, type Slice, STOP, type Step } from '../../cql/rows/source.ts';
import type { ShardEngine } from '../../storage/engine/shard-engine.ts';
import { compareKeyTo, copyKey, copyPartitionKey, EVERY_PARTITION } from '../../storage/rows/keys.ts';
import { RecordBuilder } from '../../storage/rows/record-builder.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import { pause } from '../../storage/runtime/runtime.ts';
import type { MergedPartition, Visitor } from '../../storage/scan/merger.ts';
import type { TableUpkeep } from '../shard/keyspace-rules.ts';
import type { Shard } from '../shard/shard.ts';
import { type RowAddress, rowSlice } from './candidates.ts';
import type { Derivation, Derive } from './derivation.ts';
import { EntrySet } from './entry-set.ts';

const PAGE_BYTES = 128 * 1024;

/**
 * Writes the entries of the rows that a table already holds, while writes go on. Each page is stamped before it is
 * read, so whatever a later write does to an entry wins over it.
 */
export async function backfill(
  shard: Shard,
  engine: ShardEngine,
  upkeep: TableUpkeep,
  derivation: Derivation,
  isWanted: () => boolean,
): Promise<void> {
  const record = new RecordBuilder();
  for (let from: RowAddress | null = { ...EVERY_PARTITION.from, row: null }; from !== null && isWanted(); ) {
    const timestamp = int64FromNumber(shard.nextTimestamp());
    const nowSeconds = Math.floor(shard.runtime.wallMs() / 1000);
    const page: Page = new Page(derivation, from);
    const request = { partitions: { from, through: EVERY_PARTITION.through }, reversed: false, nowSeconds };
    await engine.tree.read(upkeep.table.id, request, true, upkeep.hidden, page);
    record.clear();
    page.entries.writeChanges(new EntrySet(), record, timestamp, nowSeconds);
    while (engine.stalled() !== undefined) await engine.stalled();
    if (page.entries.sizeBytes > 0) engine.write(record.finish(), 0);
    from = page.next;
    await pause(shard.runtime);
  }
}

class Page implements Visitor {
  readonly entries = new EntrySet();
  /** Where the next page starts, if this one filled up. */
  next: RowAddress | null = null;
  private partition!: MergedPartition;
  private readonly derivers: readonly Derive[];

  constructor(
    derivation: Derivation,
    private readonly from: RowAddress,
  ) {
    this.derivers = [derivation.derive];
  }

  beginPartition(partition: MergedPartition): readonly Slice[] {
    const { from } = this;
    this.partition = partition;
    if (from.row !== null && compareKeyTo(partition, from.key) === 0)
      return [{ start: from.row, end: ALL_ROWS[0].end }];
    if (partition.staticRow !== null) this.entries.addRow(this.derivers, partition, null);
    return ALL_ROWS;
  }

  row(row: RowReader): Step {
    this.entries.addRow(this.derivers, this.partition, row);
    return this.entries.sizeBytes < PAGE_BYTES ? CONTINUE : this.stopAt(rowSlice(copyKey(row)).end);
  }

  endPartition(): Step {
    return this.entries.sizeBytes < PAGE_BYTES ? CONTINUE : this.stopAt(ALL_ROWS[0].end);
  }

  private stopAt(row: Uint8Array): Step {
    const partition: PartitionKey = copyPartitionKey(this.partition);
    this.next = { ...partition, row };
    return STOP;
  }
}
