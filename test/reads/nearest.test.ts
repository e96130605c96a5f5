import { describe, expect, it } from 'vitest';
import type { TestDatabase } from '../harness/database.ts';
import { openShop, range, runAll } from './fixture.ts';

const POINTS = [
  'CREATE TABLE shop.points (k int PRIMARY KEY, kind int, at vector<float, 2>)',
  "CREATE INDEX ON shop.points (at) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}",
  "CREATE INDEX ON shop.points (kind) USING 'sai'",
];

function insertPoint(k: number, kind: number, distance = k): string {
  return `INSERT INTO shop.points (k, kind, at) VALUES (${k}, ${kind}, [${distance}, 0])`;
}

async function nearestTwo(database: TestDatabase, where: string): Promise<unknown[]> {
  const { rows } = await database.query(`SELECT k FROM shop.points ${where} ORDER BY at ANN OF [0, 0] LIMIT 2`);
  return rows.map(({ k }) => k);
}

describe('a vector search', () => {
  it('finds the nearest rows that pass a filter, however few do', async () => {
    const database = await openShop(POINTS);
    await runAll(
      database,
      range(700).map((k) => insertPoint(k, k >= 697 ? 2 : Number(k % 10 === 9))),
    );
    const found = await Promise.all(range(4).map((kind) => nearestTwo(database, `WHERE kind = ${kind}`)));
    expect(found).toEqual([[0, 1], [9, 19], [697, 698], []]);
  });

  it('looks past the filtered, deleted and moved rows of an SSTable, though far newer rows fill the LIMIT', async () => {
    const database = await openShop(POINTS, { shards: 1 });
    await runAll(
      database,
      range(200).map((k) => insertPoint(k, Number(k >= 20))),
    );
    await database.flush('shop');
    await runAll(database, [insertPoint(1000, 1), insertPoint(1001, 1)]);
    expect(await nearestTwo(database, 'WHERE kind = 1')).toEqual([20, 21]);
    await runAll(
      database,
      range(30).map((k) => insertPoint(k, 0, 5000 + k)),
    );
    expect(await nearestTwo(database, '')).toEqual([30, 31]);
    await database.query('DELETE FROM shop.points WHERE k IN ?', [range(50)]);
    expect(await nearestTwo(database, '')).toEqual([50, 51]);
  });
});
