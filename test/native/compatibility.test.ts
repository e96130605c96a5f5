import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { connected, type RawClient } from './raw-client.ts';

const INVALID = 0x2200;
const ANY = 0;

let database: TestDatabase;
let client: RawClient;

beforeAll(async () => {
  database = await startTestDatabase();
  await database.query("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  await database.query('CREATE TABLE shop.t (k int PRIMARY KEY, v text)');
  client = await connected(database.cqlPort, 4);
});

afterAll(() => database.close());

test('USE is accepted at consistency ANY', async () => {
  expect((await client.query('USE shop', { consistency: ANY })).result('keyspace').string()).toBe('shop');
});

test('DESCRIBE KEYSPACES names each keyspace, without its statement', async () => {
  const { rows } = await database.query('DESCRIBE KEYSPACES');
  expect(rows).toContainEqual({ keyspace_name: 'shop', type: 'keyspace', name: 'shop' });
});

test('an unset TTL or LIMIT is none', async () => {
  const update = await client.prepare("UPDATE shop.t USING TTL ? SET v = 'a' WHERE k IN (1, 2)");
  (await client.execute(update, { values: [undefined] })).result('void');
  const select = await client.prepare('SELECT ttl(v) FROM shop.t LIMIT ?');
  expect((await client.execute(select, { values: [undefined] })).rows().rows).toEqual([[null], [null]]);
});

test.each([undefined, null])('%s is invalid in a filter', async (bound) => {
  const select = await client.prepare('SELECT * FROM shop.t WHERE v = ? ALLOW FILTERING');
  expect((await client.execute(select, { values: [bound] })).error().code).toBe(INVALID);
});
