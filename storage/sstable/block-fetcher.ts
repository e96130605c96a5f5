import type { Block } from './block.ts';
import type { Segment } from './read-ahead.ts';
import { type Run, Streak } from './run.ts';
import type { SSTable } from './sstable.ts';
import type { SSTableIndex } from './sstable-index.ts';

/** After this many neighbouring blocks were missed, a read is taken for a scan. */
const SCAN_STREAK = 3;
/** A scan keeps one segment on its way for so many blocks that it has read, up to the most. */
const BLOCKS_PER_SEGMENT_AHEAD = 8;
const MOST_SEGMENTS_AHEAD = 24;
/** A move needs at most two indexes and two blocks. */
const HELD_LOADS = 4;
const INDEX = -1;

interface Held {
  readonly sstable: SSTable;
  readonly number: number;
  readonly part: Block | SSTableIndex;
}

/** Gets one cursor the indexes and blocks of its run. Each method gives the thing, or starts `loading` it. */
export class BlockFetcher {
  loading: Promise<void> | null = null;
  /** What it last waited for, so that a move gets through whatever the cache does with it. */
  private readonly held: Held[] = [];
  private readonly streak = new Streak();
  private segment: Segment | undefined = undefined;

  constructor(
    private readonly run: Run,
    private readonly fillsCache: boolean,
  ) {}

  index(sstable: SSTable): SSTableIndex | undefined {
    const index = sstable.index ?? this.recall(sstable, INDEX) ?? this.hold(sstable, INDEX, sstable.loadIndex());
    if (index !== undefined) index.used = true;
    return index as SSTableIndex | undefined;
  }

  /** `direction` is 1 or -1 when a scan steps into the block, and 0 for a jump. */
  block(sstableNumber: number, number: number, direction: number): Block | undefined {
    const sstable = this.run.sstables[sstableNumber];
    const cached = sstable.blocks[number];
    if (cached === undefined)
      return (this.recall(sstable, number) as Block | undefined) ?? this.miss(sstableNumber, number, direction);
    if (this.fillsCache) cached.used = true;
    return cached;
  }

  private miss(sstableNumber: number, number: number, direction: number): Block | undefined {
    const { readAhead, sstables } = this.run;
    const sstable = sstables[sstableNumber];
    const index = this.index(sstable);
    if (index === undefined) return undefined;
    let segment = this.segment?.holds(sstable, number) ? this.segment : readAhead.find(sstable, index, number);
    // A store that answers at once is local, and its system reads ahead by itself.
    const streak = segment === undefined && !this.run.isRemote ? 0 : this.noteMiss(sstableNumber, number, direction);
    const isScan = direction !== 0 && streak >= SCAN_STREAK;
    if (isScan) segment ??= readAhead.demand(sstable, index, number);
    if (segment === undefined) {
      const block = sstable.loadBlock(index, number, this.fillsCache);
      this.run.isRemote = block instanceof Promise;
      return this.hold(sstable, number, block);
    }
    if (isScan && segment !== this.segment) {
      if (this.segment !== undefined) readAhead.release(this.segment);
      this.segment = segment;
      this.fetchAhead(
        sstableNumber,
        segment,
        direction,
        Math.min(streak / BLOCKS_PER_SEGMENT_AHEAD, MOST_SEGMENTS_AHEAD),
      );
    }
    const decode = (): Block => sstable.decodeBlock(segment.frame(number) as Uint8Array, number, this.fillsCache);
    return this.hold(sstable, number, segment.bytes === undefined ? segment.loading.then(decode) : decode());
  }

  /** The run's streak carries a scan from page to page; the cursor's holds when several scans share a run. */
  private noteMiss(sstable: number, block: number, direction: number): number {
    return Math.max(this.run.streak.note(sstable, block, direction), this.streak.note(sstable, block, direction));
  }

  private fetchAhead(firstSSTable: number, from: Segment, direction: number, count: number): void {
    const { readAhead, sstables } = this.run;
    let sstableNumber = firstSSTable;
    let segment: Segment | undefined = from;
    for (let fetched = 1; fetched <= count && segment !== undefined; fetched++) {
      let block: number = direction > 0 ? segment.end : segment.first - 1;
      const isBeyond = block < 0 || block === segment.sstable.blocks.length;
      if (isBeyond) sstableNumber += direction;
      const sstable: SSTable | undefined = sstables[sstableNumber];
      const index = sstable === undefined ? undefined : (sstable.index ?? sstable.loadIndex());
      // A failure is met again by the scan that gets there.
      if (index instanceof Promise) index.catch(() => undefined);
      if (index === undefined || index instanceof Promise) return;
      if (isBeyond) block = direction > 0 ? 0 : index.blockCount - 1;
      segment = readAhead.fetch(sstable, index, block);
    }
  }

  private recall(sstable: SSTable, number: number): Held['part'] | undefined {
    return this.held.find((held) => held.sstable === sstable && held.number === number)?.part;
  }

  private hold<Part extends Held['part']>(
    sstable: SSTable,
    number: number,
    part: Part | Promise<Part>,
  ): Part | undefined {
    if (!(part instanceof Promise)) return part;
    this.loading = part.then((loaded) => {
      if (this.held.unshift({ sstable, number, part: loaded }) > HELD_LOADS) this.held.pop();
    });
    return undefined;
  }
}
