import type { Runtime } from '../runtime/runtime.ts';
import type { SSTable } from './sstable.ts';
import type { SSTableIndex } from './sstable-index.ts';

/** A scan that has not come for a segment by then has ended. */
const STALE_MS = 2000;
/** The rest is for the segments that scans are at, so that those of many runs do not starve one another. */
const AHEAD_SHARE = 0.65;

/** The frames of some neighbouring blocks, fetched with one request. */
export class Segment {
  bytes: Uint8Array | undefined = undefined;
  readonly loading: Promise<void>;
  readonly first: number;
  readonly end: number;
  readonly sizeBytes: number;
  touchedMs = 0;

  constructor(
    readonly sstable: SSTable,
    private readonly index: SSTableIndex,
    block: number,
  ) {
    [this.first, this.end] = index.segmentOf(block);
    this.sizeBytes = index.offset(this.end) - index.offset(this.first);
    this.loading = this.load();
  }

  holds(sstable: SSTable, block: number): boolean {
    return sstable === this.sstable && block >= this.first && block < this.end;
  }

  /** Nothing until it is loaded. */
  frame(block: number): Uint8Array | undefined {
    const base = this.index.offset(this.first);
    return this.bytes?.subarray(this.index.offset(block) - base, this.index.offset(block + 1) - base);
  }

  private async load(): Promise<void> {
    this.bytes = await this.sstable.read([this.index.offset(this.first), this.index.offset(this.end)]);
  }
}

/** The segments that the scans of a process will need next. They outlive a scan, so the next page finds them. */
export class ReadAhead {
  private readonly segments = new Map<SSTable, Map<number, Segment>>();
  private sizeBytes = 0;

  constructor(
    private readonly capacityBytes: number,
    private readonly runtime: Runtime,
  ) {}

  find(sstable: SSTable, index: SSTableIndex, block: number): Segment | undefined {
    const segment = this.segments.get(sstable)?.get(index.segmentNumber(block));
    if (segment !== undefined) segment.touchedMs = this.runtime.monotonicMs();
    return segment;
  }

  /** The segment that a scan needs now. If there is no room to keep it for the next page, it is the caller's alone. */
  demand(sstable: SSTable, index: SSTableIndex, block: number): Segment {
    return this.fetch(sstable, index, block, 1) ?? new Segment(sstable, index, block);
  }

  /** Starts to fetch a block's segment, unless that is done already. Nothing if `share` of the room is taken. */
  fetch(sstable: SSTable, index: SSTableIndex, block: number, share = AHEAD_SHARE): Segment | undefined {
    const found = this.find(sstable, index, block);
    if (found !== undefined || !this.isBelow(this.capacityBytes * share)) return found;
    const segment = new Segment(sstable, index, block);
    segment.touchedMs = this.runtime.monotonicMs();
    // The scan that needs it reports the failure, and the next one tries again.
    segment.loading.catch(() => this.release(segment));
    this.segments.set(sstable, (this.segments.get(sstable) ?? new Map()).set(index.segmentNumber(block), segment));
    this.sizeBytes += segment.sizeBytes;
    return segment;
  }

  release(segment: Segment): void {
    const segments = this.segments.get(segment.sstable) ?? new Map<number, Segment>();
    for (const [number, each] of segments) {
      if (each !== segment) continue;
      segments.delete(number);
      this.sizeBytes -= segment.sizeBytes;
    }
    if (segments.size === 0) this.segments.delete(segment.sstable);
  }

  private isBelow(limitBytes: number): boolean {
    if (this.sizeBytes < limitBytes) return true;
    const staleMs = this.runtime.monotonicMs() - STALE_MS;
    for (const segments of this.segments.values()) {
      for (const segment of segments.values()) if (segment.touchedMs < staleMs) this.release(segment);
    }
    return this.sizeBytes < limitBytes;
  }
}
