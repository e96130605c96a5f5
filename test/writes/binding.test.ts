import { types } from 'cassandra-driver';
import { describe, expect, it } from 'vitest';
import { connect, createTable, openDatabase, times } from './fixture.ts';

const INVALID = { code: 0x2200 };

describe('bound values', () => {
  it('keep a cell when unset and delete it when null', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, v int, l list<int>, m map<text, int>');
    const client = await connect(database);
    const { unset } = types;
    const update = 'UPDATE app.t USING TTL ? AND TIMESTAMP ? SET v = ?, l = ?, m[?] = ? WHERE k = ?';
    const read = async () => (await database.query('SELECT v, l, m, ttl(v) AS ttl FROM app.t')).rows;
    await client.execute(update, [unset, unset, 1, [1], 'a', 1, 1]);
    await client.execute(update, [null, unset, unset, unset, 'a', unset, 1]);
    expect(await read()).toEqual([{ v: 1, l: [1], m: { a: 1 }, ttl: null }]);
    await client.execute(update, [0, unset, null, null, 'a', null, 1]);
    expect(await read()).toEqual([]);

    await expect(client.execute(update, [0, null, 1, [], 'a', 1, 1])).rejects.toMatchObject(INVALID);
    await expect(client.execute(update, [0, 1, 1, [], unset, 1, 1])).rejects.toMatchObject(INVALID);
    await expect(client.execute(update, [0, 1, 1, [], 'a', 1, unset])).rejects.toMatchObject(INVALID);
    const condition = 'UPDATE app.t SET v = 1 WHERE k = 1 IF v = ?';
    await expect(client.execute(condition, [unset])).rejects.toMatchObject(INVALID);

    const among = (list: string) => client.execute(condition.replace('v = ?', 'v IN ?'), [Buffer.from(list, 'hex')]);
    expect((await among('000000020000000400000007ffffffff')).wasApplied()).toBe(true);
    await expect(among('00000001000000040000')).rejects.toMatchObject(INVALID);
  });

  it('take the names that Cassandra gives them', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, v int, l list<int>, m map<text, int>');
    const client = await connect(database);
    await client.execute('INSERT INTO app.t JSON ?', { '[json]': '{"k": 1, "v": 2, "l": [0]}' });
    const result = await client.execute('UPDATE app.t USING TTL ? SET l[?] = ?, m[?] = ? WHERE k = ? IF v IN ?', {
      '[ttl]': 100,
      'idx(l)': 0,
      'value(l)': 7,
      'key(m)': 'a',
      'value(m)': 8,
      k: 1,
      'in(v)': [1, 2],
    });
    expect(result.wasApplied()).toBe(true);
    expect((await database.query('SELECT l, m FROM app.t')).rows).toEqual([{ l: [7], m: { a: 8 } }]);
  });

  it('are refused when they would write too much, or too long a key of an index', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int, c int, v text, w text, l list<tinyint>, PRIMARY KEY (k, c)');
    await database.query('CREATE INDEX ON app.t (w)');
    const update = (column: string, count: number, length: number) => {
      const keys = times(count, (index) => index);
      return database.query(`UPDATE app.t SET ${column} = ? WHERE k IN ? AND c IN ?`, ['x'.repeat(length), keys, keys]);
    };
    await expect(update('v', 400, 1)).rejects.toThrow(/100000 rows/);
    await expect(update('v', 100, 10_000)).rejects.toThrow(/64 MiB/);
    const lists = [times(20_000, () => 1), times(100, (index) => index)];
    await expect(database.query('UPDATE app.t SET l = ? WHERE k IN ? AND c = 1', lists)).rejects.toThrow(/64 MiB/);
    await expect(update('w', 1, 65_536)).rejects.toThrow(/65535 bytes/);
    expect((await database.query('SELECT k FROM app.t')).rows).toEqual([]);
  });

  it('are refused when they would go through a large column again and again', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, l list<text>');
    await database.query('INSERT INTO app.t (k, l) VALUES (1, ?)', [['a', 'x'.repeat(1_000_000)]]);
    const removals = (count: number) => `UPDATE app.t SET ${times(count, () => "l = l - ['a']")} WHERE k = 1`;
    await expect(database.query(removals(10_000))).rejects.toThrow(/may read 64 MiB/);
    await database.query(removals(2));
    expect((await database.query('SELECT collection_count(l) AS n FROM app.t')).rows).toEqual([{ n: 1 }]);
  });
});

describe('units', () => {
  it('are rounded up for each statement, however many shards it reaches', async () => {
    const database = await openDatabase();
    await createTable(database, 'app.t', 'k int PRIMARY KEY, v text');
    const usage = async (cql: string, ...params: unknown[]) => (await database.query(cql, params)).usage;
    const insert = 'INSERT INTO app.t (k, v) VALUES (1, ?)';
    expect(await usage(insert, 'x'.repeat(1020))).toEqual({ readUnits: 0, writeUnits: 1 });
    expect(await usage(insert, 'x'.repeat(5000))).toEqual({ readUnits: 0, writeUnits: 5 });
    expect(await usage(`${insert} IF NOT EXISTS`, '')).toEqual({ readUnits: 2, writeUnits: 0 });
    expect(await usage('DELETE FROM app.t WHERE k IN (1, 2, 3, 4, 5, 6)')).toEqual({ readUnits: 0, writeUnits: 1 });
    expect(await usage(`${insert} IF NOT EXISTS`, '')).toEqual({ readUnits: 1, writeUnits: 1 });
    expect(await usage(`BEGIN BATCH ${insert} ${insert} APPLY BATCH`, '', '')).toEqual({ readUnits: 0, writeUnits: 2 });
  });
});
