import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import type { SSTableReference } from '../../storage/sstable/reference.ts';
import type { Storage } from '../../storage/store/open-store.ts';
import { hasS3, type StoreKind } from '../harness/stores.ts';
import {
  backUp,
  copyOf,
  damagedKeys,
  keysOf,
  newPlace,
  type Place,
  REPLICATION,
  restore,
  rowsOf,
  run,
  serve,
} from './rig.ts';

const ROWS = 30;
const REMOVE = null;
/** Within the checksummed part of every kind of object. */
const NEAR_START = 20;

/** An object, and which of its bytes to change. */
type Harm = readonly [key: string, offset: number | typeof REMOVE];

/** What a crash leaves of a keyspace with two flushes and a log tail. */
async function crashedStore(kind: StoreKind): Promise<Place> {
  const place = await newPlace(kind);
  const first = await serve(place);
  await run(
    first,
    `CREATE KEYSPACE ks ${REPLICATION}`,
    'CREATE TABLE ks.t (k int PRIMARY KEY, b blob, e vector<float, 2>)',
    "CREATE INDEX ON ks.t (e) USING 'sai'",
  );
  const insert = (key: number) =>
    `INSERT INTO ks.t (k, b, e) VALUES (${key}, 0x${randomBytes(16_000).toString('hex')}, [1, ${key}])`;
  // Each stop appends to the usage journal.
  await run(first, insert(0));
  await first.close();
  const second = await serve(place);
  await run(second, insert(1));
  await second.close();
  const third = await serve(place);
  for (let key = 2; key < ROWS; key++) await run(third, insert(key));
  const crashed = await copyOf(place, kind);
  await third.close();
  return crashed;
}

async function harm({ objects }: Storage, [key, offset]: Harm): Promise<void> {
  const bytes = Buffer.from((await objects.get(key)) as Uint8Array);
  await objects.delete(key);
  if (offset === REMOVE) return;
  bytes[offset] ^= 1;
  await objects.create(key, bytes);
}

async function readAll(place: Place): Promise<number[]> {
  const database = await serve(place);
  const nearest = await rowsOf(database, 'SELECT k FROM ks.t ORDER BY e ANN OF [1, 1] LIMIT 100');
  return [nearest.length, (await rowsOf(database, 'SELECT * FROM ks.t')).length];
}

async function partsOf(place: Storage) {
  const manifests = await keysOf(place, 'shard/');
  const newest = await manifestsOf<SSTableReference>(place.objects, systemRuntime, manifests[0].split('/')[1]).newest();
  const { sstables, owner } = (newest as NonNullable<typeof newest>).body;
  const [sstable, otherSSTable] = sstables.filter(({ attachments }) => Object.keys(attachments).length > 0);
  // In key order the oldest come last.
  const [firstOfLog, secondOfLog] = (await keysOf(place, `wal/${owner?.log}/`)).reverse();
  const [catalogEntry, usageEntry] = [
    (await keysOf(place, 'catalog/'))[2],
    (await keysOf(place, 'usage/')).at(-1) as string,
  ];
  return { manifests, sstable, otherSSTable, firstOfLog, secondOfLog, catalogEntry, usageEntry };
}

const KINDS: StoreKind[] = hasS3 ? ['folder', 'memory', 's3'] : ['folder', 'memory'];

describe.each(KINDS)('in a %s store', (kind) => {
  test('verify names each kind of damage, and so does the error of whoever needs the object', async () => {
    const crashed = await crashedStore(kind);
    const { manifests, sstable, secondOfLog, catalogEntry, usageEntry } = await partsOf(crashed);
    const harms: Harm[] = [
      [sstable.key, sstable.offset + NEAR_START],
      [sstable.key, sstable.offset + sstable.index[0] + 2],
      [sstable.key, sstable.offset + Object.values(sstable.attachments)[0][0] + 2],
      [sstable.key, REMOVE],
      [manifests[0], NEAR_START],
      [secondOfLog, NEAR_START],
      [secondOfLog, 10_000],
      [secondOfLog, REMOVE],
      ...[catalogEntry, usageEntry].flatMap((key): Harm[] => [
        [key, NEAR_START],
        [key, REMOVE],
      ]),
    ];
    for (const each of harms) {
      const place = await copyOf(crashed, kind);
      await harm(place, each);
      expect(await damagedKeys(place)).toEqual([each[0]]);
      await expect(backUp(place, await newPlace())).rejects.toThrow(each[0]);
      await expect(readAll(place)).rejects.toThrow(each[0]);
    }
    expect(await damagedKeys(crashed)).toEqual([]);
    expect(await readAll(crashed)).toEqual([ROWS, ROWS]);
  }, 180_000);

  test('verify goes on after each damaged object', async () => {
    const place = await crashedStore(kind);
    const { manifests, sstable, otherSSTable, firstOfLog, secondOfLog, catalogEntry, usageEntry } =
      await partsOf(place);
    const harms: Harm[] = [
      [sstable.key, REMOVE],
      [otherSSTable.key, NEAR_START],
      [manifests[1], NEAR_START],
      [manifests[3], REMOVE],
      [firstOfLog, 10_000],
      [secondOfLog, NEAR_START],
      [usageEntry, REMOVE],
    ];
    for (const each of harms) await harm(place, each);
    expect(await damagedKeys(place)).toEqual(harms.map(([key]) => key).sort());

    await harm(place, [catalogEntry, NEAR_START]);
    expect(await damagedKeys(place)).toEqual(expect.arrayContaining([catalogEntry, sstable.key, firstOfLog]));
  });

  test('a shard that has lost all its manifests is an error, not an empty one', async () => {
    const place = await crashedStore(kind);
    const { manifests } = await partsOf(place);
    for (const key of manifests) await harm(place, [key, REMOVE]);
    expect(await damagedKeys(place)).toEqual(manifests.slice(-1));
    await expect(backUp(place, await newPlace())).rejects.toThrow(manifests.at(-1));
    await expect(readAll(place)).rejects.toThrow(manifests.at(-1));
  });

  test('verify names the lost end of a log that the catalog has as sealed', async () => {
    const place = await crashedStore(kind);
    const { firstOfLog } = await partsOf(place);
    await (await serve(place)).close();
    const log = await keysOf(place, `wal/${firstOfLog.split('/')[1]}/`);
    const last = kind === 'folder' ? (log.find((key) => key.endsWith('/end')) as string) : log[1];
    await harm(place, [last, REMOVE]);
    expect(await damagedKeys(place)).toEqual([last]);
  });
});

test('verify names a damaged snapshot, and the entries that only a snapshot tells of', async () => {
  const place = await newPlace();
  const database = await serve(place);
  for (let tenant = 0; tenant < 130; tenant++) {
    await database.request('POST', '/v1/admin/tenants', { id: `tenant${tenant}` }, database.adminToken);
  }
  await database.close();
  const [snapshot] = await keysOf(place, 'catalog-snapshot/');
  const covered = snapshot.replace('-snapshot', '');
  const lost = await copyOf(place);
  for (const key of await keysOf(lost, 'catalog/')) if (key <= covered) await harm(lost, [key, REMOVE]);
  expect(await damagedKeys(lost)).toEqual([covered]);

  await harm(place, [snapshot, NEAR_START]);
  expect(await damagedKeys(place)).toEqual([snapshot]);
  await expect(serve(place)).rejects.toThrow(snapshot);
});

test('every object of a backup, damaged or removed, is named by verify and by restore', async () => {
  const backups = await newPlace();
  await backUp(await crashedStore('memory'), backups);
  for (const key of await keysOf(backups)) {
    // Without its label or its record there is no backup to speak of.
    for (const offset of /label|record/.test(key) ? [NEAR_START] : [NEAR_START, REMOVE]) {
      const [place, target] = [await copyOf(backups), await newPlace()];
      await harm(place, [key, offset]);
      expect(await damagedKeys(place)).toEqual([key]);
      await expect(restore(place, target)).rejects.toThrow(key);
      expect(await keysOf(target, 'restore/')).not.toContain('restore/done');
    }
  }
});
