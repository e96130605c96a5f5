import { pageOf } from '../rows/output.ts';
import type { ReadAhead } from './read-ahead.ts';
import { Separators } from './separators.ts';
import type { SSTable } from './sstable.ts';
import { combine, type Summary } from './summary.ts';

/** Counts the missed blocks that have followed one another. */
export class Streak {
  private sstable = -1;
  private block = 0;
  private length = 0;

  /** A jump to another place leaves it as it is, so point reads do not hide a scan. */
  note(sstable: number, block: number, direction: number): number {
    const follows = sstable === this.sstable ? Math.abs(block - this.block) <= 1 : sstable === this.sstable + direction;
    if (!follows && direction === 0) return 0;
    this.length = follows ? this.length + 1 : 1;
    this.sstable = sstable;
    this.block = block;
    return this.length;
  }
}

/** The SSTables that one flush or compaction wrote for one table. Together they are one sorted sequence. */
export class Run {
  readonly separators: Separators;
  readonly summary: Summary;
  readonly streak = new Streak();
  /** Whether the last block that was read alone had to be waited for. */
  isRemote = true;

  constructor(
    readonly sstables: readonly SSTable[],
    readonly readAhead: ReadAhead,
  ) {
    const firsts = Buffer.concat(sstables.map(({ reference }) => Buffer.from(reference.first, 'base64')));
    this.separators = new Separators(pageOf(firsts), 0, sstables.length);
    this.summary = combine(sstables.map(({ reference }) => reference.summary));
  }
}
