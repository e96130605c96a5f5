import { rm } from 'node:fs/promises';
import { onTestFinished } from 'vitest';
import { backUpStore, restoreStore, verifyStore } from '../../infra/process/store-operations.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { locateStore, memoryStorage, type Storage } from '../../storage/store/open-store.ts';
import { forEachAhead } from '../../storage/store/read-ahead.ts';
import type { Stamp } from '../../storage/store/versions.ts';
import { scratchFolder } from '../durability/rig/scratch-folder.ts';
import { startTestDatabase, type TestDatabase, type TestDatabaseOptions } from '../harness/database.ts';
import { copyObjects, type StoreKind, testStoreUrl } from '../harness/stores.ts';

export const REPLICATION = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";

/** An empty place that lasts as long as the running test. Memory lays out its logs as a bucket does. */
export interface Place extends Storage {
  /** A way in of its own, as another process would have. */
  connect(): Promise<Storage>;
  destroy(): Promise<void>;
}

export async function newPlace(kind: StoreKind = 'memory'): Promise<Place> {
  if (kind === 'memory') return placeOn(new MemoryStore());
  const url = await testStoreUrl(kind, await scratchFolder());
  const connect = (): Promise<Storage> => locateStore(url, systemRuntime);
  const storage = await connect();
  onTestFinished(() => storage.close());
  const destroy = (): Promise<void> => (kind === 's3' ? deleteAll(storage.objects) : rm(url, { recursive: true }));
  return { ...storage, connect, destroy };
}

export function placeOn(objects: ObjectStore): Place {
  const storage = memoryStorage(systemRuntime, objects);
  return { ...storage, connect: async () => memoryStorage(systemRuntime, objects), destroy: () => deleteAll(objects) };
}

export async function serve(place: Place, options: TestDatabaseOptions = {}): Promise<TestDatabase> {
  const storage = await place.connect();
  const database = await startTestDatabase({ ...options, store: () => storage });
  onTestFinished(() => database.close());
  return database;
}

export function backUp(source: Storage, target: Storage): Promise<Stamp> {
  return backUpStore(source, async () => target.objects, systemRuntime);
}

export function restore(source: Storage, target: Storage, backupNumber?: number): Promise<Stamp> {
  return restoreStore(source.objects, async () => target, systemRuntime, backupNumber);
}

export async function restored(source: Storage, backupNumber?: number, kind?: StoreKind): Promise<Place> {
  const place = await newPlace(kind);
  await restore(source, place, backupNumber);
  return place;
}

export async function damagedKeys(storage: Storage): Promise<string[]> {
  return (await verifyStore(storage, systemRuntime)).damage.map(({ key }) => key);
}

export async function keysOf({ objects }: Storage, prefix = ''): Promise<string[]> {
  return (await objects.list(prefix)).map(({ key }) => key);
}

/** Of a database that is idle, this is what a crash would leave. */
export async function copyOf(source: Storage, kind?: StoreKind): Promise<Place> {
  const copy = await newPlace(kind);
  await copyObjects(source.objects, copy.objects);
  return copy;
}

export async function rowsOf(database: TestDatabase, cql: string): Promise<Record<string, unknown>[]> {
  const rows: Record<string, unknown>[] = [];
  let pageState: string | null = null;
  do {
    const page = await database.query(cql, undefined, { pageState });
    rows.push(...page.rows);
    pageState = page.pageState;
  } while (pageState !== null);
  return rows;
}

export async function run(database: TestDatabase, ...statements: string[]): Promise<void> {
  for (const statement of statements) await database.query(statement);
}

async function deleteAll(objects: ObjectStore): Promise<void> {
  await forEachAhead(await objects.list(''), ({ key }) => objects.delete(key));
}
