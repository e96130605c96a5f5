import { expect, it } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { Random } from '../differential/generate/random.ts';
import type { TestDatabase } from '../harness/database.ts';
import { openShop, pagesOf, range } from '../reads/fixture.ts';

const TABLE = `CREATE TABLE shop.t (k int, c int, v int, other int, st list<int> STATIC, s set<int>, l list<int>,
  m map<int, int>, PRIMARY KEY (k, c))`;
const TARGETS = ['v', 'st', 's', 'l', 'KEYS(m)', 'VALUES(m)', 'ENTRIES(m)'];
const VIEW = `CREATE MATERIALIZED VIEW shop.by_v AS SELECT k, c, v, other, s, l, m FROM shop.t
  WHERE v IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (v, k, c)`;
const TINY = { memtableBytes: 32 * 1024, sstable: { blockBytes: 256, storedBytes: 4096, plainBytes: 8192 } };

interface Row {
  readonly k: number;
  readonly c: number | null;
  readonly v: number | null;
  readonly st: number[] | null;
  readonly s: number[] | null;
  readonly l: number[] | null;
  readonly m: Record<string, number> | null;
}

const SEARCHES: Record<string, (row: Row, value: number) => boolean | undefined> = {
  'v = ?': ({ v }, value) => v === value,
  'v >= ?': ({ v }, value) => v !== null && v >= value,
  'st CONTAINS ?': ({ st, c }, value) => c !== null && st?.includes(value),
  's CONTAINS ?': ({ s }, value) => s?.includes(value),
  'l CONTAINS ?': ({ l }, value) => l?.includes(value),
  'm CONTAINS KEY ?': ({ m }, value) => m !== null && value in m,
  'm CONTAINS ?': ({ m }, value) => Object.values(m ?? {}).includes(value),
  'm[1] = ?': ({ m }, value) => m?.[1] === value,
};

function randomWrite(random: Random): string {
  const small = (): number => random.pick(range(3));
  const partition = `WHERE k = ${random.pick(range(6))}`;
  const row = `${partition} AND c = ${small()}`;
  const update = `UPDATE shop.t USING TTL ${random.pick([0, 0, 1500, 4500])} SET`;
  return random.pick([
    `${update} v = ${small()} ${row}`,
    `${update} other = ${small()} ${row}`,
    `${update} st = st + [${small()}] ${partition}`,
    `${update} st = st - [${small()}] ${partition}`,
    `${update} s = s + {${small()}}, l = l + [${small()}] ${row}`,
    `${update} l = [${small()}, ${small()}] + l ${row}`,
    `${update} s = s - {${small()}}, l = l - [${small()}] ${row}`,
    `${update} m[${small()}] = ${small()} ${row}`,
    `${update} m = m + {0: ${small()}, 1: ${small()}} ${row}`,
    `${update} s = {${small()}}, l = [${small()}, ${small()}] ${row}`,
    `DELETE m[${small()}] FROM shop.t ${row}`,
    `DELETE ${random.pick([`v FROM shop.t ${row}`, `FROM shop.t ${row}`, `FROM shop.t ${partition} AND c > 1`, `FROM shop.t ${partition}`])}`,
  ]);
}

async function expectAgreement(database: TestDatabase): Promise<void> {
  const rows = (await database.query('SELECT * FROM shop.t')).rows as unknown as Row[];
  for (const [search, matches] of Object.entries(SEARCHES)) {
    for (const value of range(3)) {
      const cql = `SELECT * FROM shop.t WHERE ${search.replace('?', String(value))}`;
      const found = (await pagesOf(database, cql, 7)).flat().filter(({ c }) => c !== null);
      expect(found, cql).toEqual(rows.filter((row) => matches(row, value)));
    }
  }
  const viewed = (await pagesOf(database, 'SELECT * FROM shop.by_v', 7)).flat();
  const expected = rows.filter(({ v }) => v !== null).map(({ st: _, ...row }) => row);
  expect(new Set(viewed)).toEqual(new Set(expected));
}

it('keeps indexes and a view, built under writes, in step through TTLs, TRUNCATE, ALTER and a restart', async () => {
  let aheadMs = 0;
  const runtime = { ...systemRuntime, wallMs: () => systemRuntime.wallMs() + aheadMs };
  const database = await openShop([TABLE], { runtime, tuning: TINY, shards: 2 });
  const random = new Random(1);
  const write = () => Promise.all(range(60).map(() => database.query(randomWrite(random))));
  const create = async (): Promise<void> => {
    for (const target of TARGETS) await database.query(`CREATE INDEX ON shop.t (${target}) USING 'sai'`);
    await database.query(VIEW);
  };
  await write();
  const interludes = [
    create,
    () => database.flush('shop'),
    () => database.compact('shop'),
    () => database.query("ALTER TABLE shop.t WITH comment = 'altered'"),
    () => database.query('TRUNCATE shop.t'),
    () => database.flush('shop'),
  ];
  for (const interlude of interludes) {
    await Promise.all([write().then(write), interlude()]);
    aheadMs += 1_000_000;
    await expectAgreement(database);
  }
  await database.restart();
  await expectAgreement(database);
}, 60_000);
