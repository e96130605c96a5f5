import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../cql/limits.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { openShop, pagesOf, range, runAll } from './fixture.ts';

const EVENTS = `CREATE TABLE shop.events (k int, a int, b int, s int STATIC, v int, PRIMARY KEY (k, a, b))
  WITH CLUSTERING ORDER BY (a DESC, b ASC)`;

/** Enough for a scan to look at the clock several times. */
const ROWS_PER_PARTITION = 16_000;

function insertEvent(k: number, a: number, b: number, v: number): string {
  return `INSERT INTO shop.events (k, a, b, v) VALUES (${k}, ${a}, ${b}, ${v})`;
}

describe('pages', () => {
  it('are full, and together give what one unpaged read gives', async () => {
    const database = await openShop([EVENTS]);
    await runAll(database, [
      ...range(70).map((n) => insertEvent(n % 7, n % 4, n % 5, n)),
      ...range(10).map((k) => `INSERT INTO shop.events (k, s) VALUES (${k}, ${k})`),
    ]);
    const statements = fc.tuple(
      fc.constantFrom('SELECT * FROM shop.events', 'SELECT k, a, sum(v) FROM shop.events'),
      fc.constantFrom(
        ['', ''],
        ['WHERE k IN (8, 1, 2, 5)', ''],
        ['WHERE v > 20', ''],
        ['WHERE k = 3', 'ORDER BY a ASC'],
        ['WHERE k = 3 AND (a, b) > (1, 2)', 'ORDER BY a ASC'],
        ['WHERE token(k) > 0 AND a IN (0, 3)', ''],
      ),
      fc.constantFrom('GROUP BY k', 'GROUP BY k, a', ''),
      fc.constantFrom('', 'PER PARTITION LIMIT 3'),
      fc.constantFrom('', 'LIMIT 8'),
    );
    const property = fc.asyncProperty(statements, fc.integer({ min: 1, max: 9 }), async (parts, pageSize) => {
      const [select, [where, order], group, partitionLimit, limit] = parts;
      fc.pre(group !== '' || !select.includes('sum'));
      const cql = [select, where, group, order, partitionLimit, limit, 'ALLOW FILTERING'].join(' ');
      const pages = await pagesOf(database, cql, pageSize);
      expect(pages.flat()).toEqual((await pagesOf(database, cql, 0))[0]);
      expect(pages.slice(0, -1).filter((page) => page.length !== pageSize)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('end early past the size limit', async () => {
    const database = await openShop(['CREATE TABLE shop.files (k int, c int, v text, PRIMARY KEY (k, c))']);
    const third = 'x'.repeat(LIMITS.pageBytes / 3);
    for (const c of range(4)) await database.query('INSERT INTO shop.files (k, c, v) VALUES (1, ?, ?)', [c, third]);
    const pages = await pagesOf(database, 'SELECT c, v FROM shop.files', 100);
    expect(pages.map((page) => page.map(({ c }) => c))).toEqual([[0, 1, 2], [3]]);
  });

  it('end early when time runs out, among dead and filtered rows too, and lose nothing', async () => {
    // While `isSlow`, each look at a clock takes half a second by the wall clock, and 5 ms by the other.
    let skewMs = 0;
    let isSlow = false;
    const wallMs = (): number => {
      if (isSlow) skewMs += 500;
      return systemRuntime.wallMs() + skewMs;
    };
    const monotonicMs = (): number => {
      if (isSlow) skewMs += 500;
      return systemRuntime.monotonicMs() + skewMs / 100;
    };
    const database = await openShop([EVENTS], { shards: 2, runtime: { ...systemRuntime, wallMs, monotonicMs } });
    const rows = range(ROWS_PER_PARTITION);
    await runAll(database, [
      ...rows.map((n) => insertEvent(1, n >> 12, n, n % 5000)),
      ...rows.map((n) => `DELETE FROM shop.events WHERE k = 2 AND a = 0 AND b = ${n}`),
      'INSERT INTO shop.events (k, s) VALUES (2, 2)',
    ]);
    for (const cql of [
      'SELECT * FROM shop.events WHERE v = 7 ALLOW FILTERING',
      'SELECT * FROM shop.events WHERE k = 1 AND v = 7 ORDER BY a ASC ALLOW FILTERING',
      'SELECT * FROM shop.events WHERE k = 2',
      'SELECT a, count(*) FROM shop.events WHERE k = 1 GROUP BY a',
    ]) {
      const [whole] = await pagesOf(database, cql, 0);
      isSlow = true;
      const pages = await pagesOf(database, cql, 1000);
      isSlow = false;
      expect(pages.length, cql).toBeGreaterThan(1);
      expect(pages.flat(), cql).toEqual(whole);
    }
  });
});

describe('a paging state', () => {
  it('is refused if any bit of it is changed, or if it is for another table or direction', async () => {
    const database = await openShop([EVENTS, EVENTS.replace('events', 'others')]);
    await runAll(database, [insertEvent(1, 1, 1, 1), insertEvent(1, 2, 2, 2)]);
    const cql = 'SELECT v FROM shop.events WHERE k = 1';
    const { pageState } = await database.query(cql, [], { pageSize: 1 });
    const refused = { status: 400, message: expect.stringContaining('paging state') };
    for (const other of [cql.replace('events', 'others'), cql.replace('1', '2'), `${cql} ORDER BY a ASC`]) {
      await expect(database.query(other, [], { pageState })).rejects.toMatchObject(refused);
    }
    const bytes = Buffer.from(pageState ?? '', 'base64url');
    for (const at of range(bytes.length)) {
      const damaged = Buffer.from(bytes.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte)));
      await expect(database.query(cql, [], { pageState: damaged.toString('base64url') })).rejects.toMatchObject(
        refused,
      );
    }
    await database.restart();
    expect((await database.query(cql, [], { pageState })).rows).toEqual([{ v: 1 }]);
  });
});
