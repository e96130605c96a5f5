import { pageOf } from '../rows/output.ts';
import { corrupt, newerFormat } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { Block } from './block.ts';
import type { BlockCache, BlockSlots } from './block-cache.ts';
import { readFrame } from './frame.ts';
import { type Extent, SSTABLE_VERSION, type SSTableReference } from './reference.ts';
import { Separators } from './separators.ts';

const MOST_BYTES_AHEAD = 1024 * 1024;

export interface SSTableIndex {
  readonly separators: Separators;
  readonly filter: Uint8Array;
  /** Where each block's frame starts, and the last one ends. */
  readonly offsets: DataView;
}

/** An SSTable in the store, with whatever of it is in memory. */
export class SSTable {
  index: SSTableIndex | undefined = undefined;
  /** One slot a block, once the index is loaded. */
  blocks: BlockSlots = [];
  private loadingIndex: Promise<void> | undefined = undefined;
  private readonly loadingBlocks = new Map<string, Promise<Block[]>>();

  constructor(
    readonly reference: SSTableReference,
    private readonly objects: ObjectStore,
    private readonly cache: BlockCache,
  ) {
    if (reference.version > SSTABLE_VERSION) throw newerFormat(reference.key, reference.version, SSTABLE_VERSION);
  }

  loadIndex(): Promise<void> {
    this.loadingIndex ??= this.readIndex().finally(() => {
      this.loadingIndex = undefined;
    });
    return this.loadingIndex;
  }

  /** Up to `count` blocks from this one on, in the given direction, that are not cached. */
  missingStretch(number: number, direction: number, count: number): Extent {
    let last = number;
    for (let next = last + direction; Math.abs(next - number) < count && direction !== 0; next += direction) {
      if (next < 0 || next === this.blocks.length || this.blocks[next] !== undefined) break;
      if (Math.abs(this.offset(next + Math.max(direction, 0)) - this.offset(number)) > MOST_BYTES_AHEAD) break;
      last = next;
    }
    return [Math.min(number, last), Math.max(number, last) + 1];
  }

  /** Readers that miss the same blocks share one request. */
  loadBlocks(first: number, end: number, fillsCache: boolean): Promise<Block[]> {
    const name = `${first}-${end}`;
    let loading = this.loadingBlocks.get(name);
    if (loading === undefined) {
      loading = this.readBlocks(first, end, fillsCache).finally(() => this.loadingBlocks.delete(name));
      this.loadingBlocks.set(name, loading);
    }
    return loading;
  }

  async readAttachment(name: string): Promise<Uint8Array> {
    return this.unframe(await this.read(this.reference.attachments[name]), `its attachment ${name}`);
  }

  private async readIndex(): Promise<void> {
    const page = pageOf(this.unframe(await this.read(this.reference.index), 'its index'));
    if (page.bytes[0] !== this.reference.version) throw corrupt(this.reference.key, 'its version is not as listed');
    const count = page.view.getInt32(1, true);
    const offsets = pageOf(page.bytes.subarray(5, 5 + (count + 1) * 4)).view;
    const separators = new Separators(page, 5 + offsets.byteLength, count);
    this.blocks = Array.from({ length: count });
    this.index = { separators, offsets, filter: page.bytes.subarray(separators.end) };
  }

  private async readBlocks(first: number, end: number, fillsCache: boolean): Promise<Block[]> {
    const base = this.offset(first);
    const frames = await this.read([base, this.offset(end)]);
    const blocks: Block[] = [];
    for (let number = first; number < end; number++) {
      const frame = frames.subarray(this.offset(number) - base, this.offset(number + 1) - base);
      const block = new Block(this.unframe(frame, `block ${number}`));
      if (fillsCache) this.cache.add(this.blocks, number, block);
      blocks.push(block);
    }
    return blocks;
  }

  private offset(block: number): number {
    return (this.index as SSTableIndex).offsets.getUint32(block * 4, true);
  }

  private read([start, end]: Extent): Uint8Array | Promise<Uint8Array> {
    return this.objects.getRange(this.reference.key, this.reference.offset + start, end - start);
  }

  private unframe(frame: Uint8Array, part: string): Uint8Array {
    const payload = readFrame(frame);
    if (payload === null) throw corrupt(this.reference.key, `${part} fails its checksum`);
    return payload;
  }
}
