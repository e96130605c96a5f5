import { describe, expect, it } from 'vitest';
import { splitAtLiterals } from '../../gateway/coordinator/shapes/literals.ts';
import { openShop, range } from './fixture.ts';

describe('the literals that become markers', () => {
  it.each([
    [
      "SELECT a + 1, m['x'] FROM t WHERE k = 1 AND c >= 'it''s' LIMIT 5",
      "SELECT a + 1, m['x'] FROM t WHERE k = ? AND c >= ? LIMIT ?",
    ],
    [
      'SELECT * FROM t WHERE k IN (1,-2) AND (a, b) > (0x01, 1h)',
      'SELECT * FROM t WHERE k IN (?,?) AND (a, b) > (?, ?)',
    ],
    [
      'SELECT * FROM t WHERE token(k) > token(1) AND c = 2 -- 3',
      'SELECT * FROM t WHERE token(k) > token(1) AND c = ? -- 3',
    ],
    [
      "INSERT INTO t (k, l, m) VALUES (1, [2], {3: 'x'}) USING TTL 4",
      "INSERT INTO t (k, l, m) VALUES (?, [2], {3: 'x'}) USING TTL ?",
    ],
    [
      'UPDATE t SET c = c + 1, m[2] = 0.5 WHERE k = 3 IF v != 4',
      'UPDATE t SET c = c + ?, m[?] = ? WHERE k = ? IF v != ?',
    ],
    ['SELECT * FROM t WHERE k = 1 + 2', undefined],
    ['SELECT * FROM t WHERE k = (1) -2', undefined],
    ['SELECT * FROM t WHERE k = (int) 1', undefined],
    ['UPDATE t SET c = c -1 WHERE k = 1', undefined],
    ['CREATE TABLE t (k int PRIMARY KEY) WITH default_time_to_live = 1', undefined],
  ])('%s', (cql, template) => {
    expect(splitAtLiterals(cql)?.join('?')).toBe(template);
  });
});

describe('statements that share a shape', () => {
  const insert = (k: string | number, v: string): string => `INSERT INTO t (k, v) VALUES (${k}, ${v})`;

  it('each keep their own values, errors and keyspace', async () => {
    const database = await openShop([
      'CREATE TABLE shop.t (k int PRIMARY KEY, v text)',
      "CREATE KEYSPACE depot WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
      'CREATE TABLE depot.t (k int PRIMARY KEY, v timestamp)',
    ]);
    const inShop = (cql: string, params: unknown[] = []) => database.query(cql, params, { keyspace: 'shop' });
    const inDepot = (cql: string) => database.query(cql, [], { keyspace: 'depot' });
    const texts = ['a', "', 'b", '?', "') -- ", 'é'];
    for (const [k, text] of texts.entries()) await inShop(insert(k, `'${text.replaceAll("'", "''")}'`));
    for (const [k, v] of texts.entries())
      expect((await inShop(`SELECT v FROM t WHERE k = ${k}`)).rows).toEqual([{ v }]);

    await expect(inShop(insert(2 ** 31, "'a'"))).rejects.toThrow('In the value for k');
    await expect(inShop(insert("'1'", "'a'"))).rejects.toThrow('cannot be a value of k');
    await expect(inShop(insert('1 2', "'a'"))).rejects.toMatchObject({ code: 'syntax_error' });
    await expect(inShop(insert(1, "'a'"), [1])).rejects.toMatchObject({ code: 'invalid_query' });

    for (const k of range(3)) await inDepot(insert(k, "'2024-01-01'"));
    await inDepot(insert(3, "'now'"));
    expect((await inDepot("SELECT k FROM t WHERE v > '2024-01-02' ALLOW FILTERING")).rows).toEqual([{ k: 3 }]);
  });

  it('follow a change of schema, and work in a batch', async () => {
    const database = await openShop(['CREATE TABLE shop.t (k int PRIMARY KEY, v int)']);
    const run = (cql: string) => database.query(cql, [], { keyspace: 'shop' });
    for (const k of range(3)) await run(insert(k, '1'));
    await run('DROP TABLE t');
    await run('CREATE TABLE t (k int PRIMARY KEY, v float)');
    const statements = range(3).map((k) => ({ cql: insert(k, `${k}`) }));
    await database.request('POST', '/v1/batch', { statements, keyspace: 'shop' });
    expect((await run('SELECT v FROM t WHERE k IN (0, 1, 2)')).rows).toEqual([{ v: 0 }, { v: 1 }, { v: 2 }]);
  });
});
