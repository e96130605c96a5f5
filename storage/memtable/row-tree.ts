import { compareHalves } from '../rows/keys.ts';
import { compareBytes } from '../rows/output.ts';
import { type Arena, NONE } from './arena.ts';

const LEAF_SHIFT = 6;
const LEAF_ENTRIES = 1 << LEAF_SHIFT;
/** An entry is: the token's high half, its partition (negated in the partition's head), its newest version. */
const ENTRY_INTS = 3;

/** Past the last entry. */
export const END = -1;

/**
 * The entries of one table in order: each partition's head, then its rows. They lie in small sorted leaves under one
 * sorted directory, all in typed arrays. A hash table would find a partition sooner, but scans would have to sort.
 *
 * A position is a leaf's rank in the directory and a slot in the leaf. It is good until `insertions` changes.
 */
export class RowTree {
  insertions = 0;
  /** Whether the last search met what it looked for. */
  found = false;
  /** Keeps the compiler from dropping the reads of `fetchAhead`. */
  fetched = 0;
  private fetchedRank = -1;

  private entries = new Int32Array(LEAF_ENTRIES * ENTRY_INTS);
  /** By rank: where the leaf lies in `entries`, how many entries it has, and the token of the first. */
  private leaves = new Int32Array(1);
  private counts = new Int32Array(1);
  private fences = new Int32Array(1);
  private leafCount = 1;

  // What is searched for: the head with this token and key or, if `soughtPartition` is set, its row with this key.
  private soughtHigh = 0;
  private soughtLow = 0;
  private soughtPartition = NONE;
  private soughtKey: Uint8Array = new Uint8Array(0);
  private soughtStart = 0;
  private soughtEnd = 0;

  constructor(private readonly arena: Arena) {}

  get sizeBytes(): number {
    return this.leafCount * LEAF_ENTRIES * ENTRY_INTS * 4;
  }

  /** Where the partition's head is, or would be inserted. */
  searchPartition(high: number, low: number, key: Uint8Array, start: number, end: number): number {
    this.soughtLow = low;
    return this.search(high, NONE, key, start, end);
  }

  /** Where the row of a known partition is, or would be inserted. */
  searchRow(high: number, partition: number, key: Uint8Array, start: number, end: number): number {
    return this.search(high, partition, key, start, end);
  }

  /** A search may give the place behind a leaf's last entry. This is the entry that follows it. */
  settle(position: number): number {
    const rank = position >> (LEAF_SHIFT + 1);
    if (slotOf(position) < this.counts[rank]) return position;
    return rank + 1 < this.leafCount ? positionOf(rank + 1, 0) : END;
  }

  next(position: number): number {
    return this.settle(position + 1);
  }

  /** A row always has its head before it. */
  previous(position: number): number {
    if (slotOf(position) > 0) return position - 1;
    const rank = (position >> (LEAF_SHIFT + 1)) - 1;
    return positionOf(rank, this.counts[rank] - 1);
  }

  /**
   * Neighbours in token order lie anywhere in the arena, and a scan would wait for memory at each. On entering a leaf
   * this touches all its rows in one loop, so that they are fetched side by side.
   */
  fetchAhead(position: number): void {
    const rank = position >> (LEAF_SHIFT + 1);
    if (rank === this.fetchedRank) return;
    const { entries } = this;
    const { bytes } = this.arena;
    const end = this.leaves[rank] + this.counts[rank] * ENTRY_INTS;
    let sum = 0;
    for (let at = this.entryAt(position); at < end; at += ENTRY_INTS) {
      const row = entries[at + 2];
      sum += bytes[Math.abs(entries[at + 1])] + bytes[row] + bytes[Math.min(row + 128, bytes.length - 1)];
    }
    this.fetchedRank = rank;
    this.fetched = sum;
  }

  tokenHigh(position: number): number {
    return this.entries[this.entryAt(position)];
  }

  /** Negative for a head. */
  partition(position: number): number {
    return this.entries[this.entryAt(position) + 1];
  }

  version(position: number): number {
    return this.entries[this.entryAt(position) + 2];
  }

  setVersion(position: number, version: number): void {
    this.entries[this.entryAt(position) + 2] = version;
  }

  /** Inserts at a position that a search gave, and returns where the entry ended up. */
  insert(position: number, high: number, partition: number, version: number): number {
    let rank = position >> (LEAF_SHIFT + 1);
    let slot = slotOf(position);
    if (this.counts[rank] === LEAF_ENTRIES) {
      this.split(rank);
      if (slot > LEAF_ENTRIES / 2) {
        rank++;
        slot -= LEAF_ENTRIES / 2;
      }
    }
    const { entries } = this;
    const at = this.leaves[rank] + slot * ENTRY_INTS;
    entries.copyWithin(at + ENTRY_INTS, at, this.leaves[rank] + this.counts[rank]++ * ENTRY_INTS);
    entries[at] = high;
    entries[at + 1] = partition;
    entries[at + 2] = version;
    if (slot === 0) this.fences[rank] = high;
    this.insertions++;
    return positionOf(rank, slot);
  }

  private entryAt(position: number): number {
    return this.leaves[position >> (LEAF_SHIFT + 1)] + slotOf(position) * ENTRY_INTS;
  }

  private search(high: number, partition: number, key: Uint8Array, start: number, end: number): number {
    this.soughtHigh = high;
    this.soughtPartition = partition;
    this.soughtKey = key;
    this.soughtStart = start;
    this.soughtEnd = end;
    const { entries, fences, leaves } = this;

    let rank = 0;
    for (let last = this.leafCount - 1; rank < last; ) {
      const middle = (rank + last + 1) >> 1;
      const fence = fences[middle];
      if (fence < high || (fence === high && this.compareTied(leaves[middle]) <= 0)) rank = middle;
      else last = middle - 1;
    }

    const leaf = leaves[rank];
    let slot = 0;
    this.found = false;
    for (let limit = this.counts[rank]; slot < limit; ) {
      const middle = (slot + limit) >> 1;
      const at = leaf + middle * ENTRY_INTS;
      const order = entries[at] === high ? this.compareTied(at) : entries[at] < high ? -1 : 1;
      if (order === 0) {
        this.found = true;
        return positionOf(rank, middle);
      }
      if (order < 0) slot = middle + 1;
      else limit = middle;
    }
    return positionOf(rank, slot);
  }

  /** Compares an entry whose token has the sought high half with what is sought. */
  private compareTied(at: number): number {
    const { arena, soughtPartition, soughtKey, soughtStart, soughtEnd } = this;
    const isHead = this.entries[at + 1] < 0;
    const partition = Math.abs(this.entries[at + 1]);
    if (partition === soughtPartition) {
      return isHead ? -1 : arena.compareRowKey(this.entries[at + 2], soughtKey, soughtStart, soughtEnd);
    }
    const order =
      soughtPartition === NONE
        ? this.comparePartition(partition, this.soughtLow, soughtKey, soughtStart, soughtEnd)
        : this.comparePartition(
            partition,
            arena.tokenLow(soughtPartition),
            arena.bytes,
            arena.keyStart(soughtPartition),
            arena.keyEnd(soughtPartition),
          );
    return order || (isHead ? 0 : 1);
  }

  private comparePartition(partition: number, low: number, key: Uint8Array, start: number, end: number): number {
    const { arena, soughtHigh } = this;
    return (
      compareHalves(soughtHigh, arena.tokenLow(partition), soughtHigh, low) ||
      compareBytes(arena.bytes, arena.keyStart(partition), arena.keyEnd(partition), key, start, end)
    );
  }

  private split(rank: number): void {
    if (this.leafCount === this.leaves.length) {
      this.entries = quadrupled(this.entries);
      this.leaves = quadrupled(this.leaves);
      this.counts = quadrupled(this.counts);
      this.fences = quadrupled(this.fences);
    }
    const half = LEAF_ENTRIES / 2;
    const from = this.leaves[rank] + half * ENTRY_INTS;
    const to = this.leafCount * LEAF_ENTRIES * ENTRY_INTS;
    this.entries.copyWithin(to, from, from + half * ENTRY_INTS);
    for (const column of [this.leaves, this.counts, this.fences]) column.copyWithin(rank + 2, rank + 1, this.leafCount);
    this.leafCount++;
    this.leaves[rank + 1] = to;
    this.counts[rank] = this.counts[rank + 1] = half;
    this.fences[rank + 1] = this.entries[to];
  }
}

/** The slot has one bit to spare, for the place behind a full leaf. */
function positionOf(rank: number, slot: number): number {
  return (rank << (LEAF_SHIFT + 1)) | slot;
}

function slotOf(position: number): number {
  return position & (2 * LEAF_ENTRIES - 1);
}

function quadrupled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(array.length * 4);
  larger.set(array);
  return larger;
}
