import { expect, it, vi } from 'vitest';
import { versionAt } from '../../storage/history/version-at.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { ORIGIN, type Version, Versions } from '../../storage/store/versions.ts';
import { ManualRuntime } from '../control-plane/fixture.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import { WatchedStore } from '../writes/watched-store.ts';
import { collect, DAY_MS, expectRefusal, type History, range, startOn, TABLE } from './fixture.ts';

async function keysUnder(store: MemoryStore, prefix: string): Promise<string[]> {
  return (await store.list(prefix)).map(({ key }) => key);
}

async function rewrite(history: History, keyspace: string, keys: readonly number[]): Promise<void> {
  await history.insert(keyspace, keys);
  await history.database.flush(keyspace);
  await history.database.compact(keyspace);
}

it('adds only manifests and two catalog entries after a flush', async () => {
  const store = new WatchedStore();
  const history = await startOn(store, new JumpingRuntime(), 3);
  await history.create('shop', TABLE);
  await rewrite(history, 'shop', range(0, 30));
  const before = store.history.length;
  await history.branch('shop', 'present');
  await history.branch('shop', 'past', await history.moment());
  const folders = store.history.slice(before).map(({ key }) => key.split('/')[0]);
  const each = ['catalog', 'shard', 'shard', 'shard', 'catalog'];
  expect(folders.filter((folder) => folder !== 'usage')).toEqual([...each, ...each]);
});

it("keeps a source's SSTables for as long as a branch uses them, and no longer", async () => {
  const [store, runtime] = [new MemoryStore(), new JumpingRuntime()];
  const history = await startOn(store, runtime, 2);
  await history.create('shop', TABLE);
  await rewrite(history, 'shop', range(0, 10));
  await history.branch('shop', 'child');
  await history.branch('child', 'grandchild');
  const inherited = await keysUnder(store, 'sst/');
  await rewrite(history, 'shop', range(10, 20));
  await history.run('shop', 'DROP KEYSPACE shop', 'DROP KEYSPACE child');
  const at = await history.moment();
  await collect(runtime, 8 * DAY_MS);
  await expectRefusal(history.branch('shop', 'late', at), 404, /within its retention/);

  await history.database.restart();
  expect(await history.keys('grandchild')).toEqual(range(0, 10));
  const kept = await keysUnder(store, 'sst/');
  expect(inherited).toEqual(expect.arrayContaining(kept));

  await rewrite(history, 'grandchild', range(20, 30));
  await collect(runtime, 8 * DAY_MS);
  expect((await keysUnder(store, 'sst/')).filter((key) => inherited.includes(key))).toEqual([]);
  await history.database.restart();
  expect(await history.keys('grandchild')).toEqual([...range(0, 10), ...range(20, 30)]);
  expect(history.database.errors).toEqual([]);
});

it('restores every day of the window, and none before, while collection runs daily', async () => {
  const [store, runtime] = [new MemoryStore(), new JumpingRuntime()];
  const history = await startOn(store, runtime, 2);
  await history.create('shop', TABLE);
  await history.settings('shop', { retentionSeconds: 3.5 * 86_400 });
  const moments: string[] = [];
  for (const day of range(0, 8)) {
    await history.run('shop', `ALTER TABLE t ADD c${day} int`);
    await history.insert('shop', [day]);
    moments.push(await history.moment());
    await rewrite(history, 'shop', [0]);
    if (day % 3 === 0) await history.database.restart();
    await collect(runtime, DAY_MS);
  }
  for (const [day, at] of moments.entries()) {
    if (day < 5) {
      await expectRefusal(history.branch('shop', 'copy', at), 400, /beyond the retention/);
      continue;
    }
    await history.branch('shop', `day${day}`, at);
    expect(await history.keys(`day${day}`)).toEqual(range(0, day + 1));
    expect(Object.keys((await history.rows(`day${day}`, 'SELECT * FROM t'))[0])).toHaveLength(day + 3);
  }
  expect(history.database.errors).toEqual([]);
});

it('holds collection back from the source of a branch that has stalled', async () => {
  const [store, runtime] = [new MemoryStore(), new JumpingRuntime()];
  const history = await startOn(store, runtime);
  await history.create('shop', TABLE);
  await rewrite(history, 'shop', [1]);
  await history.insert('shop', [2]);
  const at = await history.moment();
  await rewrite(history, 'shop', [3]);
  await history.run('shop', 'DROP KEYSPACE shop');

  let resume = (): void => {};
  const list = store.list.bind(store);
  const lists = vi.spyOn(store, 'list').mockImplementation(async (prefix, limit) => {
    if (!prefix.startsWith('shard/')) return list(prefix, limit);
    lists.mockRestore();
    await new Promise<void>((resolve) => {
      resume = resolve;
    });
    return list(prefix, limit);
  });
  const branching = history.branch('shop', 'copy', at);
  await vi.waitFor(() => expect(vi.isMockFunction(store.list)).toBe(false));
  await collect(runtime, 30 * DAY_MS);
  expect(await history.keyspaces()).toEqual([]);
  await expect(history.keys('copy')).rejects.toThrow(/does not exist/);
  resume();
  await branching;
  await collect(runtime, DAY_MS);
  await history.database.restart();
  expect(await history.keys('copy')).toEqual([1, 2]);
});

it('takes history into snapshots of the catalog, until it has passed retention', { timeout: 30_000 }, async () => {
  const [store, runtime] = [new MemoryStore(), new JumpingRuntime()];
  const history = await startOn(store, runtime);
  const newestSnapshot = async (): Promise<string> => {
    const [before] = await keysUnder(store, 'catalog-snapshot/');
    for (;;) {
      await history.settings('shop', {});
      const [newest] = await keysUnder(store, 'catalog-snapshot/');
      if (newest !== before) return Buffer.from((await store.get(newest)) ?? []).toString();
    }
  };
  await history.create('shop', 'CREATE TABLE dropped_table (k int PRIMARY KEY)', 'CREATE TYPE dropped_type (a int)');
  await history.create('dropped_keyspace', TABLE);
  await history.insert('shop', [1], 'dropped_table');
  await history.insert('dropped_keyspace', [2]);
  const at = await history.moment();
  await history.run('shop', 'DROP TABLE dropped_table', 'DROP TYPE dropped_type', 'DROP KEYSPACE dropped_keyspace');
  await collect(runtime, 6 * DAY_MS);
  await newestSnapshot();

  await history.database.restart();
  await history.branch('shop', 'dropped_a', at);
  await history.branch('dropped_keyspace', 'dropped_b', at);
  expect([await history.keys('dropped_a', 'dropped_table'), await history.keys('dropped_b')]).toEqual([[1], [2]]);
  await history.run('shop', 'DROP TYPE dropped_a.dropped_type', 'DROP KEYSPACE dropped_a', 'DROP KEYSPACE dropped_b');
  await collect(runtime, 8 * DAY_MS);
  expect((await newestSnapshot()).match(/dropped_\w+/g)).toBeNull();
  expect(history.database.errors).toEqual([]);
});

it('finds the version of each time in few reads, past collected numbers that stalled writers filled again', async () => {
  const [store, runtime] = [new MemoryStore(), new ManualRuntime()];
  const versions = new Versions<null>(store, runtime, 'chain/', { magic: 'TEST', version: 1 });
  const chain: Version<null>[] = [];
  for (const number of range(1, 201))
    chain.push({ ...versions.draft(chain.at(-1) ?? ORIGIN, null), timeMs: 10 * number });
  for (const version of chain) {
    if (version.number >= 120) await versions.create(version);
    else if (version.number % 4 === 0) await versions.create({ ...version, nonce: 'stalled', timeMs: 9999 });
  }
  const reads = vi.spyOn(store, 'get');
  for (const { number, timeMs } of chain.slice(119)) {
    reads.mockClear();
    expect((await versionAt(versions, timeMs + (number % 10)))?.number).toBe(number);
    expect(reads.mock.calls.length).toBeLessThan(20);
  }
  await expect(versionAt(versions, 1100)).rejects.toMatchObject({ kind: 'corrupt' });
});
