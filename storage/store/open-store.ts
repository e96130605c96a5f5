import { resolve } from 'node:path';
import { BucketLogStore } from '../log/bucket-log-store.ts';
import { FolderLogStore } from '../log/folder-log-store.ts';
import type { LogSettings, LogStore } from '../log/log-store.ts';
import { Sealer } from '../log/sealer.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { CachedStore, type CacheSettings } from './cached-store.ts';
import type { Disk } from './disk.ts';
import { StorageError } from './errors.ts';
import { FolderStore } from './folder-store.ts';
import { MemoryStore } from './memory-store.ts';
import type { ObjectStore } from './object-store.ts';
import { checkStore } from './self-check.ts';
import { systemDisk } from './system-disk.ts';

/** One process's way into a store. */
export interface Storage {
  readonly objects: ObjectStore;
  readonly logs: LogStore;
  /** `sealer.seal(logId)` fences a log for good. */
  readonly sealer: Sealer;
  close(): void;
}

const S3_LOG: LogSettings = { leaseMs: 2000, slotsInFlight: 8, intervalMs: 50 };
const MEMORY_LOG: LogSettings = { leaseMs: 50, slotsInFlight: 4, intervalMs: 0 };

/** Opens and checks `s3://bucket/prefix`, or a folder, which is made if need be. A bucket must exist; only it is cached. */
export async function openStore(url: string, runtime: Runtime, cache?: CacheSettings): Promise<Storage> {
  const storage = await locateStore(url, runtime, cache);
  try {
    await checkStore(storage.objects, runtime);
    return storage;
  } catch (cause) {
    storage.close();
    throw new StorageError('unusable_store', `Cannot use the store ${url}`, cause);
  }
}

/** For those who decide no race in the store, and so need not check it. It writes nothing, not even a folder. */
export async function locateStore(url: string, runtime: Runtime, cache?: CacheSettings): Promise<Storage> {
  return isFolder(url) ? folderStorage(url, runtime) : s3Storage(url, runtime, cache);
}

export function isFolder(url: string): boolean {
  return !/^[a-z][a-z\d+.-]+:/i.test(url);
}

export function folderStorage(path: string, runtime: Runtime, disk: Disk = systemDisk): Storage {
  const objects = new FolderStore(resolve(path), disk, runtime);
  const logs = new FolderLogStore(objects, runtime);
  return { objects, logs, sealer: new Sealer(logs, runtime), close: () => objects.close() };
}

/** Keeps its objects through `close`, so a test can restart on it. */
export function memoryStorage(runtime: Runtime, objects: ObjectStore = new MemoryStore(), log = MEMORY_LOG): Storage {
  const logs = new BucketLogStore(objects, log);
  return { objects, logs, sealer: new Sealer(logs, runtime), close: () => objects.close() };
}

async function s3Storage(url: string, runtime: Runtime, cache: CacheSettings | undefined): Promise<Storage> {
  const match = /^s3:\/\/([^/]+)\/?(.*?)\/*$/.exec(url);
  if (match === null) {
    throw new StorageError('unusable_store', `Cannot use the store ${url}: give a folder, or s3://bucket/prefix`);
  }
  const [, bucket, folder] = match;
  const prefix = folder === '' ? '' : `${folder}/`;
  // The SDK takes longer to load than everything else together.
  const { S3Store } = await import('./s3-store.ts');
  const remote = new S3Store(bucket, prefix, runtime);
  const objects = cache === undefined ? remote : new CachedStore(remote, cache, runtime);
  // The log has its own sockets, so that a commit never queues behind a scan.
  const slots = new S3Store(bucket, prefix, runtime);
  const logs = new BucketLogStore(slots, S3_LOG);
  const close = (): void => {
    objects.close();
    slots.close();
  };
  return { objects, logs, sealer: new Sealer(logs, runtime), close };
}
