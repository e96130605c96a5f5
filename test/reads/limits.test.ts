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
    await expect(database.query(`${select}${' AND v > ?'.repeat(10_000)}`)).rejects.toThrow('10000 restrictions');
    await expect(database.query(`SELECT v${',v'.repeat(65_535)} FROM shop.t`)).rejects.toThrow('65535 selectors');
    await database.query("INSERT INTO shop.t (k, a, b, v) VALUES (1, 1, '', ?)", [large]);
    await expect(database.query(`SELECT ${range(1000).map(() => 'v')} FROM shop.t`)).rejects.toMatchObject(
      refusal('larger than 256 MiB'),
    );
  });
});
