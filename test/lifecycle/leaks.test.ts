import { expect, onTestFinished, test, vi } from 'vitest';
import { StorageError } from '../../storage/store/errors.ts';
import { DAY_MS, range, TABLE } from '../history/fixture.ts';
import { World } from './world.ts';

const KEYS = range(0, 10);

async function worldWithRows(): Promise<World> {
  const world = await World.start('memory');
  onTestFinished(() => world.close());
  await world.history.create('shop', TABLE);
  await world.history.insert('shop', KEYS);
  return world;
}

/** With no request to the keyspace. */
async function expectLogToGo(world: World, slots: readonly string[]): Promise<void> {
  await world.pass(DAY_MS);
  await vi.waitFor(async () => {
    const { shards } = await world.history.database.request<{ shards: object[] }>('GET', '/v1/status');
    expect([shards, await world.keysUnder('sst/')]).toMatchObject([
      [{ state: 'serving' }, { state: 'serving' }],
      { length: 2 },
    ]);
  });
  await world.history.database.flush('shop');
  await world.pass(8 * DAY_MS);
  expect((await world.keysUnder('wal/')).filter((key) => slots.includes(key))).toEqual([]);
  expect(await world.history.keys('shop')).toEqual(KEYS);
}

test('the log of a node that crashed goes, though nobody asks for its shards', async () => {
  const world = await worldWithRows();
  const slots = await world.keysUnder('wal/');
  await world.crash();
  await expectLogToGo(world, slots);
  await world.expectWhole();
});

test('a log that a running node gave up goes without a restart', async () => {
  const world = await worldWithRows();
  const slots = await world.keysUnder('wal/');
  const create = vi.spyOn(world.storage.objects, 'create');
  create.mockRejectedValueOnce(new StorageError('outcome_unknown', 'The store is away'));
  await expect(world.history.insert('shop', [99])).rejects.toMatchObject({ code: 'write_timeout' });
  create.mockRestore();
  await world.history.create('other', TABLE);
  await world.history.insert('other', [1]);
  await world.history.run('other', 'DROP KEYSPACE other');
  await expectLogToGo(world, slots);
});

test.each(['DROP TABLE t', 'TRUNCATE t'])('%s frees the rows of shards that were asleep', async (statement) => {
  const world = await worldWithRows();
  await world.history.database.restart();
  await world.history.run('shop', statement);
  for (let passes = 0; passes < 2; passes++) await world.pass(8 * DAY_MS);
  expect(await world.keysUnder('sst/')).toEqual([]);
  await world.expectWhole();
});
