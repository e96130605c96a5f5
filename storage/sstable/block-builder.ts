import { type Deletion, writeDeletion } from '../rows/deletion.ts';
import type { PartitionWindow } from '../rows/keys.ts';
import { Output } from '../rows/output.ts';
import type { RowReader } from '../rows/row-reader.ts';
import { CONTINUED, COVERED } from './block.ts';

export class BlockBuilder {
  private readonly items = new Output();
  private readonly offsets = new Output();
  private readonly directory = new Output();
  private partitionCount = 0;
  private flagsAt = 0;

  get sizeBytes(): number {
    return this.items.length + this.offsets.length + this.directory.length;
  }

  open(partition: PartitionWindow, continued: boolean, covering: Deletion | null, head: RowReader | null): void {
    this.directory.i64(partition.high, partition.low);
    this.directory.i32(this.offsets.length / 4);
    this.partitionCount++;
    const out = this.item();
    out.sizedRange(partition, partition.keyStart, partition.keyEnd);
    this.flagsAt = out.length;
    out.u8((continued ? CONTINUED : 0) | (covering === null ? 0 : COVERED));
    if (covering !== null) writeDeletion(out, covering);
    if (head !== null) out.range(head, head.start, head.end);
  }

  /** Adds a flag to the last opening. */
  flag(flag: number): void {
    this.items.bytes[this.flagsAt] |= flag;
  }

  /** Starts an item, which the caller writes. */
  item(): Output {
    this.offsets.i32(this.items.length);
    return this.items;
  }

  /** The block, valid until the next item. */
  finish(): Uint8Array {
    const { items, offsets, directory } = this;
    const itemCount = offsets.length / 4;
    offsets.i32(items.length);
    items.raw(offsets.peek());
    items.raw(directory.peek());
    items.i32(itemCount);
    items.i32(this.partitionCount);
    const block = items.peek();
    for (const part of [items, offsets, directory]) part.clear();
    this.partitionCount = 0;
    return block;
  }
}
