import type { Block } from './block.ts';

/** What the objects around a block's bytes take. */
const BLOCK_OVERHEAD_BYTES = 400;

/** Where an SSTable keeps its cached blocks, by number. */
export type BlockSlots = (Block | undefined)[];

interface Cached {
  readonly slots: BlockSlots;
  readonly index: number;
  readonly block: Block;
}

/**
 * Bounds the decompressed blocks of a process. A hit must cost no more than an array lookup, so blocks lie in their
 * SSTable's own slots and eviction gives each used block a second chance, instead of keeping an LRU list.
 */
export class BlockCache {
  private sizeBytes = 0;
  /** A queue: new blocks go on `arriving`, and eviction pops `leaving`. */
  private arriving: Cached[] = [];
  private leaving: Cached[] = [];

  constructor(private readonly capacityBytes: number) {}

  add(slots: BlockSlots, index: number, block: Block): void {
    if (slots[index] !== undefined) return;
    slots[index] = block;
    this.arriving.push({ slots, index, block });
    this.sizeBytes += block.bytes.length + BLOCK_OVERHEAD_BYTES;
    while (this.sizeBytes > this.capacityBytes) {
      if (this.leaving.length === 0) [this.leaving, this.arriving] = [this.arriving.reverse(), []];
      const oldest = this.leaving.pop() as Cached;
      if (oldest.block.used) this.arriving.push(oldest);
      else this.evict(oldest);
      oldest.block.used = false;
    }
  }

  /** Evicts the blocks of SSTables that are no longer read. */
  forget(retired: ReadonlySet<BlockSlots>): void {
    if (retired.size === 0) return;
    const isKept = (cached: Cached): boolean => {
      if (retired.has(cached.slots)) this.evict(cached);
      return !retired.has(cached.slots);
    };
    this.arriving = this.arriving.filter(isKept);
    this.leaving = this.leaving.filter(isKept);
  }

  private evict({ slots, index, block }: Cached): void {
    slots[index] = undefined;
    this.sizeBytes -= block.bytes.length + BLOCK_OVERHEAD_BYTES;
  }
}
