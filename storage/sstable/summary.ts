import { approximate, type PartitionWindow } from '../rows/keys.ts';
import { ROW_DELETED } from '../rows/row-format.ts';
import type { RowReader } from '../rows/row-reader.ts';
import { StampBounds } from '../rows/stamp-bounds.ts';

/** What compaction must know of some SSTables to choose among them. Times are seconds by the server's clock. */
export interface Summary {
  readonly createdAt: number;
  readonly plainBytes: number;
  readonly partitions: number;
  /** Heads and boundaries too. */
  readonly rows: number;
  readonly deletedRows: number;
  /** Deletions of partitions and of ranges. */
  readonly deletedRanges: number;
  /** The rows that have nothing but deletions and what expires. */
  readonly mortalRows: number;
  /** Of all that is deleted or expires: when the last was written, and when the last ends. */
  readonly mortalWrittenAt: number;
  readonly mortalEndsAt: number;
  /** Bounds on the timestamps, rounded past 2^53. */
  readonly oldestTimestamp: number;
  readonly newestTimestamp: number;
  /** A HyperLogLog of the rows' keys, in base64. */
  readonly keySketch: string;
}

const SKETCH_BITS = 7;
const SKETCH_REGISTERS = 1 << SKETCH_BITS;

export class SummaryBuilder {
  plainBytes = 0;
  partitions = 0;
  private rows = 0;
  private deletedRows = 0;
  private deletedRanges = 0;
  private mortalRows = 0;
  readonly bounds = new StampBounds();
  private readonly sketch = new Uint8Array(SKETCH_REGISTERS);

  add(partition: PartitionWindow, row: RowReader, isHead: boolean): void {
    this.rows++;
    if (!this.bounds.addRow(row)) this.mortalRows++;
    if (row.isBoundary) {
      this.bounds.addDeletion(row.deletionBeside(false));
      if (row.deletionBeside(true) !== null) this.deletedRanges++;
    } else if (row.flags & ROW_DELETED) {
      if (isHead) this.deletedRanges++;
      else this.deletedRows++;
    }
    let hash = isHead ? ~partition.low : partition.low;
    for (let at = row.keyStart; at < row.keyEnd; at++) hash = Math.imul(hash ^ row.bytes[at], 0x0100_0193);
    hash = Math.imul(hash ^ (hash >>> 16), 0x85eb_ca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2_ae35);
    hash ^= hash >>> 16;
    const register = hash & (SKETCH_REGISTERS - 1);
    this.sketch[register] = Math.max(this.sketch[register], Math.clz32(hash | (SKETCH_REGISTERS - 1)) + 1);
  }

  finish(createdAt: number): Summary {
    const { plainBytes, partitions, rows, deletedRows, deletedRanges, mortalRows, bounds } = this;
    return {
      createdAt,
      plainBytes,
      partitions,
      rows,
      deletedRows,
      deletedRanges,
      mortalRows,
      mortalWrittenAt: bounds.mortalWrittenAt,
      mortalEndsAt: bounds.mortalEndsAt,
      oldestTimestamp: bounds.oldestTimestamp,
      newestTimestamp: approximate(bounds.newestTimestamp.high, bounds.newestTimestamp.low),
      keySketch: Buffer.from(this.sketch).toString('base64'),
    };
  }
}

type Figure = Exclude<keyof Summary, 'keySketch'>;

export function combine(summaries: readonly Summary[]): Summary {
  const sum = (figure: Figure): number => summaries.reduce((all, each) => all + each[figure], 0);
  const most = (figure: Figure): number => summaries.reduce((all, each) => Math.max(all, each[figure]), -Infinity);
  const sketch = Buffer.alloc(SKETCH_REGISTERS);
  for (const { keySketch } of summaries) {
    const registers = Buffer.from(keySketch, 'base64');
    for (let at = 0; at < SKETCH_REGISTERS; at++) sketch[at] = Math.max(sketch[at], registers[at]);
  }
  return {
    createdAt: most('createdAt'),
    plainBytes: sum('plainBytes'),
    partitions: sum('partitions'),
    rows: sum('rows'),
    deletedRows: sum('deletedRows'),
    deletedRanges: sum('deletedRanges'),
    mortalRows: sum('mortalRows'),
    mortalWrittenAt: most('mortalWrittenAt'),
    mortalEndsAt: most('mortalEndsAt'),
    oldestTimestamp: summaries.reduce((all, each) => Math.min(all, each.oldestTimestamp), Infinity),
    newestTimestamp: most('newestTimestamp'),
    keySketch: sketch.toString('base64'),
  };
}

/** How many different rows there are, to within about a tenth. */
export function distinctRows({ keySketch }: Summary): number {
  const registers = Buffer.from(keySketch, 'base64');
  const estimate = (0.715 * SKETCH_REGISTERS ** 2) / registers.reduce((sum, rank) => sum + 2 ** -rank, 0);
  const empty = registers.filter((rank) => rank === 0).length;
  return estimate < 2.5 * SKETCH_REGISTERS && empty > 0
    ? SKETCH_REGISTERS * Math.log(SKETCH_REGISTERS / empty)
    : estimate;
}
