import { ByteWriter, viewOf } from '../../bytes/byte-writer.ts';
import { compareInt64 } from '../../bytes/int64.ts';
import { CqlError } from '../../errors.ts';
import { murmur3Token } from '../../keys/token.ts';
import { isKeyList, NO_PARTITIONS, type Partitions } from '../../restrictions/partitions.ts';
import { compareKeys, intersect } from '../../restrictions/slices.ts';
import { ALL_ROWS, type PartitionKey, type Slice, type StoredPartition } from '../../rows/source.ts';
import { copyOf } from '../../types/scalars.ts';
import type { SelectPlan } from '../plan.ts';

// A paging state holds all that the next page needs, so any gateway can serve it. Integers are big-endian.
//
//   byte    version
//   int     what is left of the LIMIT
//   int     rows given so far from the partition
//   int     length of the partition key, then the key
//   int     length of the boundary, or -1, then the boundary
//   int     checksum: the low half of Murmur3 over all of the above, the direction, and the table's name
//
// The checksum catches damage and a state meant for another table. It is no secret: a state can only skip rows that
// the statement may read anyway.

const VERSION = 1;
const SHORTEST_BYTES = 21;

/** Where a page ended. */
export interface Position {
  readonly partition: PartitionKey;
  /** The rows that are left lie at or after it; if reversed, before it. Null if the partition is finished. */
  readonly boundary: Uint8Array | null;
  readonly rowsInPartition: number;
}

export interface PagingState {
  readonly limit: number;
  readonly position: Position;
}

const scratch = new ByteWriter();

export function positionIn(partition: StoredPartition, boundary: Uint8Array | null, rowsInPartition: number): Position {
  const { high, low, bytes, keyStart, keyEnd } = partition;
  return { partition: { high, low, key: copyOf(bytes, keyStart, keyEnd) }, boundary, rowsInPartition };
}

export function encodePagingState(plan: SelectPlan, { limit, position }: PagingState): Uint8Array {
  scratch.length = 0;
  scratch.byte(VERSION);
  scratch.int(limit);
  scratch.int(position.rowsInPartition);
  scratch.value(position.partition.key);
  scratch.value(position.boundary);
  scratch.int(checksumOfScratch(plan));
  return scratch.copy();
}

export function decodePagingState(plan: SelectPlan, state: Uint8Array): PagingState {
  if (state.length < SHORTEST_BYTES || state[0] !== VERSION) throw foreignState();
  const view = viewOf(state);
  const end = state.length - 4;
  scratch.length = 0;
  scratch.range(view, 0, end);
  if (view.getInt32(end) !== checksumOfScratch(plan)) throw foreignState();

  const limit = view.getInt32(1);
  const rowsInPartition = view.getInt32(5);
  const keyEnd = 13 + view.getUint32(9);
  if (limit <= 0 || rowsInPartition < 0 || keyEnd + 4 > end) throw foreignState();
  const boundaryLength = view.getInt32(keyEnd);
  if (keyEnd + 4 + Math.max(boundaryLength, 0) !== end) throw foreignState();
  const { high, low } = murmur3Token(state, 13, keyEnd);
  const partition = { high, low, key: state.subarray(13, keyEnd) };
  const boundary = boundaryLength < 0 ? null : state.subarray(keyEnd + 4, end);
  return { limit, position: { partition, boundary, rowsInPartition } };
}

/** The partitions that earlier pages have not finished. */
export function partitionsFrom(partitions: Partitions, { partition, boundary }: Position): Partitions {
  if (isKeyList(partitions)) {
    const index = partitions.findIndex(({ key }) => compareKeys(key, partition.key) === 0);
    if (index < 0) throw foreignState();
    return partitions.slice(boundary === null ? index + 1 : index);
  }
  if (compareInt64(partition, partitions.from) < 0) return partitions;
  if (compareInt64(partition, partitions.through) > 0) return NO_PARTITIONS;
  const key = new Uint8Array(partition.key.length + (boundary === null ? 1 : 0));
  key.set(partition.key);
  return { from: { high: partition.high, low: partition.low, key }, through: partitions.through };
}

/** The rows that earlier pages have left of a partition. */
export function slicesFrom(slices: readonly Slice[], boundary: Uint8Array, reversed: boolean): Slice[] {
  const [{ start, end }] = ALL_ROWS;
  return intersect(slices, [reversed ? { start, end: boundary } : { start: boundary, end }], []);
}

function checksumOfScratch({ table, reversed }: SelectPlan): number {
  const length = scratch.length;
  scratch.byte(Number(reversed));
  scratch.text(table.name);
  const { low } = murmur3Token(scratch.bytes, 0, scratch.length);
  scratch.length = length;
  return low;
}

function foreignState(): CqlError {
  return new CqlError(
    'protocol_error',
    'The paging state is damaged, or comes from another query. Send it back unchanged, with the same statement and values.',
  );
}
