import { crc32 } from '@node-rs/crc32';
import type { DiskFile } from './disk.ts';

export const PAGE_BYTES = 32 * 1024;

interface Page {
  readonly key: string;
  readonly number: number;
  readonly slot: number;
  readonly sizeBytes: number;
  readonly checksum: number;
  used: boolean;
}

/**
 * Pages of objects in the slots of one file, evicted by the clock rule. What each slot holds, and its checksum, are
 * known only in memory, so nothing on the disk is trusted: a page that is damaged, lost or unwritable is simply absent.
 */
export class PageFile {
  private readonly slots: (Page | undefined)[] = [];
  private readonly freeSlots: number[] = [];
  private readonly byKey = new Map<string, Map<number, Page>>();
  private hand = 0;
  private isClosed = false;

  constructor(
    private readonly file: DiskFile,
    private slotCount: number,
  ) {}

  /** Reads a page to the start of `into`, and gives its size: 0 if it is absent. */
  read(key: string, number: number, into: Uint8Array): number {
    const page = this.byKey.get(key)?.get(number);
    if (page === undefined) return 0;
    page.used = true;
    if (this.isIntact(page, into.subarray(0, page.sizeBytes))) return page.sizeBytes;
    this.free(page);
    return 0;
  }

  /** Only an object's last page may be short. */
  write(key: string, number: number, bytes: Uint8Array): void {
    if (this.slotCount === 0 || this.byKey.get(key)?.has(number)) return;
    const slot = this.takeSlot();
    try {
      this.file.writeNow(bytes, slot * PAGE_BYTES);
    } catch {
      // Most likely the disk is full, so the file makes do with the slots that it has.
      if (slot === this.slots.length) this.slotCount = slot;
      else this.freeSlots.push(slot);
      return;
    }
    const page = { key, number, slot, sizeBytes: bytes.length, checksum: crc32(bytes), used: false };
    this.slots[slot] = page;
    this.byKey.set(key, (this.byKey.get(key) ?? new Map()).set(number, page));
  }

  forget(key: string): void {
    for (const page of this.byKey.get(key)?.values() ?? []) this.free(page);
  }

  /** From then on every page is absent. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.slotCount = 0;
    this.byKey.clear();
    this.file.close();
  }

  private isIntact(page: Page, into: Uint8Array): boolean {
    try {
      return this.file.readNow(into, page.slot * PAGE_BYTES) === page.sizeBytes && crc32(into) === page.checksum;
    } catch {
      return false;
    }
  }

  private takeSlot(): number {
    while (this.freeSlots.length === 0) {
      if (this.slots.length < this.slotCount) return this.slots.length;
      const page = this.slots[this.hand] as Page;
      this.hand = (this.hand + 1) % this.slotCount;
      if (page.used) page.used = false;
      else this.free(page);
    }
    return this.freeSlots.pop() as number;
  }

  private free({ key, number, slot }: Page): void {
    const pages = this.byKey.get(key);
    pages?.delete(number);
    if (pages?.size === 0) this.byKey.delete(key);
    this.slots[slot] = undefined;
    this.freeSlots.push(slot);
  }
}
