import { describe, expect, it } from 'vitest';
import { hasS3, type StoreKind } from '../harness/stores.ts';
import { History, range, TABLE } from './fixture.ts';

const SETUPS: { store: StoreKind; shards: number }[] = [
  { store: 'memory', shards: 1 },
  { store: 'memory', shards: 4 },
  { store: 'folder', shards: 1 },
  { store: 'folder', shards: 3 },
  ...(hasS3 ? [1, 3].map((shards) => ({ store: 's3' as const, shards })) : []),
];

describe.each(SETUPS)('a branch on the $store store, $shards shards', { timeout: 60_000 }, (setup) => {
  it('holds exactly what was acknowledged before its time, across flushes, compactions and restarts', async () => {
    const history = await History.start(setup);
    const { database } = history;
    await history.create('shop', TABLE);
    const steps = [() => database.flush('shop'), () => database.compact('shop'), () => database.restart()];
    const moments = [await history.moment()];
    for (const k of range(0, 9)) {
      await history.insert('shop', [k]);
      if (k % 2 === 1) await steps[(k >> 1) % steps.length]();
      moments.push(await history.moment());
    }
    for (const [count, at] of moments.entries()) {
      await history.branch('shop', `past${count}`, at);
      expect(await history.keys(`past${count}`)).toEqual(range(0, count));
    }
    expect(database.errors).toEqual([]);
  });

  it('diverges from its source through writes, compaction, a restart and the drop of either', async () => {
    const history = await History.start(setup);
    const { database } = history;
    await history.create('shop', `${TABLE} WITH gc_grace_seconds = 0`);
    await history.insert('shop', range(0, 10));
    await database.flush('shop');
    await history.insert('shop', range(10, 20));
    await history.branch('shop', 'kept');
    await history.branch('shop', 'gone');

    await history.run('shop', `DELETE FROM t WHERE k IN (${range(0, 15)})`);
    await history.run('kept', 'DELETE FROM t WHERE k = 19', 'INSERT INTO t (k) VALUES (100)');
    await history.run('gone', 'TRUNCATE t', 'DROP KEYSPACE gone');
    await database.flush('shop');
    await database.compact('shop');
    await database.restart();
    expect(await history.keys('shop')).toEqual(range(15, 20));

    await history.run('shop', 'DROP KEYSPACE shop');
    await history.branch('kept', 'grandchild');
    await history.insert('grandchild', [200]);
    await database.compact('kept');
    expect(await history.keys('kept')).toEqual([...range(0, 19), 100]);
    expect(await history.keys('grandchild')).toEqual([...range(0, 19), 100, 200]);
    expect(database.errors).toEqual([]);
  });

  it('restores tables that were altered, truncated and dropped, and a keyspace whose name was used again', async () => {
    const history = await History.start(setup);
    await history.create('shop', TABLE, 'CREATE TABLE u (k int PRIMARY KEY)', 'CREATE TABLE w (k int PRIMARY KEY)');
    await history.run('shop', "INSERT INTO t (k, v) VALUES (1, 'one')");
    await history.insert('shop', range(0, 5), 'u');
    await history.database.flush('shop');
    await history.insert('shop', range(0, 5), 'w');
    const before = await history.moment();
    await history.run('shop', 'ALTER TABLE t DROP v', 'ALTER TABLE t ADD n int', 'TRUNCATE u', 'DROP TABLE w');
    await history.database.compact('shop');
    await history.insert('shop', [7], 'u');
    const after = await history.moment();
    await history.run('shop', 'DROP KEYSPACE shop');
    await history.create('shop', TABLE);
    await history.insert('shop', [42]);

    await history.branch('shop', 'early', before);
    expect(await history.rows('early', 'SELECT * FROM t')).toEqual([{ k: 1, v: 'one' }]);
    expect([await history.keys('early', 'u'), await history.keys('early', 'w')]).toEqual([range(0, 5), range(0, 5)]);

    await history.database.restart();
    await history.branch('shop', 'late', after);
    expect(await history.rows('late', 'SELECT * FROM t')).toEqual([{ k: 1, n: null }]);
    expect(await history.keys('late', 'u')).toEqual([7]);
    await expect(history.keys('late', 'w')).rejects.toThrow(/does not exist/);
    await history.run('late', 'CREATE TABLE w (k int PRIMARY KEY)');
    expect(await history.keys('late', 'w')).toEqual([]);

    await history.branch('shop', 'today', await history.moment());
    expect(await history.keys('today')).toEqual([42]);
    expect(history.database.errors).toEqual([]);
  });

  it('keeps counters, expiry, user types, indexes, views and vector search working', async () => {
    const history = await History.start(setup);
    const insert = (k: number, colour: string): string =>
      `INSERT INTO items (k, colour, home, place) VALUES (${k}, '${colour}', [{city: 'Oslo'}], [${k}, 1]) USING TTL 5000`;
    await history.create(
      'shop',
      'CREATE TYPE address (city text)',
      'CREATE TABLE items (k int PRIMARY KEY, colour text, home list<frozen<address>>, place vector<float, 2>)',
      'CREATE TABLE hits (k int PRIMARY KEY, n counter)',
      "CREATE INDEX ON items (colour) USING 'sai'",
      "CREATE INDEX ON items (place) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}",
      `CREATE MATERIALIZED VIEW by_colour AS SELECT k, colour FROM items
       WHERE colour IS NOT NULL AND k IS NOT NULL PRIMARY KEY (colour, k)`,
      ...[insert(1, 'red'), insert(2, 'blue'), 'UPDATE hits SET n = n + 5 WHERE k = 1'],
    );
    await history.database.flush('shop');
    await history.run('shop', insert(3, 'red'), insert(4, 'red'), 'UPDATE hits SET n = n + 2 WHERE k = 1');
    const at = await history.moment();
    await history.run('shop', insert(5, 'red'), 'UPDATE hits SET n = n + 100 WHERE k = 1');
    await history.branch('shop', 'copy', at);
    await history.run('copy', insert(1, 'blue'), insert(9, 'red'), 'UPDATE hits SET n = n + 1 WHERE k = 1');
    await history.run('copy', 'ALTER TYPE address ADD zip int');

    expect(await history.rows('copy', 'SELECT n FROM hits')).toEqual([{ n: '8' }]);
    expect(await history.keys('copy', "items WHERE colour = 'red'")).toEqual([3, 4, 9]);
    expect(await history.keys('copy', "by_colour WHERE colour = 'red'")).toEqual([3, 4, 9]);
    expect(await history.keys('copy', 'items ORDER BY place ANN OF [4.9, 1] LIMIT 3')).toEqual([2, 3, 4]);
    expect(await history.rows('copy', 'SELECT home, ttl(colour) AS left FROM items WHERE k = 3')).toEqual([
      { home: [{ city: 'Oslo', zip: null }], left: expect.closeTo(5000, -3) },
    ]);
    expect(JSON.stringify(await history.rows('copy', 'DESCRIBE KEYSPACE copy'))).not.toContain('shop');
    expect(await history.rows('shop', 'SELECT n FROM hits')).toEqual([{ n: '107' }]);
    expect(await history.keys('shop', "by_colour WHERE colour = 'red'")).toEqual([1, 3, 4, 5]);
    expect(history.database.errors).toEqual([]);
  });
});

it('moves a view whose filter names a type by its keyspace', async () => {
  const history = await History.start();
  await history.create(
    'shop',
    'CREATE TYPE tag (name text)',
    'CREATE TABLE t (k int, c frozen<tag>, PRIMARY KEY (k, c))',
    `CREATE MATERIALIZED VIEW tagged AS SELECT * FROM t
     WHERE k IS NOT NULL AND c = (frozen<shop.tag>){name: 'shop'} PRIMARY KEY (c, k)`,
  );
  await history.branch('shop', 'copy');
  await history.run(
    'copy',
    "INSERT INTO t (k, c) VALUES (1, {name: 'shop'})",
    "INSERT INTO t (k, c) VALUES (2, {name: 'copy'})",
  );
  expect(await history.keys('copy', 'tagged')).toEqual([1]);
});
