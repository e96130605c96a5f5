import { closeSync, mkdirSync, openSync, rmSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { pause, type Runtime } from '../runtime/runtime.ts';
import type { DiskFile } from './disk.ts';
import { type Creation, type ListedObject, type ObjectStore, wholeRange } from './object-store.ts';
import { PAGE_BYTES, PageFile } from './page-file.ts';
import { systemDisk } from './system-disk.ts';
import { isSSTableKey } from './tiers.ts';

/** The cache takes no more than this share of the space that is free when it opens. */
const FREE_SPACE_SHARE = 0.5;
/** About a millisecond of writing. */
const PAGES_PER_SLICE = 32;

export interface CacheSettings {
  /** The cache's one file. Whatever is there is replaced. */
  readonly path: string;
  readonly capacityBytes: number;
}

export interface RemoteStore extends ObjectStore {
  /** As `getRange`, but it may end early with the object. Nothing if there is no such object. */
  getUpTo(key: string, offset: number, length: number): Promise<Uint8Array | undefined>;
}

/** A remote store, with the SSTables that were lately written or read kept on a local disk. It starts empty. */
export class CachedStore implements ObjectStore {
  private readonly pages: PageFile;

  constructor(
    private readonly remote: RemoteStore,
    { path, capacityBytes }: CacheSettings,
    private readonly runtime: Runtime,
  ) {
    // A new file, so that a process that still has the old one open disturbs nothing.
    rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'wx', 0o600));
    const { bavail, bsize } = statfsSync(path);
    const slotCount = Math.floor(Math.min(capacityBytes, bavail * bsize * FREE_SPACE_SHARE) / PAGE_BYTES);
    this.pages = new PageFile(systemDisk.open(path, 'write') as DiskFile, slotCount);
  }

  /** Otherwise every flush and compaction would send the reads of its rows back to the bucket. */
  async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const creation = await this.remote.create(key, bytes);
    if (creation === 'mine' && isSSTableKey(key)) await this.keep(key, 0, bytes);
    return creation;
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return this.remote.get(key);
  }

  getRange(key: string, offset: number, length: number): Uint8Array | Promise<Uint8Array> {
    if (!isSSTableKey(key) || length === 0) return this.remote.getRange(key, offset, length);
    const firstPage = Math.floor(offset / PAGE_BYTES);
    const start = offset - firstPage * PAGE_BYTES;
    const end = start + length;
    const spanBytes = Math.ceil(end / PAGE_BYTES) * PAGE_BYTES;
    const cached = this.read(key, firstPage, end);
    if (cached !== undefined) return cached.subarray(start, end);
    return this.remote.getUpTo(key, firstPage * PAGE_BYTES, spanBytes).then(async (span) => {
      const range = wholeRange(key, span?.subarray(start, end), length);
      await this.keep(key, firstPage, span as Uint8Array);
      return range;
    });
  }

  list(prefix: string, limit?: number): Promise<ListedObject[]> {
    return this.remote.list(prefix, limit);
  }

  delete(key: string): Promise<void> {
    this.pages.forget(key);
    return this.remote.delete(key);
  }

  distrust(key: string): void {
    this.pages.forget(key);
  }

  close(): void {
    this.pages.close();
    this.remote.close();
  }

  /** The pages that hold `sizeBytes` from the start of the first, if all of them are here. */
  private read(key: string, firstPage: number, sizeBytes: number): Uint8Array | undefined {
    const span = Buffer.allocUnsafe(Math.ceil(sizeBytes / PAGE_BYTES) * PAGE_BYTES);
    for (let at = 0; at < sizeBytes; at += PAGE_BYTES) {
      const foundBytes = this.pages.read(key, firstPage + at / PAGE_BYTES, span.subarray(at));
      if (foundBytes < Math.min(PAGE_BYTES, sizeBytes - at)) return undefined;
    }
    return span;
  }

  private async keep(key: string, firstPage: number, span: Uint8Array): Promise<void> {
    for (let page = 0; page * PAGE_BYTES < span.length; page++) {
      if (page > 0 && page % PAGES_PER_SLICE === 0) await pause(this.runtime);
      this.pages.write(key, firstPage + page, span.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES));
    }
  }
}
