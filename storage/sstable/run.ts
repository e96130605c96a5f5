import { pageOf } from '../rows/output.ts';
import { Separators } from './separators.ts';
import type { SSTable } from './sstable.ts';

/** The SSTables that one flush or compaction wrote for one table. Together they are one sorted sequence. */
export class Run {
  readonly separators: Separators;
  readonly plainBytes: number;
  readonly oldestTimestamp: number;

  constructor(readonly sstables: readonly SSTable[]) {
    const references = sstables.map(({ reference }) => reference);
    const firsts = Buffer.concat(references.map(({ first }) => Buffer.from(first, 'base64')));
    this.separators = new Separators(pageOf(firsts), 0, sstables.length);
    this.plainBytes = references.reduce((sum, { plainBytes }) => sum + plainBytes, 0);
    this.oldestTimestamp = references.reduce((oldest, each) => Math.min(oldest, each.oldestTimestamp), Infinity);
  }
}
