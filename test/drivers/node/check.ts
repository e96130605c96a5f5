// Exercises the stock Node driver, with its default settings. Usage: check.ts PORT

import assert from 'node:assert/strict';
import cassandra from 'cassandra-driver';

const client = new cassandra.Client({
  contactPoints: [`127.0.0.1:${process.argv[2]}`],
  localDataCenter: 'datacenter1',
});
const prepare = true;

await client.execute('DROP KEYSPACE IF EXISTS node');
await client.execute("CREATE KEYSPACE node WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
await client.execute('USE node');
await client.execute('CREATE TYPE place (city text, zip int)');
await client.execute(`CREATE TABLE events (k text, c int, tags set<text>, at frozen<place>, PRIMARY KEY (k, c))
  WITH CLUSTERING ORDER BY (c DESC)`);
await client.execute('CREATE INDEX by_tag ON events (tags)');

const table = await client.metadata.getTable('node', 'events');
const names = (items: { name: string }[]): string[] => items.map(({ name }) => name);
assert.deepEqual(names([...table.partitionKeys, ...table.clusteringKeys]), ['k', 'c']);
assert.deepEqual(table.clusteringOrder, ['DESC']);
assert.deepEqual(names(table.indexes), ['by_tag']);
assert.deepEqual(names((await client.metadata.getUdt('node', 'place')).fields), ['city', 'zip']);

const insert = 'INSERT INTO events (k, c, tags, at) VALUES (?, ?, ?, ?)';
const numbers = Array.from({ length: 25 }, (_, index) => 24 - index);
await Promise.all(
  numbers.map((c) => client.execute(insert, ['山', c, ['tag'], { city: 'Oslo', zip: c }], { prepare })),
);

const page = await client.execute('SELECT * FROM events WHERE k = :k', { k: '山' }, { prepare, fetchSize: 10 });
assert.equal(page.rowLength, 10);
const zips = [];
for await (const row of page) zips.push(row.at.zip);
assert.deepEqual(zips, numbers);

for (const logged of [true, false]) {
  const queries = ['one', 'two'].map((key) => ({ query: insert, params: [`${key} ${logged}`, 1, null, null] }));
  await client.batch(queries, { prepare, logged });
}
assert.equal((await client.execute('SELECT count(*) FROM events')).first().count.toNumber(), 29);

const claim = "INSERT INTO events (k, c, tags) VALUES ('claim', 0, ?) IF NOT EXISTS";
assert.ok((await client.execute(claim, [['first']], { prepare })).wasApplied());
const refused = await client.execute(claim, [['second']], { prepare });
assert.ok(!refused.wasApplied());
assert.deepEqual(refused.first().tags, ['first']);

await client.shutdown();
