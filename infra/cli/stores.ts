import { resolve } from 'node:path';
import { Damage, StorageError } from '../../storage/store/errors.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { isFolder, locateStore, openStore, type Storage } from '../../storage/store/open-store.ts';
import type { Stamp } from '../../storage/store/versions.ts';
import { OperatorError } from '../process/operator-error.ts';
import { backUpStore, restoreStore, verifyStore } from '../process/store-operations.ts';
import { systemRuntime } from '../process/system-runtime.ts';

/** 1 is for a check that could not be finished. */
const DAMAGE_EXIT_CODE = 2;
const MIB = 1024 * 1024;

export function runVerify({ store }: { store: string }): Promise<void> {
  return withStores(store, async (storage) => {
    const { damage, manifests, sstableObjects, logSlots, backups } = await verifyStore(storage, systemRuntime);
    for (const backup of backups) console.log(`Found ${describe(backup)}.`);
    for (const { key, problem } of damage) console.log(`DAMAGED ${key}: ${problem}`);
    const counts = [count(manifests, 'manifest'), count(sstableObjects, 'SSTable object'), count(logSlots, 'log slot')];
    console.log(`Checked the catalog and usage, ${counts.join(', ')}.`);
    console.log(damage.length === 0 ? 'All is whole.' : `Damaged or missing: ${count(damage.length, 'object')}.`);
    if (damage.length > 0) process.exitCode = DAMAGE_EXIT_CODE;
  });
}

export function runBackup({ store, to }: { store: string; to: string }): Promise<void> {
  return withStores(store, async (source, openTarget) => {
    const sent = { objects: 0, bytes: 0 };
    const backup = await backUpStore(source, async () => counting((await openTarget(to)).objects, sent), systemRuntime);
    const size = `${(sent.bytes / MIB).toFixed(1)} MiB`;
    console.log(`Made ${describe(backup)}, in ${to}. Sent ${count(sent.objects, 'object')}, ${size}.`);
  });
}

export function runRestore({ from, store, backup }: { from: string; store: string; backup?: number }): Promise<void> {
  return withStores(from, async ({ objects }, openTarget) => {
    const restored = await restoreStore(objects, () => openTarget(store), systemRuntime, backup);
    console.log(`Restored ${describe(restored)}, to ${store}. It has no history from before that time.`);
  });
}

async function withStores(
  sourceUrl: string,
  work: (source: Storage, openTarget: (url: string) => Promise<Storage>) => Promise<void>,
): Promise<void> {
  const opened: Storage[] = [];
  const keep = (storage: Storage): Storage => {
    opened.push(storage);
    return storage;
  };
  try {
    await work(keep(await locateStore(sourceUrl, systemRuntime)), async (url) => {
      refuseOverlap(sourceUrl, url);
      return keep(await openStore(url, systemRuntime));
    });
  } catch (cause) {
    throw cause instanceof StorageError ? new OperatorError(explain(cause, sourceUrl), { cause }) : cause;
  } finally {
    for (const storage of opened) storage.close();
  }
}

function refuseOverlap(...urls: [string, string]): void {
  const [first, second] = urls.map((url) => (isFolder(url) ? resolve(url) : url).replace(/[\\/]*$/, '/'));
  if (!first.startsWith(second) && !second.startsWith(first)) return;
  throw new OperatorError(`${urls[0]} and ${urls[1]} overlap. Keep a store and its backups apart.`);
}

/** An error with no cause is a refusal of ours, which has its own advice. */
function explain(error: StorageError, sourceUrl: string): string {
  const problem = error.message.replaceAll(/\s+/g, ' ').replace(/\.$/, '');
  if (error instanceof Damage)
    return `${problem}. "ebbdb verify --store ${sourceUrl}" lists all that is damaged there.`;
  if (error.cause === undefined) return `${problem}.`;
  return `${problem}. Check the places given, and for a bucket the AWS_* variables. It is safe to run this again.`;
}

function counting(objects: ObjectStore, sent: { objects: number; bytes: number }): ObjectStore {
  return {
    create(key, bytes) {
      sent.objects++;
      sent.bytes += bytes.length;
      return objects.create(key, bytes);
    },
    get: (key) => objects.get(key),
    getRange: (key, offset, length) => objects.getRange(key, offset, length),
    list: (prefix, limit) => objects.list(prefix, limit),
    delete: (key) => objects.delete(key),
    close: () => objects.close(),
  };
}

function describe({ number, timeMs }: Stamp): string {
  return `backup ${number}, of ${new Date(timeMs).toISOString()}`;
}

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
