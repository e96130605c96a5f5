import { copyPartitionKey, type Int64, type KeyWindow, type PartitionWindow } from '../rows/keys.ts';
import { Output } from '../rows/output.ts';
import type { RowReader } from '../rows/row-reader.ts';
import { writeFrame } from './frame.ts';
import { type Extent, SSTABLE_VERSION, type SSTableReference } from './reference.ts';
import { writeSeparator } from './separators.ts';
import { SummaryBuilder } from './summary.ts';
import { writeFilter } from './token-filter.ts';

/** Makes something from an SSTable's rows to be stored beside them, such as a vector index. */
export interface AttachmentBuilder {
  /** Each row in order, dead ones too, with its cells judged as of the rewrite. Copy what must outlive the call. */
  add(partition: PartitionWindow, row: RowReader): void;
  finish(): Promise<Uint8Array>;
}

type Description = Omit<SSTableReference, 'key' | 'offset' | 'tableId' | 'run'>;

/** Collects the blocks of one SSTable, and ends it with its index and attachments. */
export class SSTableBuilder {
  readonly summary = new SummaryBuilder();

  private readonly offsets = new Output();
  private readonly separators = new Output();
  private readonly tokens: number[] = [];
  private first = '';
  private readonly attachmentBuilders: readonly AttachmentBuilder[];

  constructor(
    private readonly attachments: Readonly<Record<string, AttachmentBuilder>>,
    readonly out: Output,
  ) {
    this.attachmentBuilders = Object.values(attachments);
  }

  get storedBytes(): number {
    return this.out.length;
  }

  beginBlock(partition: PartitionWindow, entry: KeyWindow | null): void {
    this.offsets.i32(this.out.length);
    writeSeparator(this.separators, copyPartitionKey(partition), entry);
    this.first ||= Buffer.from(this.separators.peek()).toString('base64');
  }

  endBlock(plain: Uint8Array): void {
    this.summary.plainBytes += plain.length;
    writeFrame(this.out, plain, true);
  }

  addPartition({ high, low }: Int64): void {
    this.tokens.push(high, low);
    this.summary.partitions++;
  }

  /** A head, a row or a boundary. */
  add(partition: PartitionWindow, row: RowReader, isHead: boolean): void {
    this.summary.add(partition, row, isHead);
    for (let index = 0; index < this.attachmentBuilders.length && !row.isBoundary; index++) {
      this.attachmentBuilders[index].add(partition, row);
    }
  }

  async finish(nowSeconds: number): Promise<Description> {
    const { out, tokens } = this;
    const plainIndex = new Output();
    plainIndex.u8(SSTABLE_VERSION);
    plainIndex.i32(this.offsets.length / 4);
    plainIndex.raw(this.offsets.peek());
    plainIndex.i32(out.length);
    plainIndex.raw(this.separators.peek());
    writeFilter(plainIndex, tokens);
    const index = this.addFrame(plainIndex.peek(), true);
    const attachments: Record<string, Extent> = {};
    for (const [name, builder] of Object.entries(this.attachments)) {
      attachments[name] = this.addFrame(await builder.finish(), false);
    }
    return {
      version: SSTABLE_VERSION,
      storedBytes: out.length,
      index,
      attachments,
      first: this.first,
      lastToken: { high: tokens[tokens.length - 2], low: tokens[tokens.length - 1] },
      summary: this.summary.finish(nowSeconds),
    };
  }

  private addFrame(plain: Uint8Array, compress: boolean): Extent {
    const start = this.out.length;
    writeFrame(this.out, plain, compress);
    return [start, this.out.length];
  }
}
