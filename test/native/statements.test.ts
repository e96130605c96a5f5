import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { int, join, list, OP, string, value } from './messages.ts';
import { connected, RawClient } from './raw-client.ts';

const INVALID = 0x2200;
const REPLICATION = "replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
const text = (content: string): Buffer => Buffer.from(content);

let database: TestDatabase;
let keyspaces = 0;

beforeAll(async () => {
  database = await startTestDatabase({ shards: 2 });
});

afterAll(async () => {
  await database.close();
  expect(database.errors).toEqual([]);
});

/** A client in a new keyspace, with the table `t`. */
async function fresh(version: number): Promise<{ client: RawClient; keyspace: string }> {
  const client = await connected(database.cqlPort, version);
  const keyspace = `native_${++keyspaces}`;
  (await client.query(`CREATE KEYSPACE ${keyspace} WITH ${REPLICATION}`)).result('schema');
  (await client.query(`USE ${keyspace}`)).result('keyspace');
  (await client.query('CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))')).result('schema');
  return { client, keyspace };
}

describe.each([3, 4, 5])('v%i', (version) => {
  test('values bind by position and by name, with the timestamp of the client', async () => {
    const { client } = await fresh(version);
    const insert = await client.prepare('INSERT INTO t (c, v, k) VALUES (:c, :v, :k)');
    expect(insert.variables).toEqual({
      count: 3,
      columns: ['c 9', 'v d', 'k 9'],
      partitionKey: version > 3 ? [2] : undefined,
    });
    expect(insert.result).toEqual({ count: 0 });
    (await client.execute(insert, { values: [1, 'one', 7], timestamp: 5 })).result('void');
    (await client.execute(insert, { named: { k: 7, v: 'two', c: 2 }, timestamp: 6 })).result('void');
    expect((await client.execute(insert, { named: { k: 7, c: 2 } })).error().code).toBe(INVALID);
    expect((await client.execute(insert, { values: [1] })).error().code).toBe(INVALID);
    expect(
      (await client.query('SELECT v, writetime(v) FROM t WHERE k = :k', { named: { k: 7 } })).rows(),
    ).toMatchObject({
      columns: ['v d', 'writetime(v) 2'],
      rows: [
        [text('one'), join(int(0), int(5))],
        [text('two'), join(int(0), int(6))],
      ],
    });
  });

  test('null deletes a cell, and from v4 unset keeps it', async () => {
    const { client } = await fresh(version);
    const update = await client.prepare('UPDATE t SET v = ? WHERE k = 1 AND c = 1');
    const after = async (bound: string | null | undefined): Promise<unknown> => {
      (await client.execute(update, { values: [bound] })).result('void');
      return (await client.query('SELECT v FROM t')).rows().rows.flat().join();
    };
    expect([await after('a'), await after(undefined), await after(null)]).toEqual(['a', version > 3 ? 'a' : '', '']);
  });

  test('a batch mixes text and prepared statements, and may have a condition', async () => {
    const { client } = await fresh(version);
    const cql = 'INSERT INTO t (k, c, v) VALUES (?, ?, ?)';
    const insert = await client.prepare(cql);
    (
      await client.batch(0, [
        [insert, 1, 1, 'a'],
        [cql, 2, 1, 'b'],
        [insert, 3, 1, 'c'],
      ])
    ).result('void');
    expect((await client.query('SELECT v FROM t WHERE k IN (1, 2, 3)')).rows().rows.join()).toBe('a,b,c');
    const refused = await client.batch(0, [
      [`${cql} IF NOT EXISTS`, 1, 1, 'x'],
      [insert, 1, 2, 'y'],
    ]);
    expect(refused.rows()).toMatchObject({
      columns: ['[applied] 4', 'k 9', 'c 9', 'v d'],
      rows: [[Buffer.of(0), int(1), int(1), text('a')]],
    });
    expect((await client.batch(1, [['SELECT * FROM t']])).error().code).toBe(INVALID);
  });

  test('a prepared condition always sends the columns of its outcome', async () => {
    const { client } = await fresh(version);
    const claim = await client.prepare("INSERT INTO t (k, c, v) VALUES (1, 1, 'a') IF NOT EXISTS");
    for (const columns of [['[applied] 4'], ['[applied] 4', 'k 9', 'c 9', 'v d']]) {
      const result = (await client.execute(claim, { skipMetadata: true })).rows();
      expect([result.columns, result.newId]).toEqual([columns, undefined]);
    }
  });

  test('types that the protocol lacks travel by class name', async () => {
    const { client, keyspace } = await fresh(version);
    await client.query('CREATE TYPE p (x int)');
    await client.query(`CREATE TABLE u (a date PRIMARY KEY, b duration, c map<text, frozen<set<uuid>>>, d tuple<p, tinyint>,
      e vector<float, 3>, f vector<frozen<list<text>>, 2>, g vector<frozen<p>, 2>)`);
    expect((await client.query('SELECT * FROM u')).rows().columns).toEqual([
      version > 3 ? 'a 11' : 'a SimpleDateType',
      version > 4 ? 'b 15' : 'b DurationType',
      'c 21(d, 22(c))',
      `d 31(30(${keyspace}, p, x 9), ${version > 3 ? '14' : 'ByteType'})`,
      'e VectorType(FloatType , 3)',
      'f VectorType(FrozenType(ListType(UTF8Type)) , 2)',
      `g VectorType(FrozenType(UserType(${keyspace},70,78:Int32Type)) , 2)`,
    ]);
  });

  test('an unknown id is sent back as unprepared', async () => {
    const client = await connected(database.cqlPort, version);
    for (const id of [Buffer.alloc(16, 9), Buffer.of(1, 2)]) {
      const answer = await client.execute({ id, metadataId: null });
      expect([answer.error().code, answer.take(answer.short())]).toEqual([0x2500, id]);
    }
  });

  test('schema changes reach the clients that registered for them', async () => {
    const { client, keyspace } = await fresh(version);
    const [listener, deaf] = [await connected(database.cqlPort, version), await connected(database.cqlPort, version)];
    expect((await listener.call(OP.register, list([string('SCHEMA_CHANGE')]))).opcode).toBe(OP.ready);
    await deaf.call(OP.register, list([string('TOPOLOGY_CHANGE'), string('STATUS_CHANGE')]));
    for (const [cql, ...change] of [
      ['CREATE TYPE p (x int)', 'CREATED', 'TYPE', keyspace, 'p'],
      ['ALTER TABLE t ADD w int', 'UPDATED', 'TABLE', keyspace, 't'],
      [`ALTER KEYSPACE ${keyspace} WITH durable_writes = false`, 'UPDATED', 'KEYSPACE', keyspace],
    ]) {
      expect((await client.query(cql)).result('schema').strings()).toEqual(change);
      const event = await listener.next();
      expect([event.stream, event.opcode, ...event.strings()]).toEqual([-1, OP.event, 'SCHEMA_CHANGE', ...change]);
    }
    expect((await deaf.call(OP.options)).opcode).toBe(OP.supported);
  });
});

describe('after a column is added, and another client prepares', () => {
  const skip = { skipMetadata: true };

  async function widen(version: number, keyspace: string): Promise<Buffer> {
    const other = await connected(database.cqlPort, version);
    await other.query(`USE ${keyspace}`);
    await other.query('ALTER TABLE t ADD a int');
    return (await other.prepare('SELECT * FROM t')).id;
  }

  test('v5 sends the new metadata with its id, until the client has it', async () => {
    const { client, keyspace } = await fresh(5);
    const select = await client.prepare('SELECT * FROM t');
    expect((await client.execute(select, skip)).rows().columns).toBeUndefined();
    expect(await widen(5, keyspace)).toEqual(select.id);
    const { columns, newId = null } = (await client.execute(select, skip)).rows();
    expect(columns).toEqual(['k 9', 'c 9', 'a 9', 'v d']);
    expect((await client.execute({ id: select.id, metadataId: newId }, skip)).rows()).toEqual({ count: 4, rows: [] });
  });

  test('v4 sends metadata from then on, since a driver may still hold the old', async () => {
    const { client, keyspace } = await fresh(4);
    const select = await client.prepare('SELECT * FROM t');
    expect((await client.execute(select, skip)).rows().columns).toBeUndefined();
    expect((await client.execute(select)).rows().columns).toHaveLength(3);
    await widen(4, keyspace);
    expect((await client.execute(select, skip)).rows().columns).toHaveLength(4);
    await client.prepare('SELECT * FROM t');
    expect((await client.execute(select, skip)).rows().columns).toHaveLength(4);
  });
});

test('USE holds for its connection alone, and a failed one changes nothing', async () => {
  const [client, other] = [await connected(database.cqlPort, 4), await connected(database.cqlPort, 4)];
  await client.query(`CREATE KEYSPACE "Native_Shop" WITH ${REPLICATION}`);
  await client.query('CREATE TABLE "Native_Shop".t (k int PRIMARY KEY)');
  expect((await client.query('USE "Native_Shop"', { consistency: 0 })).result('keyspace').string()).toBe('Native_Shop');
  expect((await client.query('USE nowhere')).error().code).toBe(INVALID);
  expect((await client.query('SELECT * FROM t')).rows().rows).toEqual([]);
  expect((await other.query('SELECT * FROM t')).error().code).toBe(INVALID);
});

test('system.local answers at QUORUM with a page size of -1, and a missing table is invalid', async () => {
  const client = await connected(database.cqlPort, 4);
  const answer = await client.query('SELECT partitioner, rpc_port FROM system.local', { consistency: 4, pageSize: -1 });
  expect(answer.rows().rows).toEqual([[text('org.apache.cassandra.dht.Murmur3Partitioner'), int(database.cqlPort)]]);
  expect((await client.query('SELECT * FROM system.peers_v3')).error().code).toBe(INVALID);
});

test('pages of large rows are full, and go on on another connection', async () => {
  const { client, keyspace } = await fresh(4);
  const insert = await client.prepare('INSERT INTO t (k, c, v) VALUES (1, ?, ?)');
  for (let c = 0; c < 60; c++) (await client.execute(insert, { values: [c, 'x'.repeat(60_000)] })).result('void');
  const sizes: number[] = [];
  let pagingState: Buffer | undefined;
  do {
    const reader = await connected(database.cqlPort, 4);
    const page = (await reader.query(`SELECT * FROM ${keyspace}.t`, { pageSize: 25, pagingState })).rows();
    sizes.push(page.rows.length);
    pagingState = page.pagingState;
  } while (pagingState !== undefined);
  expect(sizes).toEqual([25, 25, 10]);
});

test('markers without a column have the names that drivers expect', async () => {
  const { client } = await fresh(4);
  const select = await client.prepare('SELECT v FROM t WHERE k IN ? AND c = :Ab LIMIT ?');
  expect(select.variables.columns).toEqual(['in(k) 20(9)', 'ab 9', '[limit] 9']);
  const insert = await client.prepare('INSERT INTO t (k, c) VALUES (1, 1) USING TTL ? AND TIMESTAMP ?');
  expect(insert.variables.columns).toEqual(['[ttl] 9', '[timestamp] 2']);
});

test('a v5 request can name its keyspace and its time', async () => {
  const { keyspace } = await fresh(5);
  const client = await connected(database.cqlPort, 5);
  const nowSeconds = Math.floor(Date.now() / 1000);
  const insert = "INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TTL 100";
  (await client.query(insert, { keyspace, nowSeconds })).result('void');
  const select = await client.prepare('SELECT ttl(v) FROM t', keyspace);
  expect((await client.execute(select, { nowSeconds: nowSeconds + 40 })).rows().rows).toEqual([[int(60)]]);
});

test('a traced request can be read from system_traces', async () => {
  const { client } = await fresh(4);
  const { traceId } = (await client.query('SELECT * FROM t', {}, 0x02)).result('rows');
  const session = await database.query(`SELECT * FROM system_traces.sessions WHERE session_id = ${traceId}`);
  expect(session.rows).toMatchObject([
    {
      request: 'Execute CQL3 query',
      client: '127.0.0.1',
      duration: expect.any(Number),
      parameters: { query: 'SELECT * FROM t' },
    },
  ]);
  const events = await database.query(`SELECT activity FROM system_traces.events WHERE session_id = ${traceId}`);
  expect(events.rows.map(({ activity }) => String(activity).split(/\W/)[0])).toEqual([
    'Decoded',
    'Planned',
    'Read',
    'Finished',
  ]);
});

test.each([4, 5])('v%i: the authenticating port lets in a token and nothing else', async (version) => {
  const client = new RawClient(database.cqlAuthPort, version);
  const challenge = await client.startUp('lz4');
  expect([challenge.opcode, challenge.string()]).toEqual([
    OP.authenticate,
    'org.apache.cassandra.auth.PasswordAuthenticator',
  ]);
  expect((await client.logIn('cassandra', 'cassandra')).error()).toEqual({
    code: 0x0100,
    message: expect.stringContaining("'token'"),
  });
  expect((await client.logIn('token', `${database.token}x`)).error().code).toBe(0x0100);
  expect((await client.logIn('token', database.adminToken)).error().code).toBe(0x0100);
  expect((await client.call(OP.authResponse, value(null))).error().code).toBe(0x0100);
  expect((await client.query('SELECT key FROM system.local')).error().code).toBe(0x000a);
  expect((await client.call(OP.register, list([string('SCHEMA_CHANGE')]))).error().code).toBe(0x000a);
  expect((await client.logIn('token', database.token)).opcode).toBe(OP.authSuccess);
  expect((await client.query('SELECT key FROM system.local')).rows().rows).toEqual([[text('local')]]);
});
