import { compareInt64 } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import {
  CONTINUE,
  type PartitionKey,
  type PartitionRange,
  type RowVisitor,
  type Scan,
  type Slice,
  STOP,
  type Step,
  type TermLookup,
} from '../../cql/rows/source.ts';
import { sameBytes } from '../../cql/types/compare.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import type { Visitor } from '../../storage/scan/merger.ts';
import {
  compareAddresses,
  comparePartitionKeys,
  partitionAfter,
  type ReadPartitions,
  type RowAddress,
  visitAddresses,
  visitStretch,
} from './candidates.ts';
import { INDEX_PARTITION, type IndexKeys } from './index-keys.ts';

/** Matches are taken a window at a time, small at first, so that a small LIMIT reads few and no scan holds them all. */
const FIRST_WINDOW = 128;
const LARGEST_WINDOW = 32_768;
/** A range of terms with no more entries than this is read through the index alone. */
const FEW_MATCHES = 8192;

/** Shows the rows that an index points to, in the table's order. */
export class TermScan {
  private readonly isOneTerm: boolean;

  constructor(
    private readonly keys: IndexKeys,
    private readonly lookup: TermLookup,
    private readonly readIndex: ReadPartitions,
    private readonly readTable: ReadPartitions,
    private readonly visitor: RowVisitor,
  ) {
    const { lower, upper } = lookup;
    this.isOneTerm = lower?.inclusive === true && upper?.inclusive === true && sameBytes(lower.value, upper.value);
  }

  run({ partitions, table }: Scan): Eventually<unknown> {
    if ('from' in partitions)
      return this.isOneTerm ? this.windows(partitions, FIRST_WINDOW) : this.alternate(partitions);
    // Within a known partition, only the entries of one term lie together, and only many rows are worth skipping.
    if (!this.isOneTerm || partitions.length !== 1 || table.clusteringCount === 0) {
      return this.readTable(partitions, this.visitor);
    }
    return this.window({ from: partitions[0], through: partitions[0] }, partitions[0], LARGEST_WINDOW);
  }

  private windows(range: PartitionRange, size: number): Eventually<void> {
    return andThen(this.window(range, null, size), (from) =>
      from === null ? undefined : this.windows({ from, through: range.through }, Math.min(size * 8, LARGEST_WINDOW)),
    );
  }

  /**
   * Each window of a range of terms costs a pass over all its entries. Where those are dense, the table itself fills a
   * page much sooner. So the two take turns, with like effort, and the scan costs a small multiple of the better way.
   */
  private async alternate({ from: first, through }: PartitionRange): Promise<void> {
    let from: PartitionKey | null = first;
    for (let most = FEW_MATCHES; from !== null; ) {
      const matches = await this.countMatches(most);
      if (matches <= most) from = await this.window({ from, through }, null, LARGEST_WINDOW);
      else most *= 4;
      if (from !== null) from = await visitStretch({ from, through }, matches, this.readTable, this.visitor);
    }
  }

  /** Stops at one more than `most`. */
  private async countMatches(most: number): Promise<number> {
    let matches = 0;
    await this.readIndex([INDEX_PARTITION], {
      beginPartition: () => [this.keys.slice(this.lookup, null)],
      row: () => (++matches > most ? STOP : CONTINUE),
      endPartition: () => CONTINUE,
    });
    return matches;
  }

  /** Gives where the next window starts, unless the matches or the visitor have ended. */
  private window(range: PartitionRange, only: PartitionKey | null, size: number): Eventually<PartitionKey | null> {
    const slice = this.keys.slice(this.lookup, this.isOneTerm ? range : null);
    const window = new MatchWindow(this.keys, slice, range, only, size, this.isOneTerm);
    return andThen(this.readIndex([INDEX_PARTITION], window), () => {
      const { addresses, next } = window.finish();
      return andThen(visitAddresses(addresses, this.readTable, this.visitor), (stopped) => (stopped ? null : next));
    });
  }
}

/** Collects the first matches of a range in token order. The entries of several terms come in no such order. */
class MatchWindow implements Visitor {
  private readonly addresses: RowAddress[] = [];
  /** The first match that there was no room for. */
  private beyond: RowAddress | null = null;

  constructor(
    private readonly keys: IndexKeys,
    private readonly slice: Slice,
    private readonly range: PartitionRange,
    private readonly only: PartitionKey | null,
    private readonly size: number,
    private readonly isOrdered: boolean,
  ) {}

  beginPartition(): readonly Slice[] {
    return [this.slice];
  }

  row(entry: RowReader): Step {
    const { keys, range, addresses, beyond, only } = this;
    const tokenAt = keys.tokenAt(entry);
    const high = keys.tokenHigh(entry, tokenAt);
    if (high < range.from.high || high > (beyond ?? range.through).high) return CONTINUE;
    const address = keys.address(entry, tokenAt);
    const isOutside =
      comparePartitionKeys(address, range.from) < 0 ||
      compareInt64(address, range.through) > 0 ||
      (only !== null && comparePartitionKeys(address, only) !== 0) ||
      (beyond !== null && compareAddresses(address, beyond) >= 0);
    if (isOutside || addresses.push(address) <= this.size * (this.isOrdered ? 1 : 2)) return CONTINUE;
    this.trim();
    return this.isOrdered ? STOP : CONTINUE;
  }

  endPartition(): Step {
    return CONTINUE;
  }

  /** A partition is visited once, so a window ends between two. `next` is where the one after it starts. */
  finish(): { addresses: readonly RowAddress[]; next: PartitionKey | null } {
    this.trim();
    const { addresses, beyond } = this;
    if (beyond === null) return { addresses, next: null };
    const whole = addresses.filter((address) => comparePartitionKeys(address, beyond) < 0);
    if (whole.length > 0 || this.size < LARGEST_WINDOW) return { addresses: whole, next: beyond };
    // One partition fills the largest window: so many of its rows match that filtering them all costs little more.
    return { addresses: [{ ...beyond, row: null }], next: partitionAfter(beyond) };
  }

  private trim(): void {
    const { addresses, size } = this;
    if (!this.isOrdered) addresses.sort(compareAddresses);
    if (addresses.length <= size) return;
    this.beyond = addresses[size];
    addresses.length = size;
  }
}
