import { randomBytes } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { StorageError } from '../../storage/store/errors.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import type { Creation } from '../../storage/store/object-store.ts';
import type { TestDatabase } from '../harness/database.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import {
  backUp,
  copyOf,
  damagedKeys,
  keysOf,
  newPlace,
  type Place,
  placeOn,
  REPLICATION,
  restore,
  restored,
  rowsOf,
  run,
  serve,
} from './rig.ts';

const DAY_MS = 86_400_000;

/** Counts what it is sent, and can go away for good at one of its writes. */
class FailingStore extends MemoryStore {
  sent: { key: string; sizeBytes: number }[] = [];
  writesLeft = Infinity;

  override async create(key: string, bytes: Uint8Array): Promise<Creation> {
    if (this.writesLeft-- <= 0) throw new StorageError('outcome_unknown', 'The store is away');
    this.sent.push({ key, sizeBytes: bytes.length });
    return super.create(key, bytes);
  }

  /** The keys sent since the last call. */
  takeKeys(prefix: string): string[] {
    return this.sent.splice(0).flatMap(({ key }) => (key.startsWith(prefix) ? [key] : []));
  }
}

async function shop(): Promise<{ source: Place; database: TestDatabase }> {
  const source = await newPlace();
  const database = await serve(source, { shards: 2 });
  await run(database, `CREATE KEYSPACE shop ${REPLICATION}`, 'CREATE TABLE shop.t (k int PRIMARY KEY, v int, b blob)');
  await insert(database, 0, 8);
  await database.flush('shop');
  await insert(database, 8, 12);
  return { source, database };
}

async function insert(database: TestDatabase, from: number, to: number): Promise<void> {
  for (let key = from; key < to; key++) {
    const blob = `0x${randomBytes(20_000).toString('hex')}`;
    await database.query('INSERT INTO shop.t (k, v, b) VALUES (?, ?, ?)', [key, key % 3, blob]);
  }
}

async function countIn(place: Place): Promise<number> {
  const database = await serve(place);
  const rows = await rowsOf(database, 'SELECT k FROM shop.t');
  await database.close();
  return rows.length;
}

test('a later backup sends only what is new', async () => {
  const { source, database } = await shop();
  const target = new FailingStore();
  const bytesSentBy = async (): Promise<number> => {
    target.sent = [];
    await backUp(source, placeOn(target));
    return target.sent.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  };
  expect(await bytesSentBy()).toBeGreaterThan(12 * 20_000);
  expect(await bytesSentBy()).toBeLessThan(2000);

  await insert(database, 12, 13);
  expect(await bytesSentBy()).toBeLessThan(23_000);
  const before = await keysOf(source, 'sst/');
  await database.flush('shop');
  await bytesSentBy();
  const flushed = (await keysOf(source, 'sst/')).filter((key) => !before.includes(key));
  expect(target.takeKeys('sst/').sort()).toEqual(flushed);

  const counts = [];
  for (const number of [1, 2, 3, 4]) counts.push(await countIn(await restored(placeOn(target), number)));
  expect(counts).toEqual([12, 12, 13, 13]);
});

test('a log tail of many pieces comes back in either layout', async () => {
  const [{ source, database }, backups] = [await shop(), await newPlace()];
  for (let key = 12; key < 20; key++) {
    await database.query('INSERT INTO shop.t (k, b) VALUES (?, ?)', [key, `0x${'ab'.repeat(1_200_000)}`]);
  }
  await backUp(source, backups);
  expect((await keysOf(backups, 'backup/log/')).length).toBeGreaterThan(1);
  for (const kind of ['folder', 'memory'] as const) expect(await countIn(await restored(backups, 1, kind))).toBe(20);
});

test('a backup that stops at any write leaves the earlier one whole, and resumes', async () => {
  const { source, database } = await shop();
  const target = new FailingStore();
  const backups = placeOn(target);
  await backUp(source, backups);
  await database.flush('shop');
  await run(database, 'ALTER TABLE shop.t ADD w int');
  await insert(database, 12, 14);

  target.sent = [];
  let failures = 0;
  for (target.writesLeft = 1; !(await backUp(source, backups).catch(() => undefined)); target.writesLeft = 1) {
    failures++;
    expect(await damagedKeys(backups)).toEqual([]);
    expect(await countIn(await restored(backups))).toBe(12);
  }
  expect(failures).toBeGreaterThan(4);
  const keys = target.takeKeys('');
  expect(new Set(keys).size).toBe(keys.length);
  expect(await countIn(await restored(backups))).toBe(14);
});

test('a restore that stops at any write is refused as a store, and resumes', async () => {
  const [{ source, database }, backups] = [await shop(), await newPlace()];
  await backUp(source, backups);
  const whole = new FailingStore();
  await restore(backups, placeOn(whole));
  await insert(database, 12, 13);
  await backUp(source, backups);

  for (let writes = 1; writes < whole.sent.length; writes++) {
    const target = new FailingStore();
    const place = placeOn(target);
    target.writesLeft = writes;
    await expect(restore(backups, place, 1)).rejects.toThrow('The store is away');
    target.writesLeft = Infinity;
    await expect(serve(place)).rejects.toThrow('an unfinished restore of backup 1');
    await expect(damagedKeys(place)).rejects.toThrow('an unfinished restore');
    await expect(restore(backups, place, 2)).rejects.toThrow('an unfinished restore of backup 1');

    expect((await restore(backups, place)).number).toBe(1);
    expect(await damagedKeys(place)).toEqual([]);
    expect(await countIn(place)).toBe(12);
  }
});

test('stores, backups and other files are never taken for each other', async () => {
  const [{ source, database }, backups, empty, files] = [
    await shop(),
    await newPlace(),
    await newPlace(),
    await newPlace(),
  ];
  await files.objects.create('notes.txt', Buffer.from('mine'));
  const handCopy = await copyOf(source);
  await run(database, 'ALTER TABLE shop.t ADD w int');
  await backUp(source, backups);
  const other = (await shop()).source;

  await expect(serve(backups)).rejects.toThrow('holds backups');
  await expect(backUp(empty, backups)).rejects.toThrow('holds nothing');
  await expect(backUp(backups, empty)).rejects.toThrow('holds backups');
  await expect(backUp(source, other)).rejects.toThrow('holds a working store');
  await expect(backUp(source, files)).rejects.toThrow('notes.txt');
  for (const stranger of [other, handCopy, await restored(backups)]) {
    await expect(backUp(stranger, backups)).rejects.toThrow('those of another store');
  }
  await expect(restore(source, empty)).rejects.toThrow('holds a working store');
  await expect(restore(backups, empty, 2)).rejects.toThrow('There is no backup 2. The newest is 1.');
  await expect(restore(backups, other)).rejects.toThrow('holds a working store');
  await expect(restore(backups, await restored(backups))).rejects.toThrow('holds a working store');
  await expect(restore(backups, files)).rejects.toThrow('notes.txt');
  expect([await keysOf(empty), await keysOf(files)]).toEqual([[], ['notes.txt']]);

  await backups.objects.delete('backup/label');
  await expect(serve(backups)).rejects.toThrow('no EbbDB catalog');
});

test('tokens, usage, branches, indexes and cold keyspaces come back, and history starts at the backup', async () => {
  const [{ source, database }, backups] = [await shop(), await newPlace('folder')];
  await run(database, 'CREATE INDEX ON shop.t (v)', `CREATE KEYSPACE gone ${REPLICATION}`);
  await database.request('POST', '/v1/keyspaces/shop/branches', { name: 'parent' });
  await run(database, 'DELETE FROM parent.t WHERE k = 0');
  await database.request('POST', '/v1/keyspaces/parent/branches', { name: 'child' });
  await database.flush('shop');
  await database.request('PATCH', '/v1/keyspaces/shop', { storageTier: 'cold' });
  const earlier = new Date().toISOString();
  await run(database, 'DROP KEYSPACE parent', 'DROP KEYSPACE gone');
  const { writeUnits } = await database.request<{ writeUnits: number }>('GET', '/v1/usage');
  await database.close();
  await backUp(source, backups);
  await source.destroy();

  const place = await restored(backups);
  expect(await keysOf(place, 'cold/')).not.toEqual([]);
  const copy = await serve(place);
  expect(await copy.request('GET', '/v1/usage', undefined, database.token)).toMatchObject({ writeUnits });
  expect(await copy.request('GET', '/v1/keyspaces/shop')).toMatchObject({ storageTier: 'cold' });
  expect(await rowsOf(copy, 'SELECT k FROM shop.t WHERE v = 0')).toHaveLength(4);
  expect(await rowsOf(copy, 'SELECT k FROM child.t WHERE v = 0')).toHaveLength(3);

  const branch = (keyspace: string, at: string) =>
    copy.request('POST', `/v1/keyspaces/${keyspace}/branches`, { name: 'past', at });
  await expect(branch('shop', earlier)).rejects.toThrow(/beyond the retention.*a time from/);
  await expect(branch('parent', earlier)).rejects.toThrow('no keyspace "parent"');
  const afterRestore = new Date().toISOString();
  await branch('shop', afterRestore);
  expect(await rowsOf(copy, 'SELECT k FROM past.t')).toHaveLength(12);
  expect([await damagedKeys(place), copy.errors]).toEqual([[], []]);
});

test('a restored store goes on through collection, and can be backed up in turn', async () => {
  const [{ source, database }, backups, later] = [await shop(), await newPlace(), await newPlace()];
  await database.request('POST', '/v1/keyspaces/shop/branches', { name: 'child' });
  await run(database, 'DROP KEYSPACE shop');
  await run(database, 'INSERT INTO child.t (k) VALUES (12)');
  await backUp(source, backups);

  const place = await restored(backups, 1, 'folder');
  const runtime = new JumpingRuntime();
  const copy = await serve(place, { runtime });
  await copy.request('POST', '/v1/keyspaces/child/branches', { name: 'shop', at: new Date().toISOString() });
  await copy.flush('child');
  const [restoredLog] = (await keysOf(place, 'wal/')).filter((key) => key.endsWith('/end'));
  runtime.jump(8 * DAY_MS);
  await vi.waitFor(
    async () => expect(await keysOf(place, restoredLog.replace(/end$/, 'segment/'))).toEqual([]),
    10_000,
  );
  await backUp(place, later);
  expect([await damagedKeys(place), copy.errors]).toEqual([[], []]);
  expect(await countIn(await restored(later))).toBe(13);
});
