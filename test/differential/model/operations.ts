import type { Random } from '../generate/random.ts';
import type { Address, Row, TableModel } from './table-model.ts';

export const CREATE_TABLE = `CREATE TABLE t (k int, c int, d int, s int STATIC, v int, w int, m map<int, int>,
  PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c ASC, d DESC)`;

/** Partition keys in the order of their Murmur3 tokens. */
const KEYS = [5, 1, 0, 2, 4, 3];

interface Clock {
  readonly timestamp: number;
  readonly nowSeconds: number;
}

/** Applies a random write to the model, and gives the statement that does the same. */
export function write(random: Random, model: TableModel, clock: Clock): string {
  const [k, c, d] = [random.pick(KEYS), random.between(-2, 3), random.between(0, 3)];
  const timestamp = Math.round(clock.timestamp / 20 + random.between(-3, 1));
  const ttl = random.pick([0, 0, 0, 5, 40]);
  const using = `USING TIMESTAMP ${timestamp}`;
  const row = `k = ${k} AND c = ${c} AND d = ${d}`;
  const update = `UPDATE t ${using} AND TTL ${ttl} SET`;
  const number = (): number => random.between(-2, 5);
  const set = (column: Address['column'], value = random.chance(0.15) ? null : number()): number | null => {
    const expirySeconds = ttl === 0 || value === null ? Infinity : clock.nowSeconds + ttl;
    model.write(column === 's' ? { k, column } : { k, c, d, column }, { value, timestamp, expirySeconds });
    return value;
  };
  const inRow = (cell: Address): boolean => cell.c === c && cell.d === d;
  const inMap = (cell: Address): boolean => inRow(cell) && typeof cell.column === 'number';
  const remove = (what: string, covers: (cell: Address) => boolean): string => {
    model.delete((cell) => cell.k === k && covers(cell), timestamp);
    return `DELETE ${what.replace('WHERE', `FROM t ${using} WHERE`)}`;
  };
  const insert = (): string => {
    set('row', 0);
    return `INSERT INTO t (k, c, d, v) VALUES (${k}, ${c}, ${d}, ${set('v')}) ${using} AND TTL ${ttl}`;
  };
  const replaceMap = (): string => {
    model.delete((cell) => cell.k === k && inMap(cell), timestamp - 1);
    return `${update} m = {${d}: ${set(d, number())}} WHERE ${row}`;
  };
  const key = random.between(0, 3);
  return random.weighted([
    [8, insert],
    [5, () => `${update} v = ${set('v')}, w = ${set('w')} WHERE ${row}`],
    [2, () => `${update} s = ${set('s')} WHERE k = ${k}`],
    [5, () => `${update} m[${key}] = ${set(key)} WHERE ${row}`],
    [2, replaceMap],
    [1, () => remove(`m WHERE ${row}`, inMap)],
    [2, () => remove(`WHERE ${row}`, inRow)],
    [1, () => remove(`WHERE k = ${k} AND c = ${c} AND d > ${d}`, (cell) => cell.c === c && Number(cell.d) > d)],
    [
      1,
      () =>
        remove(`WHERE k = ${k} AND c >= ${c} AND c < ${key}`, (cell) => Number(cell.c) >= c && Number(cell.c) < key),
    ],
    [0.4, () => remove(`WHERE k = ${k}`, () => true)],
  ]);
}

/** A random read, and the model's answer as a script's rows. */
export function read(random: Random, model: TableModel, nowSeconds: number): { cql: string; expected: string[] } {
  const [k, c, v] = [random.pick(KEYS), random.between(-2, 3), random.between(-2, 5)];
  const one = (): Row[] => model.partition(k, nowSeconds);
  const all = (): Row[] => KEYS.flatMap((key) => model.partition(key, nowSeconds));
  const from = (row: Row): boolean => row.c !== null && row.c >= c;
  const [where, rows] = random.weighted<[string, Row[]]>([
    [2, () => ['', all()]],
    [1, () => [`WHERE v = ${v}`, all().filter((row) => row.v === v)]],
    [2, () => [`WHERE k = ${k}`, one()]],
    [2, () => [`WHERE k = ${k} ORDER BY c DESC`, one().reverse()]],
    [2, () => [`WHERE k = ${k} AND c >= ${c}`, one().filter(from)]],
    [2, () => [`WHERE k = ${k} AND c >= ${c} ORDER BY c DESC`, one().filter(from).reverse()]],
    [2, () => [`WHERE k = ${k} AND c = ${c} AND d = 1`, one().filter((row) => row.c === c && row.d === 1)]],
  ]);
  const limit = random.pick([1, 4, 1000, 1000]);
  const expected = rows.slice(0, limit).map((row) => {
    const map = row.m.length > 0 ? `{${row.m.map((entry) => entry.join(': ')).join(', ')}}` : null;
    return `> ${[row.k, row.c, row.d, row.s, row.v, row.w, map].map(String).join(' | ')}`;
  });
  return { cql: `SELECT k, c, d, s, v, w, m FROM t ${where} LIMIT ${limit} ALLOW FILTERING`, expected };
}
