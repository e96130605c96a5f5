import type { Eventually } from '../../cql/eventually.ts';
import { similarityOf } from '../../cql/restrictions/vectors.ts';
import type { Column, Index } from '../../cql/schema/model.ts';
import type { VectorType } from '../../cql/types/type.ts';
import type { ShardEngine } from '../../storage/engine/shard-engine.ts';
import type { PartitionWindow } from '../../storage/rows/keys.ts';
import { Output, type Page, pageOf, readSize, sizeWidth } from '../../storage/rows/output.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { Cached } from '../../storage/sstable/cache.ts';
import type { Run } from '../../storage/sstable/run.ts';
import type { SSTable } from '../../storage/sstable/sstable.ts';
import type { AttachmentBuilder } from '../../storage/sstable/sstable-builder.ts';
import { VectorIndexBuilder } from '../vectors/builder.ts';
import type { Similarity } from '../vectors/geometry.ts';
import { VectorIndex } from '../vectors/vector-index.ts';
import type { RowAddress } from './candidates.ts';

// An SSTable carries one attachment for each vector index, named by its id: the size of the approximate index, that
// index, where the address of each of its vectors starts and the last one ends, and the addresses.

/** Moves to the row's vector, if it has one. */
export function seekVector(row: RowReader, column: Column): boolean {
  return row.seekColumn(column.id) && row.valueEnd > row.valueStart;
}

export class VectorAttachmentBuilder implements AttachmentBuilder {
  private readonly vectors: VectorIndexBuilder;
  private readonly offsets = new Output();
  private readonly addresses = new Output();

  constructor(
    index: Index,
    private readonly column: Column,
    runtime: Runtime,
  ) {
    this.vectors = new VectorIndexBuilder(
      (column.type as VectorType).dimensions,
      similarityOf(index) as Similarity,
      runtime,
    );
  }

  add(partition: PartitionWindow, row: RowReader): void {
    if (!seekVector(row, this.column)) return;
    const { addresses } = this;
    this.vectors.add(row.view, row.valueStart);
    this.offsets.i32(addresses.length);
    addresses.i64(partition.high, partition.low);
    addresses.sizedRange(partition, partition.keyStart, partition.keyEnd);
    addresses.range(row, row.keyStart, row.keyEnd);
  }

  async finish(): Promise<Uint8Array> {
    const index = await this.vectors.finish();
    const out = new Output();
    out.i32(index.length);
    out.raw(index);
    out.raw(this.offsets.peek());
    out.i32(this.addresses.length);
    out.raw(this.addresses.peek());
    return out.peek();
  }
}

class VectorAttachment implements Cached {
  readonly sizeBytes: number;
  used = true;
  readonly index: VectorIndex;
  private readonly page: Page;
  private readonly offsetsAt: number;

  constructor(bytes: Uint8Array) {
    this.sizeBytes = bytes.length;
    this.page = pageOf(bytes);
    this.offsetsAt = 4 + this.page.view.getInt32(0, true);
    this.index = new VectorIndex(bytes.subarray(4, this.offsetsAt));
  }

  address(ordinal: number): RowAddress {
    const { bytes, view } = this.page;
    const base = this.offsetsAt + (this.index.size + 1) * 4;
    const at = base + view.getInt32(this.offsetsAt + ordinal * 4, true);
    const end = base + view.getInt32(this.offsetsAt + ordinal * 4 + 4, true);
    const keyBytes = readSize(view, at + 8);
    const keyAt = at + 8 + sizeWidth(keyBytes);
    const [low, high] = [view.getInt32(at, true), view.getInt32(at + 4, true)];
    return { high, low, key: bytes.slice(keyAt, keyAt + keyBytes), row: bytes.slice(keyAt + keyBytes, end) };
  }
}

export function vectorAttachment(sstable: SSTable, indexId: number): Eventually<VectorAttachment> {
  return sstable.attachment(String(indexId), (bytes) => new VectorAttachment(bytes));
}

export function hasVectors(run: Run, indexId: number): boolean {
  return run.sstables.every(({ reference }) => indexId in reference.attachments);
}

/** Rewrites the runs from before a vector index, so that they carry it. */
export async function attachVectors(engine: ShardEngine, tableId: number, indexId: number): Promise<void> {
  await engine.flush();
  await engine.maintenance.compact((id, runs) =>
    id === tableId ? runs.filter((run) => !hasVectors(run, indexId)) : [],
  );
}
