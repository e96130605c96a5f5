import type { Block } from './block.ts';
import type { SSTable, SSTableIndex } from './sstable.ts';

const MOST_BLOCKS_AHEAD = 64;

interface Window {
  readonly sstable: SSTable;
  readonly first: number;
  readonly blocks: readonly Block[];
}

/** Gets one cursor its blocks. Each method gives the thing, or starts to load it and gives undefined. */
export class BlockFetcher {
  loading: Promise<void> | null = null;
  /** The last two loads. A move needs at most two blocks, so it gets through whatever the cache evicts. */
  private latest: Window | null = null;
  private earlier: Window | null = null;
  private ahead = 1;

  constructor(private readonly fillsCache: boolean) {}

  index(sstable: SSTable): SSTableIndex | undefined {
    if (sstable.index === undefined) this.loading = sstable.loadIndex();
    return sstable.index;
  }

  /** `direction` is 1 or -1 when a scan steps into the block, so that more are fetched with it; 0 for a jump. */
  block(sstable: SSTable, number: number, direction: number): Block | undefined {
    const block = sstable.blocks[number] ?? held(this.latest, sstable, number) ?? held(this.earlier, sstable, number);
    if (block === undefined) this.loading = this.load(sstable, number, direction);
    else block.used = true;
    return block;
  }

  private async load(sstable: SSTable, number: number, direction: number): Promise<void> {
    this.ahead = direction === 0 ? 1 : Math.min(this.ahead * 4, MOST_BLOCKS_AHEAD);
    const [first, end] = sstable.missingStretch(number, direction, this.ahead);
    const blocks = await sstable.loadBlocks(first, end, this.fillsCache);
    this.earlier = this.latest;
    this.latest = { sstable, first, blocks };
  }
}

function held(window: Window | null, sstable: SSTable, number: number): Block | undefined {
  return window?.sstable === sstable ? window.blocks[number - window.first] : undefined;
}
