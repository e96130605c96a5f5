import { expect, test, vi } from 'vitest';
import { withCatalogReader } from '../../control-plane/backup/catalog-reader.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { Collector } from '../../storage/collection/collector.ts';
import { type HeldRequest, ScriptedStore } from '../durability/rig/scripted-store.ts';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import {
  backUp,
  damagedKeys,
  keysOf,
  newPlace,
  type Place,
  placeOn,
  REPLICATION,
  restored,
  rowsOf,
  run,
  serve,
} from './rig.ts';

const PARTS = 12;
const HOUR_MS = 3_600_000;

interface Scene {
  readonly source: Place;
  readonly database: TestDatabase;
  /** The command's own link to the source. */
  readonly link: ScriptedStore;
}

async function stage(): Promise<Scene> {
  const source = await newPlace();
  const database = await serve(source, { shards: 4 });
  for (const keyspace of ['early', 'late']) {
    await run(
      database,
      `CREATE KEYSPACE ${keyspace} ${REPLICATION}`,
      `CREATE TABLE ${keyspace}.t (k int PRIMARY KEY, v int)`,
    );
  }
  await writeBatch(database, 1, 'early');
  return { source, database, link: new ScriptedStore(source.objects) };
}

function writeBatch(database: TestDatabase, value: number, ...keyspaces: string[]): Promise<void> {
  const inserts = keyspaces.flatMap((keyspace) =>
    Array.from({ length: PARTS }, (_, key) => `INSERT INTO ${keyspace}.t (k, v) VALUES (${key}, ${value});`),
  );
  return run(database, `BEGIN BATCH ${inserts.join(' ')} APPLY BATCH`);
}

async function valuesIn(backups: Place, keyspace: string): Promise<unknown[]> {
  return (await rowsOf(await serve(await restored(backups)), `SELECT v FROM ${keyspace}.t`)).map(({ v }) => v);
}

async function reached(request: HeldRequest): Promise<void> {
  await vi.waitFor(() => expect(request.caught).toBe(true), { interval: 2, timeout: 10_000 });
}

/** A pass that keeps no history at all. */
function collect(source: Place): Promise<number> {
  return withCatalogReader(source.objects, systemRuntime, async (readCatalog) => {
    const { logs, shards } = await readCatalog();
    const advance = async () => shards.map((shard) => ({ ...shard, horizonMs: Infinity }));
    return (await new Collector(source.objects, systemRuntime).collect({ logs: () => logs, advance })).deletedObjects;
  });
}

test('shards that wake between the reading of manifests and that of the log are in the cut', async () => {
  const [{ database, link }, backups] = [await stage(), await newPlace()];
  const logEnd = link.hold('list wal/');
  const backup = backUp(placeOn(link), backups);
  await reached(logEnd);
  await writeBatch(database, 2, 'early', 'late');
  await logEnd.reply();
  await backup;
  expect(await valuesIn(backups, 'early')).toEqual(Array(PARTS).fill(2));
  expect(await valuesIn(backups, 'late')).toEqual(Array(PARTS).fill(2));
});

test('what is written, flushed and compacted after the log was read stays out of the cut', async () => {
  const [{ database, link }, backups] = [await stage(), await newPlace()];
  const logEnd = link.hold('list wal/');
  const backup = backUp(placeOn(link), backups);
  await reached(logEnd);
  await logEnd.land();
  await writeBatch(database, 2, 'early', 'late');
  for (const keyspace of ['early', 'late']) await database.flush(keyspace).then(() => database.compact(keyspace));
  await logEnd.reply();
  await backup;
  expect(await valuesIn(backups, 'early')).toEqual(Array(PARTS).fill(1));
  expect(await valuesIn(backups, 'late')).toEqual([]);
});

test('rows that move to another table while the log is read are in one of the two', async () => {
  const [{ database, link }, backups] = [await stage(), await newPlace()];
  const logEnd = link.hold('list wal/');
  const backup = backUp(placeOn(link), backups);
  await reached(logEnd);
  await logEnd.land();
  await writeBatch(database, 1, 'late');
  await run(database, 'TRUNCATE early.t');
  await logEnd.reply();
  await backup;
  expect(await valuesIn(backups, 'late')).toEqual(Array(PARTS).fill(1));
});

test('a process that takes the store over during a backup costs it no write', async () => {
  const [{ source, database, link }, backups] = [await stage(), await newPlace()];
  const logEnd = link.hold('list wal/');
  const backup = backUp(placeOn(link), backups);
  await reached(logEnd);
  await database.close();
  const successor = await startTestDatabase({ store: () => source });
  await writeBatch(successor, 2, 'early', 'late');
  await logEnd.reply();
  await backup;
  await successor.close();
  expect(await valuesIn(backups, 'early')).toEqual(Array(PARTS).fill(2));
});

test('collection deletes nothing while a backup runs, and goes on after it', async () => {
  const [{ source, database, link }, backups] = [await stage(), await newPlace()];
  await database.flush('early');
  await writeBatch(database, 2, 'early');
  const firstSlot = link.hold(`get ${(await keysOf(source, 'wal/'))[0]}`);
  const backup = backUp(placeOn(link), backups);
  await reached(firstSlot);
  await writeBatch(database, 3, 'early');
  await database.flush('early');
  await database.compact('early');
  expect(await collect(source)).toBe(0);
  await firstSlot.reply();
  await backup;

  expect(await collect(source)).toBeGreaterThan(0);
  expect(await valuesIn(backups, 'early')).toEqual(Array(PARTS).fill(2));
  const changes = link.requests.filter((request) => /^(create|delete) /.test(request));
  expect(changes.map((request) => request.split('/')[0])).toEqual(['create holds', 'delete holds']);
});

test('verify writes nothing, and does not take what collection deletes under it for damage', async () => {
  const { source, database, link } = await stage();
  await database.flush('early');
  const before = await keysOf(source, 'sst/');
  const sstable = link.hold('get sst/');
  const verifying = damagedKeys(placeOn(link));
  await reached(sstable);

  await writeBatch(database, 2, 'early');
  await database.flush('early');
  await database.compact('early');
  await database.request('PATCH', '/v1/keyspaces/early', { retentionSeconds: 0 });
  await database.close();
  const runtime = new JumpingRuntime();
  await serve(source, { runtime });
  runtime.jump(HOUR_MS);
  await vi.waitFor(async () => expect(await keysOf(source, 'sst/')).toEqual(expect.not.arrayContaining([before[0]])));

  await sstable.reply();
  expect(await verifying).toEqual([]);
  expect(link.requests.filter((request) => /^(create|delete) /.test(request))).toEqual([]);
});
