import type { Runtime } from '../runtime/runtime.ts';
import type { DiskFile } from '../store/disk.ts';
import type { FolderStore } from '../store/folder-store.ts';
import { numberedKey } from '../store/object-store.ts';
import { logPrefix, type SlotWriter } from './log-store.ts';

/** Segments double from the first size to the last, so that a log which is hardly used stays small. */
const FIRST_SEGMENT_BYTES = 64 * 1024;
const LARGEST_SEGMENT_BYTES = 8 * 1024 * 1024;
/** Never written to, so it takes no memory. A fresh one for each segment would cost a page fault every 4 KiB. */
const ZEROS = Buffer.alloc(LARGEST_SEGMENT_BYTES);
/** Up to here, a copy into the page cache costs less than a trip to the thread pool. */
const BLOCKING_WRITE_BYTES = 512 * 1024;
/** On a disk slower than this, the trip to the thread pool is too small a part of a sync to be worth blocking for. */
const BLOCKING_SYNC_MS = 1;

export function segmentPrefix(logId: string): string {
  return `${logPrefix(logId)}segment/`;
}

export function segmentKey(logId: string, number: number): string {
  return numberedKey(segmentPrefix(logId), number);
}

export function sealKey(logId: string): string {
  return `${logPrefix(logId)}seal`;
}

interface Segment {
  readonly number: number;
  readonly file: DiskFile;
  readonly capacityBytes: number;
  usedBytes: number;
}

/**
 * Writes slots back to back, one at a time, into files that were filled with zeros beforehand: syncing them then
 * needs no commit of the file system's journal. A slot is never split, so the last one makes its segment grow.
 */
export class SegmentWriter implements SlotWriter {
  private readonly sealPath: string;
  private current: Segment | undefined;
  private next: Promise<Segment> | undefined;
  private lastSyncMs = 0;

  constructor(
    private readonly folder: FolderStore,
    private readonly runtime: Runtime,
    private readonly logId: string,
  ) {
    this.sealPath = folder.pathOf(sealKey(logId));
  }

  async write(_slot: number, bytes: Uint8Array, quiet: boolean): Promise<boolean> {
    let segment = this.current;
    if (segment === undefined || segment.usedBytes >= segment.capacityBytes) segment = await this.advance();
    const { file, usedBytes: position } = segment;
    segment.usedBytes += bytes.length;

    const small = bytes.length <= BLOCKING_WRITE_BYTES;
    if (small) file.writeNow(bytes, position);
    else await file.write(bytes, position);

    const startMs = this.runtime.monotonicMs();
    if (quiet && small && this.lastSyncMs < BLOCKING_SYNC_MS) file.syncNow();
    else await file.sync();
    this.lastSyncMs = this.runtime.monotonicMs() - startMs;

    if (segment.usedBytes * 2 >= segment.capacityBytes) this.prepareNext();
    // A taker makes the seal and then reads, so if there is no seal yet, every taker will find this slot.
    return !this.hasSeal();
  }

  async isSealed(): Promise<boolean> {
    return this.hasSeal();
  }

  async close(): Promise<void> {
    const unused = await this.next?.catch(() => undefined);
    unused?.file.close();
    this.current?.file.close();
  }

  private hasSeal(): boolean {
    return this.folder.disk.sizeBytes(this.sealPath) !== undefined;
  }

  private async advance(): Promise<Segment> {
    const segment = await this.prepareNext();
    this.current?.file.close();
    this.current = segment;
    this.next = undefined;
    return segment;
  }

  private prepareNext(): Promise<Segment> {
    if (this.next === undefined) {
      this.next = this.allocate(this.current === undefined ? 0 : this.current.number + 1);
      // A failure is reported by the write that needs the segment.
      this.next.catch(() => undefined);
    }
    return this.next;
  }

  private async allocate(number: number): Promise<Segment> {
    const key = segmentKey(this.logId, number);
    const capacityBytes = Math.min(FIRST_SEGMENT_BYTES * 2 ** number, LARGEST_SEGMENT_BYTES);
    await this.folder.create(key, ZEROS.subarray(0, capacityBytes));
    return { number, file: this.folder.openFile(key, 'write'), capacityBytes, usedBytes: 0 };
  }
}
