import { describe, expect, it } from 'vitest';
import { openShop, range, runAll } from './fixture.ts';

describe('read units', () => {
  it('count what is examined, rounded up once a statement, and add up to the usage', async () => {
    const database = await openShop(['CREATE TABLE shop.notes (k int PRIMARY KEY, v text)']);
    await runAll(
      database,
      range(20).map((k) => `INSERT INTO shop.notes (k, v) VALUES (${k}, '${'x'.repeat(996)}')`),
    );
    const units: number[] = [];
    for (const cql of [
      'SELECT k FROM shop.notes WHERE k = 1',
      'SELECT k FROM shop.notes WHERE k = 99',
      'SELECT k FROM shop.notes WHERE k IN ()',
      'SELECT k FROM shop.notes WHERE k IN (1, 2, 3, 4)',
      "SELECT k FROM shop.notes WHERE v = 'none' ALLOW FILTERING",
      'SELECT key FROM system.local',
    ]) {
      units.push((await database.query(cql)).usage.readUnits);
    }
    expect(units).toEqual([1, 1, 1, 1, 5, 0]);
    expect(await database.request('GET', '/v1/usage')).toMatchObject({ readUnits: 9 });
  });
});

describe('a statement that would grow far past its own size', () => {
  it('is refused', async () => {
    const database = await openShop(['CREATE TABLE shop.t (k int, a int, b text, v text, PRIMARY KEY (k, a, b))']);
    const refusal = (text: string) => ({ code: 'invalid_query', message: expect.stringContaining(text) });
    const select = 'SELECT * FROM shop.t WHERE k = 1 AND a IN ?';
    const large = 'x'.repeat(2 ** 21);
    await expect(database.query(`${select} AND b IN ?`, [range(400), range(400).map(String)])).rejects.toMatchObject(
      refusal('more than 100000 keys'),
    );
    await expect(database.query(`${select} AND b > ?`, [range(400), large])).rejects.toMatchObject(
      refusal('MiB of keys'),
    );
    await database.query("INSERT INTO shop.t (k, a, b, v) VALUES (1, 1, '', ?)", [large]);
    await expect(database.query(`SELECT ${range(1000).map(() => 'v')} FROM shop.t`)).rejects.toMatchObject(
      refusal('larger than 256 MiB'),
    );
  });
});

describe('a vector search', () => {
  it('finds the nearest rows that pass a filter, however few do', async () => {
    const database = await openShop([
      'CREATE TABLE shop.points (k int PRIMARY KEY, kind int, at vector<float, 2>)',
      "CREATE INDEX ON shop.points (at) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}",
      "CREATE INDEX ON shop.points (kind) USING 'sai'",
    ]);
    const kindOf = (k: number): number => (k >= 697 ? 2 : Number(k % 10 === 9));
    await runAll(
      database,
      range(700).map((k) => `INSERT INTO shop.points (k, kind, at) VALUES (${k}, ${kindOf(k)}, [${k}, 0])`),
    );
    const nearest = async (kind: number): Promise<unknown[]> => {
      const cql = 'SELECT k FROM shop.points WHERE kind = ? ORDER BY at ANN OF [0, 0] LIMIT 2';
      return (await database.query(cql, [kind])).rows.map(({ k }) => k);
    };
    expect(await Promise.all(range(4).map(nearest))).toEqual([[0, 1], [9, 19], [697, 698], []]);
  });
});
