import { afterEach, describe, expect, it, vi } from 'vitest';
import { ComputeNode } from '../../compute/node/compute-node.ts';
import { HostedShard } from '../../compute/shard/hosted-shard.ts';
import type { TestDatabase } from '../harness/database.ts';
import { createTable, openDatabase, times } from './fixture.ts';
import { WatchedStore } from './watched-store.ts';

/** Enough to reach each of four shards. */
const KEYS = times(12, (index) => index);
const APPEND = `BEGIN BATCH
  UPDATE app.t SET l = l + [1] WHERE k IN (${KEYS})
  UPDATE other.t SET l = l + [1] WHERE k IN (${KEYS})
APPLY BATCH`;

async function openWithLists(store?: WatchedStore): Promise<TestDatabase> {
  const database = await openDatabase(store);
  for (const table of ['app.t', 'other.t']) {
    await createTable(database, table, 'k int PRIMARY KEY, l list<int>');
    await database.query(`UPDATE ${table} SET l = [0] WHERE k IN (${KEYS})`);
  }
  return database;
}

/** The different lists that there are. The shards that cannot hold the intent are asked first. */
async function lists(database: TestDatabase): Promise<string[]> {
  const { rows } = await database.query('SELECT l FROM other.t');
  rows.push(...(await database.query('SELECT l FROM app.t')).rows);
  return [...new Set(rows.map(({ l }) => String(l)))];
}

afterEach(() => vi.restoreAllMocks());

describe('a logged batch across shards', () => {
  it('is whole or absent after a crash at any step, and after another while it is finished', async () => {
    const store = new WatchedStore();
    const database = await openWithLists(store);
    // Each shard's part gets a log object of its own, so that a crash can fall between any two.
    const { apply } = HostedShard.prototype;
    let queue: Promise<unknown> = Promise.resolve();
    vi.spyOn(HostedShard.prototype, 'apply').mockImplementation(function (this: HostedShard, mutation, writeUnits) {
      const applied = queue.then(() => apply.call(this, mutation, writeUnits));
      queue = applied.then(() => this.durable());
      return applied;
    });
    const before = store.history.length;
    await database.query(APPEND);
    await queue;
    vi.restoreAllMocks();
    const steps = store.history.length - before;
    expect(steps).toBeGreaterThanOrEqual(9);

    const recoverFrom = async (crashed: WatchedStore) => lists(await openDatabase(crashed));
    const stores = await Promise.all(times(steps + 1, (step) => store.crashedAfter(before + step)));
    const outcomes = await Promise.all(stores.map(recoverFrom));
    expect(outcomes).toEqual([['0'], ...times(steps, () => ['0,1'])]);

    const recovery = stores[1];
    const points = recovery.history.flatMap(({ key }, index) =>
      index > before && key.startsWith('wal/') ? [index, index + 1] : [],
    );
    const again = await Promise.all(
      [...new Set(points)].map((point) => recovery.crashedAfter(point).then(recoverFrom)),
    );
    expect(new Set(again.flat())).toEqual(new Set(['0,1']));

    // A flush takes the shards over without serving them, and a clean stop then releases them.
    const flushed = await openDatabase(await store.crashedAfter(before + 1));
    await Promise.all(['app', 'other'].map((keyspace) => flushed.flush(keyspace)));
    await flushed.restart();
    expect(await lists(flushed)).toEqual(['0,1']);
  });

  it('is finished, and billed once, when a shard comes back', async () => {
    const database = await openWithLists();
    const { apply } = HostedShard.prototype;
    let calls = 0;
    let billed = 0;
    vi.spyOn(HostedShard.prototype, 'apply').mockImplementation(function (this: HostedShard, mutation, writeUnits) {
      if (++calls === 4 || calls === 9) throw new Error('The shard is out of reach');
      billed += writeUnits;
      return apply.call(this, mutation, writeUnits);
    });
    const statements = KEYS.flatMap((key) =>
      ['app.t', 'other.t'].map((table) => ({ cql: `UPDATE ${table} SET l = l + [1] WHERE k = ${key}` })),
    );
    const batch = database.request('POST', '/v1/batch', { type: 'logged', statements });
    await expect(batch).rejects.toMatchObject({ code: 'write_timeout' });
    await vi.waitFor(async () => expect(await lists(database)).toEqual(['0,1']));
    expect(billed).toBe(statements.length);
  });

  it.each(['', 'UNLOGGED'])('writes nothing if a view on any shard refuses its part (%s)', async (type) => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int, c text, v text, PRIMARY KEY (k, c)');
    await database.query(`CREATE MATERIALIZED VIEW app.by_value AS SELECT * FROM app.t
      WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (k, v, c)`);
    const half = 'x'.repeat(40_000);
    for (const key of KEYS) {
      const batch = `BEGIN ${type} BATCH UPDATE app.t SET v = 'a' WHERE k IN (${KEYS}) AND c = 'a'
        INSERT INTO app.t (k, c, v) VALUES (${key}, ?, ?) APPLY BATCH`;
      await expect(database.query(batch, [half, half])).rejects.toMatchObject({ code: 'invalid_query' });
    }
    expect((await database.query('SELECT k FROM app.t')).rows).toEqual([]);
  });

  it('shares one timestamp, and later writes land above it on every shard', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, v int');
    const { nextTimestamp } = HostedShard.prototype;
    vi.spyOn(HostedShard.prototype, 'nextTimestamp').mockImplementationOnce(function (this: HostedShard) {
      return nextTimestamp.call(this, 3_600_000_000);
    });
    await database.query('INSERT INTO app.t (k, v) VALUES (0, 9)');
    await database.query(`BEGIN BATCH UPDATE app.t SET v = 1 WHERE k IN (${KEYS}) APPLY BATCH`);
    const { rows } = await database.query('SELECT v, writetime(v) AS at FROM app.t');
    expect(rows).toEqual(KEYS.map(() => ({ v: 1, at: rows[0].at })));
    for (const key of KEYS) await database.query('UPDATE app.t SET v = 0 WHERE k = ?', [key]);
    expect((await database.query('SELECT max(v) AS v FROM app.t')).rows).toEqual([{ v: 0 }]);
  });
});

describe.each([1, 3])('a schema change just before the call to shard %i', (shardNumber) => {
  /** Each call to a shard begins by opening it or by finding its owner. */
  function alterBeforeCall(
    database: TestDatabase,
    method: 'open' | 'owner',
    skippedCalls: number,
    table: string,
  ): void {
    const original = ComputeNode.prototype[method] as (...parameters: unknown[]) => never;
    let calls = 0;
    vi.spyOn(ComputeNode.prototype, method).mockImplementation(function (this: ComputeNode, ...parameters: unknown[]) {
      if (++calls !== skippedCalls + shardNumber) return original.apply(this, parameters);
      const altered = database.query(`ALTER TABLE ${table} WITH comment = 'changed'`);
      return altered.then(() => original.apply(this, parameters));
    });
  }

  it.each([
    ['open', 0],
    ['owner', 0],
  ] as const)('counts once (%s)', async (method, skippedCalls) => {
    const database = await openDatabase();
    await createTable(database, 'app.hits', 'k int PRIMARY KEY, n counter');
    const increment = `UPDATE app.hits SET n = n + 1 WHERE k IN (${KEYS})`;
    await database.query(increment);
    alterBeforeCall(database, method, skippedCalls, 'app.hits');
    await database.query(increment);
    expect((await database.query('SELECT n FROM app.hits')).rows).toEqual(KEYS.map(() => ({ n: '2' })));
  });

  it.each([
    ['open', 0],
    ['open', 8],
    ['open', 14],
    ['owner', 0],
  ] as const)('appends once (%s, after %i calls)', async (method, skippedCalls) => {
    const database = await openWithLists();
    alterBeforeCall(database, method, skippedCalls, 'app.t');
    await database.query(APPEND);
    expect(await lists(database)).toEqual(['0,1']);
  });
});
