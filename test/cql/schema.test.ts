import { randomFillSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { elementsOf } from '../../cql/describe/elements.ts';
import { planSchemaChange, type SchemaChange } from '../../cql/schema/change.ts';
import { findTable } from '../../cql/schema/lookup.ts';
import type { Keyspace, Schema, Table } from '../../cql/schema/model.ts';
import type { SchemaStatement } from '../../cql/syntax/ast.ts';
import { parse } from '../../cql/syntax/parser.ts';
import { refuseSystemWrite, SYSTEM_KEYSPACES } from '../../cql/system/keyspaces.ts';
import { splitStatements } from '../schemas/split.ts';

const ENVIRONMENT = { wallMs: () => 1_000, fillRandom: randomFillSync };
const KEYSPACE = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'};";

class TestSchema implements Schema {
  private readonly all = new Map(SYSTEM_KEYSPACES.map((keyspace) => [keyspace.name, keyspace]));
  readonly context = { schema: this, keyspace: 'ks' };

  constructor(cql: string) {
    this.run(cql);
  }

  keyspace(name: string): Keyspace | undefined {
    return this.all.get(name);
  }

  keyspaces(): readonly Keyspace[] {
    return [...this.all.values()];
  }

  table(name: string, keyspace = 'ks'): Table {
    return findTable({ keyspace, name }, this.context);
  }

  /** Gives the change of the last statement. */
  run(text: string): SchemaChange {
    const changes = splitStatements(text).map(({ cql }) => {
      const change = planSchemaChange(parse(cql) as SchemaStatement, this.context, ENVIRONMENT);
      if (change.keyspace !== null) this.all.set(change.keyspaceName, change.keyspace);
      return change;
    });
    return changes[changes.length - 1];
  }

  describe(internals: boolean): string {
    const elements = elementsOf({ kind: 'schema', full: false }, this.context);
    return elements.map((element) => element.statement(internals)).join('\n');
  }
}

const VARIED = `${KEYSPACE}
  ALTER KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', '__proto__': 1, 'it''s': 2};
  CREATE TYPE z ("a""b" int, l list<text>);
  CREATE TYPE "A" (z frozen<z>, v vector<float, 3>);
  CREATE TABLE "T" ("select" int, "__proto__" text, c frozen<z>, s set<int> STATIC, a "A", gone frozen<z>, back int,
    m text MASKED WITH mask_replace('it''s'), n map<text, int>, PRIMARY KEY (("select", "__proto__"), c))
    WITH CLUSTERING ORDER BY (c DESC) AND comment = 'a;''b' AND bloom_filter_fp_chance = 0.0001;
  ALTER TABLE "T" DROP (gone, back);
  ALTER TABLE "T" ADD back int;
  CREATE INDEX ON "T" (entries(n));
  CREATE INDEX ON "T" ("__proto__") USING 'sai';
  CREATE INDEX "I" ON "T" (m) USING 'sai' WITH OPTIONS = {'normalize': true};
  CREATE TABLE base (k text, c int, v int, z frozen<z>, PRIMARY KEY (k, c)) WITH compression = {};
  CREATE MATERIALIZED VIEW v AS SELECT k, c, v, z FROM base WHERE k IN ('a', $$'$$) AND c > -1 AND v IS NOT NULL
    PRIMARY KEY (v, k, c);
  CREATE INDEX ON base (v);`;

test.each([false, true])('DESCRIBE runs back to the same schema, with internals: %s', (internals) => {
  const described = new TestSchema(VARIED).describe(internals);
  expect(new TestSchema(described).describe(internals)).toBe(described);
});

test('a schema survives JSON', () => {
  const keyspace = new TestSchema(VARIED).keyspace('ks');
  expect(JSON.parse(JSON.stringify(keyspace))).toEqual(keyspace);
});

test('a change makes new objects, and events, only for what it touches', () => {
  const schema = new TestSchema(`${VARIED} CREATE TABLE other (k int PRIMARY KEY)`);
  const [other, view] = [schema.table('other'), schema.table('v')];
  expect(schema.run('ALTER TABLE base ADD w int').events.map(({ name }) => name)).toEqual(['base']);
  expect(schema.table('v')).toBe(view);
  expect(schema.run('ALTER TYPE z ADD x int').events.map(({ name }) => name)).toEqual(['z', 'A', 'T', 'base', 'v']);
  expect(schema.table('other')).toBe(other);
  expect(schema.run("ALTER TABLE other WITH comment = ''")).toMatchObject({ outcome: 'unchanged', events: [] });
});

test('TRUNCATE gives a table, its indexes and its views ids that were never used', () => {
  const schema = new TestSchema(VARIED);
  const { nextId = 0, version = 0 } = schema.keyspace('ks') ?? {};
  const { uuid } = schema.table('base');
  expect(schema.run('TRUNCATE base')).toMatchObject({
    events: [],
    keyspace: { version: version + 1, nextId: nextId + 3 },
  });
  const base = schema.table('base');
  expect([base.id, base.indexes[0].id, schema.table('v').id]).toEqual([nextId, nextId + 1, nextId + 2]);
  expect(base.uuid).toBe(uuid);
});

test('column ids ascend as SELECT * does, and one that is dropped is kept for its name', () => {
  const schema =
    new TestSchema(`${KEYSPACE} CREATE TABLE t (z int, a int, s int STATIC, c int, k int, PRIMARY KEY (k, c));
    ALTER TABLE t DROP z; ALTER TABLE t ADD b int; ALTER TABLE t ADD z int`);
  expect(schema.table('t').columns.map(({ name, id }) => name + id)).toEqual(['k0', 'c1', 's2', 'a3', 'b5', 'z4']);
  expect(schema.table('t').droppedColumns).toMatchObject([{ timestamp: '1000999' }]);
});

test('several datacenters are accepted with a warning', () => {
  const replication = "{'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 3}";
  const { warnings } = new TestSchema(KEYSPACE).run(`ALTER KEYSPACE ks WITH replication = ${replication}`);
  expect(warnings).toEqual([expect.stringContaining('one bucket')]);
});

test('user types cannot grow huge by nesting, nor afterwards', () => {
  const doubling = Array.from({ length: 10 }, (_, n) => `CREATE TYPE t${n + 1} (a frozen<t${n}>, b frozen<t${n}>);`);
  const schema = new TestSchema(`${KEYSPACE} CREATE TYPE t0 (a int); ${doubling.join('')}`);
  expect(() => schema.run('CREATE TYPE t11 (a frozen<t10>, b frozen<t10>)')).toThrow('parts');
  expect(() => schema.run('ALTER TYPE t0 ADD b tuple<int, int>')).toThrow('parts');
  const columns = Array.from({ length: 40 }, (_, n) => `c${n} frozen<t10>`);
  expect(() => schema.run(`CREATE TABLE wide (k int PRIMARY KEY, ${columns})`)).toThrow('parts');
  const chain = Array.from({ length: 70 }, (_, n) => `CREATE TYPE d${n + 1} (a frozen<${n === 0 ? 't0' : `d${n}`}>);`);
  expect(() => schema.run(chain.join(''))).toThrow('deep');
});

test('a vector too long for an index is refused one', () => {
  const schema = new TestSchema(`${KEYSPACE} CREATE TABLE t (k int PRIMARY KEY, v vector<float, 16385>)`);
  expect(() => schema.run("CREATE INDEX ON t (v) USING 'sai'")).toThrow('at most 16384 dimensions');
});

test('a primary key has at most 500 columns', () => {
  const create = (count: number) => {
    const names = Array.from({ length: count }, (_, index) => `c${index}`);
    return new TestSchema(`${KEYSPACE} CREATE TABLE t (${names.join(' int, ')} int, PRIMARY KEY (${names}))`);
  };
  expect(create(500).table('t').clusteringCount).toBe(499);
  expect(() => create(501)).toThrow('at most 500 columns');
});

test('a field that a view filters by keeps its name', () => {
  const schema = new TestSchema(`${KEYSPACE} CREATE TYPE p (x int, y int);
    CREATE TABLE t (k int, c frozen<p>, PRIMARY KEY (k, c));
    CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND c = {x: 1} PRIMARY KEY (c, k)`);
  expect(() => schema.run('ALTER TYPE p RENAME x TO z')).toThrow('drop that first');
  expect(schema.run('ALTER TYPE p RENAME y TO z').outcome).toBe('changed');
});

test.each([
  'CREATE TABLE t (k int PRIMARY KEY, v int MASKED WITH mask_replace(?))',
  'CREATE MATERIALIZED VIEW w AS SELECT * FROM base WHERE k = ? AND c IS NOT NULL PRIMARY KEY (c, k)',
])('a bind marker is refused in %s', (cql) => {
  const schema = new TestSchema(VARIED);
  expect(() => schema.run(cql)).toThrow(expect.objectContaining({ code: 'invalid_query' }));
});

test('system keyspaces refuse changes and writes', () => {
  const schema = new TestSchema(KEYSPACE);
  const unauthorized = expect.objectContaining({ code: 'unauthorized' });
  for (const cql of ['DROP KEYSPACE system', 'TRUNCATE system.local', 'DROP TABLE IF EXISTS system_auth.roles']) {
    expect(() => schema.run(cql)).toThrow(unauthorized);
  }
  expect(() => refuseSystemWrite(schema.table('local', 'system'))).toThrow(unauthorized);
});
