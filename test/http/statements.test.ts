import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type CqlReply, startTestDatabase, type TestDatabase } from '../harness/database.ts';

let database: TestDatabase;

beforeAll(async () => {
  database = await startTestDatabase({ shards: 2 });
  await database.query("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  await database.query('CREATE TABLE shop.items (k int, c int, v text, PRIMARY KEY (k, c))');
});

afterAll(async () => {
  await database.close();
  expect(database.errors).toEqual([]);
});

describe('POST /v1/cql', () => {
  it('keeps the values of columns that share a name', async () => {
    await database.query("INSERT INTO shop.items (k, c, v) VALUES (77, 5, 'five')");
    const { columns, rows } = await database.query('SELECT k AS x, c AS x, v AS x_2 FROM shop.items WHERE k = 77');
    expect(columns.map(({ name, key }) => [name, key])).toEqual([
      ['x', undefined],
      ['x', 'x_2_2'],
      ['x_2', undefined],
    ]);
    expect(rows).toEqual([{ x: 77, x_2_2: 5, x_2: 'five' }]);
  });

  it('answers with all five fields', async () => {
    const empty = { columns: [], rows: [], pageState: null, warnings: [] };
    expect(await database.query('INSERT INTO shop.items (k, c, v) VALUES (?, ?, ?)', [1, 1, 'é"\n'])).toEqual({
      ...empty,
      usage: { readUnits: 0, writeUnits: 1 },
    });
    expect(await database.query('SELECT c, v, ttl(v) FROM items WHERE k = ?', [1], { keyspace: 'shop' })).toEqual({
      ...empty,
      columns: [
        { name: 'c', type: 'int' },
        { name: 'v', type: 'text' },
        { name: 'ttl(v)', type: 'int' },
      ],
      rows: [{ c: 1, v: 'é"\n', 'ttl(v)': null }],
      usage: { readUnits: 1, writeUnits: 0 },
    });
  });

  it('never loses a digit of a JSON number', async () => {
    await database.query('CREATE TABLE shop.numbers (k bigint PRIMARY KEY, v varint, d decimal, l list<bigint>)');
    const [k, v, d] = ['9007199254740993', '123456789012345678901234567890', '0.10000000000000000000010'];
    const body = `{"cql": "INSERT INTO shop.numbers (k, v, d, l) VALUES (?, ?, ?, ?)", "params": [${k}, ${v}, ${d}, [${k}]]}`;
    await fetch(`${database.url}/v1/cql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${database.token}` },
      body,
    });
    expect((await database.query('SELECT * FROM shop.numbers WHERE k = ?', [k])).rows).toEqual([{ k, v, d, l: [k] }]);
  });

  it('binds by name, whatever the name', async () => {
    const params = JSON.parse('{"__proto__": "kept", "itemKey": 2}');
    await database.query('INSERT INTO shop.items (k, c, v) VALUES (:itemKey, :itemKey, :"__proto__")', params);
    const { rows } = await database.query('SELECT v AS "__proto__" FROM shop.items WHERE k = 2 AND c = 2');
    expect(Object.entries(rows[0])).toEqual([['__proto__', 'kept']]);
  });

  it.each([
    [[], /has 1, not 0/],
    [['one'], /Parameter 1 \(key, of type int\)/],
    [{}, /no value for the bind marker :key/],
    [{ key: 1, extra: 2 }, /"extra"/],
    [{ key: 1, KEY: 2 }, /two values/],
  ])('refuses the params %j', async (params, message) => {
    const reply = database.query('SELECT * FROM shop.items WHERE k = :key', params);
    await expect(reply).rejects.toMatchObject({
      status: 400,
      code: 'invalid_query',
      message: expect.stringMatching(message),
    });
  });

  it('pages', async () => {
    for (let c = 0; c < 5; c++) await database.query('INSERT INTO shop.items (k, c) VALUES (3, ?)', [c]);
    const pages = [];
    let pageState: string | null = null;
    do {
      const reply: CqlReply = await database.query('SELECT c FROM shop.items WHERE k = 3', [], {
        pageSize: 2,
        pageState,
      });
      pages.push(reply.rows.map(({ c }) => c));
      pageState = reply.pageState;
    } while (pageState !== null);
    expect(pages).toEqual([[0, 1], [2, 3], [4]]);
    await expect(database.query('SELECT c FROM shop.items', [], { pageState: 'AAAA' })).rejects.toMatchObject({
      status: 400,
    });
  });

  it('warns that USE does not last', async () => {
    expect((await database.query('USE shop')).warnings).toEqual([expect.stringContaining('"keyspace"')]);
    await expect(database.query('SELECT * FROM items')).rejects.toMatchObject({ code: 'invalid_query' });
  });

  it.each([
    ['SELEC 1', 400, 'syntax_error'],
    ['SELECT * FROM shop.absent', 400, 'invalid_query'],
    ["CREATE KEYSPACE bad WITH replication = {'class': 'Nothing'}", 400, 'config_error'],
    ['CREATE TABLE shop.items (k int PRIMARY KEY)', 409, 'already_exists'],
    ['DROP KEYSPACE system', 403, 'unauthorized'],
  ])('answers %s with %i', async (cql, status, code) => {
    await expect(database.query(cql)).rejects.toMatchObject({ status, code });
  });
});

describe('POST /v1/batch', () => {
  const insert = (k: number) => ({ cql: 'INSERT INTO items (k, c) VALUES (?, 0)', params: [k] });
  const run = (statements: unknown[]) => database.request('POST', '/v1/batch', { statements, keyspace: 'shop' });
  const keys = async (list: number[]) => (await database.query('SELECT k FROM shop.items WHERE k IN ?', [list])).rows;

  it('writes across partitions', async () => {
    expect(await run([10, 11, 12, 13].map(insert))).toMatchObject({ rows: [], pageState: null });
    expect(await keys([10, 11, 12, 13])).toHaveLength(4);
  });

  it('names the statement at fault, and writes nothing', async () => {
    await expect(run([insert(20), { cql: 'INSERT INTO absent (k) VALUES (1)' }])).rejects.toThrow(/^Statement 2: /);
    await expect(run([insert(20), { cql: 'SELECT * FROM items' }])).rejects.toMatchObject({ code: 'invalid_query' });
    expect(await keys([20])).toEqual([]);
  });
});

it('flushes, compacts, and reports shards and usage through a restart', async () => {
  await database.query('INSERT INTO shop.items (k, c) VALUES (30, 0)');
  await database.flush('shop');
  await database.compact('shop');
  await expect(database.flush('Shop')).rejects.toMatchObject({ status: 404, code: 'not_found' });
  expect(await database.request('GET', '/v1/status')).toMatchObject({
    shards: [
      { keyspace: 'shop', startToken: '-9223372036854775808', endToken: '-1' },
      { keyspace: 'shop', startToken: '0', endToken: '9223372036854775807' },
    ],
  });

  const usage = () => database.request<CqlReply['usage'] & { storedBytes: number }>('GET', '/v1/usage');
  const before = await usage();
  expect(before.storedBytes).toBeGreaterThan(0);
  await database.query('SELECT * FROM system.local');
  const { readUnits } = (await database.query('SELECT * FROM shop.items')).usage;
  const after = await usage();
  expect(after).toMatchObject({ readUnits: before.readUnits + readUnits, writeUnits: before.writeUnits });
  await database.restart();
  expect(await usage()).toEqual(after);
  expect(await database.request('GET', '/v1/usage?from=2000-01-01&to=2000-02-01')).toMatchObject({ series: [] });
});
