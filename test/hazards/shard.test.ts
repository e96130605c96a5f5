import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { memoryStorage } from '../../storage/store/open-store.ts';
import { type HeldRequest, ScriptedStore } from '../durability/rig/scripted-store.ts';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';

const HOUR_MS = 3_600_000;

let bucket: MemoryStore;
let link: ScriptedStore;
let database: TestDatabase;
let skewMs: number;

async function start(shards = 1): Promise<void> {
  const runtime = { ...systemRuntime, wallMs: () => Date.now() + skewMs };
  link = new ScriptedStore(bucket);
  const started = await startTestDatabase({ runtime, shards, store: () => memoryStorage(runtime, link) });
  onTestFinished(() => started.close());
  database = started;
}

/** Goes on with a new database, on what the store holds now. */
async function crash(): Promise<void> {
  const before = bucket;
  bucket = new MemoryStore();
  for (const { key } of await before.list('')) await bucket.create(key, (await before.get(key)) as Uint8Array);
  await start();
}

const run = (cql: string) => database.query(cql, [], { keyspace: 'shop' });
const createKeyspace = () =>
  database.query("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
const values = async (table = 'items') => (await run(`SELECT v FROM ${table}`)).rows.map(({ v }) => Number(v));
const caught = (request: HeldRequest) => vi.waitUntil(() => request.caught, { interval: 1, timeout: 30_000 });

beforeEach(async () => {
  bucket = new MemoryStore();
  skewMs = 0;
  await start();
  await createKeyspace();
  await run('CREATE TABLE items (k int PRIMARY KEY, v int)');
  await run('CREATE TABLE totals (k int PRIMARY KEY, v counter)');
  await run('INSERT INTO items (k, v) VALUES (1, 9)');
});

test('H5: a write that is made while a flush uploads survives a crash', async () => {
  const upload = link.hold('create sst/');
  const flush = database.flush('shop');
  await caught(upload);
  await run('UPDATE items SET v = 2 WHERE k = 1');
  await upload.reply();
  await flush;
  await crash();
  expect(await values()).toEqual([2]);
});

test('H6: the writes of an owner whose clock is behind are seen', async () => {
  skewMs = HOUR_MS;
  await run('UPDATE items SET v = 3 WHERE k = 1');
  skewMs = 0;
  await crash();
  await run('UPDATE items SET v = 2 WHERE k = 1');
  expect(await values()).toEqual([2]);
});

test("H6: a conditional write lands above a client's timestamp, which does not move the clock", async () => {
  const ahead = (Date.now() + HOUR_MS) * 1000;
  await run(`UPDATE items USING TIMESTAMP ${ahead} SET v = 3 WHERE k = 1`);
  await run('UPDATE items SET v = 2 WHERE k = 1 IF v = 3');
  expect(await values()).toEqual([2]);
  await run('UPDATE items SET v = 1 WHERE k = 2');
  const [{ stamp }] = (await run('SELECT writetime(v) AS stamp FROM items WHERE k = 2')).rows;
  expect(Number(stamp)).toBeLessThan(ahead);
});

test('H6: an append follows, and does not replace, those of a batch that the last owner left half done', async () => {
  bucket = new MemoryStore();
  await start(2);
  await createKeyspace();
  await run('CREATE TABLE lists (k int PRIMARY KEY, v list<int>)');
  // These two keys are in different shards.
  const append = (v: number) => [1, 3].map((k) => `UPDATE lists SET v = v + [${v}] WHERE k = ${k};`);
  skewMs = HOUR_MS;
  for (const statement of append(1)) await run(statement);
  skewMs = 0;
  const [intent, delivery] = [link.hold('create wal/'), link.hold('create wal/')];
  const batch = run(`BEGIN BATCH ${[2, 3, 4, 5, 6, 7].flatMap(append).join(' ')} APPLY BATCH`);
  await caught(intent);
  await intent.reply();
  await caught(delivery);
  await crash();
  await delivery.reply();
  await batch;

  for (const statement of append(8)) await run(statement);
  expect((await run('SELECT v FROM lists')).rows).toEqual(Array(2).fill({ v: [1, 2, 3, 4, 5, 6, 7, 8] }));
});

test('H15: an increment whose reply was lost is a write timeout, and counts once', async () => {
  const slot = link.hold('create wal/');
  const failure = run('UPDATE totals SET v = v + 1 WHERE k = 1').catch(({ code }) => code);
  await caught(slot);
  await slot.land();
  slot.fail();
  expect(await failure).toBe('write_timeout');
  expect(await values('totals')).toEqual([1]);
});

test('H17: replay does not start a TTL anew', async () => {
  await run('UPDATE items USING TTL 3000 SET v = 2 WHERE k = 1');
  skewMs = HOUR_MS;
  await crash();
  expect(await values()).toEqual([0]);
});

test.each([
  ['truncated', ['TRUNCATE items']],
  ['dropped and made again', ['DROP TABLE items', 'CREATE TABLE items (k int PRIMARY KEY, v int)']],
])('H19: replay brings no row back to a table that was %s', async (_, statements) => {
  await run(`UPDATE items USING TIMESTAMP ${(Date.now() + HOUR_MS) * 1000} SET v = 3 WHERE k = 1`);
  for (const statement of statements) await run(statement);
  await run('UPDATE items USING TIMESTAMP 1 SET v = 2 WHERE k = 2');
  await crash();
  expect(await values()).toEqual([2]);
});

test('H19: a compaction that ends after a truncation publishes no old row', async () => {
  await database.flush('shop');
  const upload = link.hold('create sst/');
  const compaction = database.compact('shop');
  await caught(upload);
  await run('TRUNCATE items');
  const [{ key }] = await bucket.list('shard/', 1);
  const manifests = manifestsOf(bucket, systemRuntime, key.split('/')[1]);
  const before = await manifests.newestNumber();
  await upload.reply();
  await compaction;
  expect((await manifests.read(before + 1)).body.sstables).toEqual([]);
  expect(await values()).toEqual([]);
});
