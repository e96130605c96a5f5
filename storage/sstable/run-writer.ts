import type { Deletion } from '../rows/deletion.ts';
import { EVERY_ROW, type KeyWindow, type Slice } from '../rows/keys.ts';
import { Output } from '../rows/output.ts';
import { RowReader } from '../rows/row-reader.ts';
import { writeBoundary } from '../rows/row-writer.ts';
import { CONTINUE, type MergedPartition, type Rewriter, type Step } from '../scan/merger.ts';
import { CONTINUES, HAS_BOUNDARIES } from './block.ts';
import { BlockBuilder } from './block-builder.ts';
import { type AttachmentBuilder, SSTableBuilder } from './sstable-builder.ts';
import type { Uploader } from './uploader.ts';

export interface SSTableSizes {
  readonly blockBytes: number;
  /** An SSTable ends with the block that takes it past either of these, even within a partition. */
  readonly storedBytes: number;
  readonly plainBytes: number;
}

const ROOM_FOR_INDEX = 1.125;

/** Cuts the merged rows of one table into blocks and SSTables. */
export class RunWriter implements Rewriter {
  private readonly block = new BlockBuilder();
  private readonly encoded = new Output();
  private readonly entry = new RowReader();
  private sstable: SSTableBuilder | null = null;
  private partition: MergedPartition | null = null;
  /** A partition is opened by its first content, as a compaction may leave it none. */
  private isOpen = false;
  private hasEntry = false;
  private covering: Deletion | null = null;

  constructor(
    private readonly tableId: number,
    private readonly sizes: SSTableSizes,
    private readonly attachments: () => Record<string, AttachmentBuilder>,
    private readonly uploader: Uploader,
  ) {}

  beginPartition(partition: MergedPartition): readonly Slice[] {
    this.partition = partition;
    this.isOpen = false;
    this.covering = null;
    this.hasEntry = false;
    if (partition.head !== null) this.open(partition, null).add(partition, partition.head, true);
    return EVERY_ROW;
  }

  row(row: RowReader): Step {
    const sstable = this.makeRoom(row);
    sstable.add(this.partition as MergedPartition, row, false);
    if (row.isBoundary) this.block.flag(HAS_BOUNDARIES);
    this.block.item().range(row, row.start, row.end);
    return CONTINUE;
  }

  boundary(key: KeyWindow, above: Deletion | null): void {
    const { encoded, entry } = this;
    encoded.clear();
    writeBoundary(encoded, key, this.covering, above);
    entry.open(encoded, 0, encoded.length);
    this.row(entry);
    this.covering = above;
  }

  endPartition(): Step {
    return CONTINUE;
  }

  backlog(): Promise<void> | null {
    return this.uploader.backlog();
  }

  finish(): void {
    if (this.block.sizeBytes > 0) this.endBlock(true);
  }

  /** Every block has at least one entry of each partition that goes on after it. */
  private makeRoom(entry: KeyWindow): SSTableBuilder {
    const partition = this.partition as MergedPartition;
    if (!this.isOpen) this.open(partition, null);
    else if (this.hasEntry && this.block.sizeBytes >= this.sizes.blockBytes) this.open(partition, entry);
    this.hasEntry = true;
    return this.sstable as SSTableBuilder;
  }

  /** Writes the partition's opening: its first, or the one that continues it at `entry` in a new block. */
  private open(partition: MergedPartition, entry: KeyWindow | null): SSTableBuilder {
    const { block } = this;
    if (entry !== null) block.flag(CONTINUES);
    if (block.sizeBytes >= this.sizes.blockBytes) this.endBlock(false);
    if (entry === null || this.sstable === null) {
      this.sstable ??= new SSTableBuilder(
        this.attachments(),
        this.uploader.buffer(this.sizes.storedBytes * ROOM_FOR_INDEX),
      );
      this.sstable.addPartition(partition);
    }
    if (block.sizeBytes === 0) this.sstable.beginBlock(partition, entry);
    this.sstable.summary.bounds.addDeletion(this.covering);
    block.open(partition, entry !== null, this.covering, entry === null ? partition.head : null);
    this.isOpen = true;
    return this.sstable;
  }

  private endBlock(isLast: boolean): void {
    const sstable = this.sstable as SSTableBuilder;
    sstable.endBlock(this.block.finish());
    if (!isLast && sstable.storedBytes < this.sizes.storedBytes && sstable.summary.plainBytes < this.sizes.plainBytes)
      return;
    this.sstable = null;
    this.uploader.add(this.tableId, sstable);
  }
}
