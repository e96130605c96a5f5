import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Runtime } from '../runtime/runtime.ts';
import type { Disk, DiskFile } from './disk.ts';
import { missing, StorageError } from './errors.ts';
import { type Creation, creationOf, type ListedObject, type ObjectStore, wholeRange } from './object-store.ts';
import { uniqueId } from './unique-id.ts';

/** Node raises its limit on descriptors to the hard one, which is at least 4,096 on Linux. Sockets need them too. */
const OPEN_FILES = 1024;
/** Up to here, reading from the page cache costs less than a trip to the thread pool. */
const BLOCKING_READ_BYTES = 128 * 1024;
const REMEMBERED_DIRECTORIES = 4096;
/** Where an object is written before it gets its name. A crash may leave files there, which nothing reads. */
export const STAGING = 'staging';

/** Objects as files under a folder of a local file system, which several processes may share. */
export class FolderStore implements ObjectStore {
  /** Only blocking reads use these, so none is closed under a read. */
  private readonly openFiles = new LRUCache<string, DiskFile>({ max: OPEN_FILES, dispose: (file) => file.close() });
  private readonly durableDirectories = new LRUCache<string, true>({ max: REMEMBERED_DIRECTORIES });

  /** `root` is an absolute path. */
  constructor(
    private readonly root: string,
    readonly disk: Disk,
    private readonly runtime: Runtime,
  ) {}

  pathOf(key: string): string {
    if (key.split(/[/\\]/).includes('..')) throw new RangeError(`The key ${key} leads out of the store`);
    return join(this.root, key);
  }

  async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const path = this.pathOf(key);
    try {
      if (await this.publish(path, bytes)) return 'mine';
      const stored = await this.get(key);
      return stored === undefined ? 'theirs' : creationOf(bytes, stored);
    } catch (cause) {
      throw new StorageError('outcome_unknown', `Could not write ${path}`, cause);
    }
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const path = this.pathOf(key);
    try {
      const sizeBytes = this.disk.sizeBytes(path);
      if (sizeBytes === undefined) return undefined;
      // Whoever linked the file may have died before syncing its name, and the caller is about to rely on it.
      await this.disk.syncDirectory(dirname(path));
      return await this.read(path, 0, sizeBytes);
    } catch (cause) {
      throw unreadable(path, cause);
    }
  }

  getRange(key: string, offset: number, length: number): Uint8Array | Promise<Uint8Array> {
    if (length <= BLOCKING_READ_BYTES) return wholeRange(key, this.readNow(key, offset, length), length);
    return this.read(this.pathOf(key), offset, length).then(
      (found) => wholeRange(key, found, length),
      (cause) => Promise.reject(unreadable(key, cause)),
    );
  }

  async list(prefix: string, limit = Number.POSITIVE_INFINITY): Promise<ListedObject[]> {
    const listed: ListedObject[] = [];
    try {
      await this.listInto(listed, prefix, limit);
    } catch (cause) {
      throw unreadable(prefix, cause);
    }
    return listed;
  }

  async delete(key: string): Promise<void> {
    const path = this.pathOf(key);
    try {
      await this.disk.unlink(path);
    } catch (cause) {
      throw new StorageError('outcome_unknown', `Could not delete ${path}`, cause);
    }
    this.openFiles.delete(key);
  }

  close(): void {
    this.openFiles.clear();
  }

  /** Opens an object that must exist. The caller closes it. */
  openFile(key: string, access: 'read' | 'write'): DiskFile {
    const file = this.disk.open(this.pathOf(key), access);
    if (file === undefined) throw missing(key);
    return file;
  }

  /** A link, unlike an exclusive open, never shows half a file, and unlike a rename never replaces one. */
  private async publish(path: string, bytes: Uint8Array): Promise<boolean> {
    const staged = join(this.root, STAGING, uniqueId(this.runtime));
    await this.ensureDirectory(dirname(staged));
    await this.ensureDirectory(dirname(path));
    const file = this.disk.create(staged);
    try {
      await file.write(bytes, 0);
      await file.sync();
      if (!(await this.disk.link(staged, path))) return false;
      await this.disk.syncDirectory(dirname(path));
      return true;
    } finally {
      file.close();
      await this.disk.unlink(staged);
    }
  }

  /** Inside the store, a directory that exists is synced all the same: its maker may have died before doing so. */
  private async ensureDirectory(path: string): Promise<void> {
    if (this.durableDirectories.get(path) || path === dirname(path)) return;
    if (path.length < this.root.length && this.disk.sizeBytes(path) !== undefined) return;
    await this.ensureDirectory(dirname(path));
    await this.disk.makeDirectory(path);
    await this.disk.syncDirectory(dirname(path));
    this.durableDirectories.set(path, true);
  }

  private async read(path: string, offset: number, length: number): Promise<Uint8Array | undefined> {
    const file = this.disk.open(path, 'read');
    if (file === undefined) return undefined;
    try {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, await file.read(bytes, offset));
    } finally {
      file.close();
    }
  }

  private readNow(key: string, offset: number, length: number): Uint8Array {
    try {
      let file = this.openFiles.get(key);
      if (file === undefined) {
        file = this.openFile(key, 'read');
        this.openFiles.set(key, file);
      }
      const bytes = Buffer.allocUnsafe(length);
      const bytesRead = file.readNow(bytes, offset);
      return bytesRead === length ? bytes : bytes.subarray(0, bytesRead);
    } catch (cause) {
      throw unreadable(key, cause);
    }
  }

  private async listInto(listed: ListedObject[], prefix: string, limit: number): Promise<void> {
    const names = await this.disk.listDirectory(this.pathOf(prefix));
    // File browsers leave hidden files in folders that they show.
    for (const name of names.filter((name) => !name.startsWith('.')).sort()) {
      if (listed.length >= limit) return;
      const key = prefix + name;
      if (name.endsWith('/')) {
        await this.listInto(listed, key, limit);
      } else {
        const sizeBytes = this.disk.sizeBytes(this.pathOf(key));
        if (sizeBytes !== undefined) listed.push({ key, sizeBytes });
      }
    }
  }
}

function unreadable(name: string, cause: unknown): StorageError {
  return cause instanceof StorageError ? cause : new StorageError('unavailable', `Could not read ${name}`, cause);
}
