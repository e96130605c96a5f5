import { expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { memoryStorage } from '../../storage/store/open-store.ts';
import { startTestDatabase } from '../harness/database.ts';

test('a keyspace goes cold and back through the API, and it and its branch stay readable', async () => {
  const objects = new MemoryStore();
  const database = await startTestDatabase({ shards: 2, store: () => memoryStorage(systemRuntime, objects) });
  onTestFinished(database.close);
  const setTier = (storageTier: string): Promise<unknown> =>
    database.request('PATCH', '/v1/keyspaces/k', { storageTier });
  const keysUnder = async (prefix: string): Promise<string[]> => (await objects.list(prefix)).map(({ key }) => key);
  /** With one tier gone, and nothing cached. */
  const expectRowsWithout = async (prefix: string, keyspaces: string[]): Promise<void> => {
    for (const key of await keysUnder(prefix)) await objects.delete(key);
    await database.restart();
    for (const name of keyspaces) {
      expect((await database.query(`SELECT count(*) FROM ${name}.t WHERE v = 1`)).rows).toEqual([{ count: '20' }]);
    }
  };
  await database.query("CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  await database.query('CREATE TABLE k.t (id int PRIMARY KEY, v int)');
  await database.query('CREATE INDEX ON k.t (v)');
  for (let id = 0; id < 20; id++) await database.query('INSERT INTO k.t (id, v) VALUES (?, 1)', [id]);
  await database.flush('k');

  await setTier('cold');
  const cold = await keysUnder('cold/');
  await database.request('POST', '/v1/keyspaces/k/branches', { name: 'twig' });
  await expectRowsWithout('sst/', ['k', 'twig']);
  expect(await keysUnder('cold/')).toEqual(cold);

  await setTier('standard');
  await expectRowsWithout('cold/', ['k']);
  expect(database.errors).toEqual([]);
});
