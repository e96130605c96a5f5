import { compareInt64 } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import { compareKeys } from '../../cql/restrictions/slices.ts';
import {
  type PartitionKey,
  type PartitionRange,
  type RowVisitor,
  type Scan,
  type Slice,
  STOP,
} from '../../cql/rows/source.ts';
import { compareKeyTo, copyPartitionKey } from '../../storage/rows/keys.ts';
import type { MergedPartition, Visitor } from '../../storage/scan/merger.ts';

/** A row that an index points to or, if `row` is null, every row of a partition. */
export interface RowAddress extends PartitionKey {
  readonly row: Uint8Array | null;
}

/** Reads partitions of a table or of its index, as the scan at hand does. */
export type ReadPartitions = (partitions: Scan['partitions'], visitor: Visitor) => void | Promise<void>;

export function comparePartitionKeys(a: PartitionKey, b: PartitionKey): number {
  return compareInt64(a, b) || compareKeys(a.key, b.key);
}

export function compareAddresses(a: RowAddress, b: RowAddress): number {
  const order = comparePartitionKeys(a, b);
  if (order !== 0 || a.row === null || b.row === null) return order || Number(b.row === null) - Number(a.row === null);
  return compareKeys(a.row, b.row);
}

export function rowSlice(key: Uint8Array): Slice {
  const end = new Uint8Array(key.length + 1);
  end.set(key);
  return { start: key, end };
}

export function partitionAfter({ high, low, key }: PartitionKey): PartitionKey {
  return { high, low, key: rowSlice(key).end };
}

/** Shows whole partitions until `rows` have been met. Gives where to go on, unless the range or the visitor has ended. */
export async function visitStretch(
  range: PartitionRange,
  rows: number,
  read: ReadPartitions,
  visitor: RowVisitor,
): Promise<PartitionKey | null> {
  let left = rows;
  let current: MergedPartition;
  let next: PartitionKey | null = null;
  await read(range, {
    beginPartition(partition) {
      current = partition;
      return visitor.beginPartition(partition);
    },
    row(row) {
      left--;
      return visitor.row(row);
    },
    endPartition() {
      const step = visitor.endPartition();
      if (step === STOP || --left > 0) return step;
      next = partitionAfter(copyPartitionKey(current));
      return STOP;
    },
    shouldStop: (partition, rest) => visitor.shouldStop?.(partition, rest) ?? false,
  });
  return next;
}

/** Shows the visitor those of the rows that are within its slices. `addresses` are sorted. Says whether it stopped. */
export function visitAddresses(
  addresses: readonly RowAddress[],
  read: ReadPartitions,
  visitor: RowVisitor,
): Eventually<boolean> {
  const isFirst = (address: RowAddress, index: number): boolean =>
    index === 0 || comparePartitionKeys(addresses[index - 1], address) !== 0;
  let next = 0;
  let stopped = false;
  const reading = read(addresses.filter(isFirst), {
    beginPartition(partition) {
      while (compareInt64(addresses[next], partition) !== 0 || compareKeyTo(partition, addresses[next].key) !== 0)
        next++;
      const first = next;
      do next++;
      while (next < addresses.length && !isFirst(addresses[next], next));
      return narrow(visitor.beginPartition(partition), addresses.slice(first, next));
    },
    row(row) {
      const step = visitor.row(row);
      stopped = step === STOP;
      return step;
    },
    endPartition() {
      const step = visitor.endPartition();
      stopped = step === STOP;
      return step;
    },
    shouldStop(partition, rest) {
      stopped = visitor.shouldStop?.(partition, rest) ?? false;
      return stopped;
    },
  });
  return andThen(reading, () => stopped);
}

function narrow(slices: readonly Slice[], addresses: readonly RowAddress[]): readonly Slice[] {
  const narrowed: Slice[] = [];
  let index = 0;
  let last: Uint8Array | null = null;
  for (const { row } of addresses) {
    if (row === null) return slices;
    while (index < slices.length && compareKeys(slices[index].end, row) <= 0) index++;
    const isNew = last === null || compareKeys(last, row) !== 0;
    if (isNew && index < slices.length && compareKeys(slices[index].start, row) <= 0) narrowed.push(rowSlice(row));
    last = row;
  }
  return narrowed;
}
