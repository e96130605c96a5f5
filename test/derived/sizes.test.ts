import { describe, expect, it } from 'vitest';
import { openShop, pagesOf, range, runAll } from '../reads/fixture.ts';

describe('a row whose key in a view would be too long', () => {
  it('stays out of the view if it was there first, and can be mended, but no write makes another', async () => {
    const database = await openShop(['CREATE TABLE shop.t (k int, c text, v text, w int, PRIMARY KEY (k, c))']);
    const insert = 'INSERT INTO shop.t (k, c, v) VALUES (?, ?, ?)';
    const viewed = async () => (await database.query('SELECT k FROM shop.by_v')).rows.map(({ k }) => k).sort();
    await database.query(insert, [1, 'a', 'x'.repeat(70_000)]);
    await database.query(insert, [2, 'a', 'x'.repeat(70_000)]);
    await database.query(insert, [3, 'a', 'short']);
    await database.query(`CREATE MATERIALIZED VIEW shop.by_v AS SELECT * FROM shop.t
      WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY ((v, c), k)`);
    expect(await viewed()).toEqual([3]);

    await database.query("UPDATE shop.t SET w = 1 WHERE k = 1 AND c = 'a'");
    await database.query('DELETE FROM shop.t WHERE k = 2');
    await database.query(insert, [1, 'a', 'mended']);
    await expect(database.query(insert, [4, 'c'.repeat(40_000), 'x'.repeat(40_000)])).rejects.toMatchObject({
      code: 'invalid_query',
      message: expect.stringContaining('view by_v'),
    });
    expect(await viewed()).toEqual([1, 3]);
  });
});

describe('a partition whose copies in views are more than one write may make', () => {
  it('is deleted by one statement', async () => {
    const database = await openShop(['CREATE TABLE shop.t (k int, c int, v text, PRIMARY KEY (k, c))'], { shards: 1 });
    for (const view of range(5)) {
      await database.query(`CREATE MATERIALIZED VIEW shop.v${view} AS SELECT * FROM shop.t
        WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k)`);
    }
    for (const c of range(5)) {
      await database.query('INSERT INTO shop.t (k, c, v) VALUES (1, ?, ?)', [c, 'x'.repeat(2.5 * 2 ** 20)]);
    }
    await database.query('UPDATE shop.t SET v = null WHERE k = 1 AND c = 0');
    expect((await database.query('SELECT * FROM shop.v4 WHERE c = 0')).rows).toEqual([{ c: 0, k: 1, v: null }]);
    await database.query('DELETE FROM shop.t WHERE k = 1');
    expect((await database.query('SELECT c FROM shop.v4')).rows).toEqual([]);
  }, 60_000);
});

describe('a range of indexed values', () => {
  it('gives each row once and in order, whether few or most rows match', async () => {
    const database = await openShop(['CREATE TABLE shop.t (k int, c int, v int, PRIMARY KEY (k, c))'], { shards: 1 });
    await runAll(
      database,
      range(150).map((v) => `UPDATE shop.t SET v = ${v} WHERE k IN (${range(90)}) AND c = ${v}`),
    );
    await database.query("CREATE INDEX ON shop.t (v) USING 'sai'");
    const { rows } = await database.query('SELECT * FROM shop.t', [], { pageSize: 0 });
    for (const least of [10, 148]) {
      const cql = `SELECT * FROM shop.t WHERE v >= ${least}`;
      const expected = rows.filter(({ v }) => (v as number) >= least);
      expect((await pagesOf(database, cql, 5000)).flat()).toEqual(expected);
      expect((await database.query(cql, [], { pageSize: 0 })).rows).toEqual(expected);
    }
    expect((await database.query('SELECT * FROM shop.t WHERE v >= 148')).usage.readUnits).toBe(1);
  }, 60_000);
});
