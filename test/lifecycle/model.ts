import { expect } from 'vitest';
import { type History, range } from '../history/fixture.ts';

const KEYS = 40;
const TERMS = 3;
const TTL_SECONDS = 5 * 86_400;

export const SCHEMA = [
  'CREATE TABLE t (k int PRIMARY KEY, v int, term int) WITH gc_grace_seconds = 3600',
  'CREATE INDEX ON t (term)',
  'CREATE TABLE tally (k int PRIMARY KEY, n counter)',
];

/** What one keyspace should hold. */
export class Model {
  constructor(
    private readonly rows = new Map<number, { v: number; endsAtMs: number }>(),
    private tally = 0,
  ) {}

  copy(): Model {
    return new Model(new Map(this.rows), this.tally);
  }

  /** One logged batch that overwrites, deletes and gives a TTL to some rows, and one increment. */
  async write(history: History, keyspace: string, round: number): Promise<void> {
    const statements = range(0, KEYS).flatMap((k) => {
      const choice = (Math.imul(k + 1, 0x9e37_79b1) ^ Math.imul(round + 1, 0x85eb_ca6b)) >>> 29;
      if (choice > 3) return [];
      if (choice === 0) {
        this.rows.delete(k);
        return `DELETE FROM t WHERE k = ${k};`;
      }
      const [v, ttl] = [round * KEYS + k, choice === 1 ? TTL_SECONDS : 0];
      this.rows.set(k, { v, endsAtMs: ttl === 0 ? Infinity : history.clock.wallMs() + ttl * 1000 });
      return `INSERT INTO t (k, v, term) VALUES (${k}, ${v}, ${v % TERMS}) USING TTL ${ttl};`;
    });
    this.tally++;
    const batch = `BEGIN BATCH ${statements.join(' ')} APPLY BATCH`;
    await history.run(keyspace, batch, 'UPDATE tally SET n = n + 1 WHERE k = 0');
  }

  async truncate(history: History, keyspace: string): Promise<void> {
    this.rows.clear();
    await history.run(keyspace, 'TRUNCATE t');
  }

  async check(history: History, keyspace: string): Promise<void> {
    const live = [...this.rows].filter(([, { endsAtMs }]) => endsAtMs > history.clock.wallMs());
    const read = async (cql: string) => new Map((await history.rows(keyspace, cql)).map(({ k, v }) => [k, v]));
    const valuesOf = (rows: typeof live) => new Map(rows.map(([k, { v }]) => [k, v]));
    expect(await read('SELECT k, v FROM t'), keyspace).toEqual(valuesOf(live));
    const indexed = live.filter(([, { v }]) => v % TERMS === 1);
    expect(await read('SELECT k, v FROM t WHERE term = 1'), keyspace).toEqual(valuesOf(indexed));
    expect(await history.rows(keyspace, 'SELECT n FROM tally'), keyspace).toEqual([{ n: String(this.tally) }]);
  }
}
