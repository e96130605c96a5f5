import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderStorage } from '../../storage/store/open-store.ts';
import { scratchFolder } from '../durability/rig/scratch-folder.ts';
import { startTestDatabase } from '../harness/database.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';

const DAY_MS = 86_400_000;
const ROWS = 20;
const VALUE_BYTES = 50_000;

test('a database on a folder keeps a week of history, and then settles near its live data', async () => {
  const runtime = new JumpingRuntime();
  const folder = await scratchFolder();
  const { objects } = folderStorage(folder, runtime);
  const database = await startTestDatabase({ shards: 2, runtime, store: () => folderStorage(folder, runtime) });
  onTestFinished(() => database.close());
  const bytesUnder = async (prefix: string): Promise<number> =>
    (await objects.list(prefix)).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const liveBytes = ROWS * VALUE_BYTES;
  const written = new Map<number, string>();

  for (const keyspace of ['kept', 'dropped']) {
    await database.query(
      `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`,
    );
    await database.query(`CREATE TABLE ${keyspace}.t (k int PRIMARY KEY, v blob)`);
  }
  for (const keyspace of ['dropped', 'kept', 'kept', 'kept']) {
    for (let key = 0; key < ROWS; key++) {
      written.set(key, `0x${randomBytes(VALUE_BYTES).toString('hex')}`);
      await database.query(`INSERT INTO ${keyspace}.t (k, v) VALUES (?, ?)`, [key, written.get(key)]);
    }
    await database.flush(keyspace);
    await database.compact(keyspace);
  }
  await database.query('DROP KEYSPACE dropped');
  await database.restart();
  const history = [await bytesUnder('sst/'), await bytesUnder('wal/')];
  expect(Math.min(...history)).toBeGreaterThan(4 * liveBytes);

  const passEnds = () => vi.waitFor(() => expect(runtime.longTimers.size).toBe(1), 10_000);
  runtime.jump(6 * DAY_MS);
  await passEnds();
  expect(await bytesUnder('sst/')).toBe(history[0]);
  expect(await bytesUnder('wal/')).toBeGreaterThanOrEqual(history[1]);

  runtime.jump(2 * DAY_MS);
  await vi.waitFor(async () => expect(await bytesUnder('wal/')).toBeLessThan(1000), 10_000);
  expect(await bytesUnder('sst/')).toBeLessThan(1.05 * liveBytes);
  expect(await objects.list('shard/')).toHaveLength(2);

  await database.restart();
  const { rows } = await database.query('SELECT k, v FROM kept.t');
  expect(new Map(rows.map(({ k, v }) => [k, v]))).toEqual(written);
  expect(database.errors).toEqual([]);
});
