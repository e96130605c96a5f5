import { encodeBigint, encodeInt } from '../../../cql/types/scalars.ts';
import type { Row } from '../database/session.ts';
import type { Cells, Step } from '../model/history.ts';
import { emptyPartition, emptyTable, PARTITIONS, ROWS_IN_PARTITION, seeing, type TableName } from '../model/model.ts';
import type { Random } from '../world/random.ts';

/** A statement, and what it means. */
export interface Operation {
  readonly cql: string;
  readonly values: readonly number[];
  readonly table: TableName;
  readonly partitions: readonly number[];
  readonly isRead: boolean;
  /** Its meaning for one of its partitions, given its answer if there was one. */
  effect(k: number, answer: readonly Row[] | undefined): Step['apply'];
  /** What it appends to the list of each of its partitions. */
  readonly mark?: number;
}

export function boundValues({ values, table, isRead }: Operation): Uint8Array[] {
  return values.map((value, at) => {
    if (!isRead && table === 'counters' && at % 2 === 0) return encodeBigint(value);
    if (!isRead && table === 'batched' && at % 3 === 1) return Buffer.concat([1, 4, value].map(encodeInt));
    return encodeInt(value);
  });
}

const SELECTS = {
  rows: 'SELECT k, c, v FROM rows',
  counters: 'SELECT k, v FROM counters',
  batched: 'SELECT k, v FROM batched',
};
const INCREMENT = 'UPDATE counters SET v = v + ? WHERE k = ?';
const MARK = 'UPDATE batched SET v = ?, marks = marks + ? WHERE k = ?';
const LOGGED_BATCHES = [2, 3].map((size) => `BEGIN BATCH ${`${MARK}; `.repeat(size)}APPLY BATCH`);
const COUNTER_BATCH = `BEGIN COUNTER BATCH ${INCREMENT}; ${INCREMENT}; APPLY BATCH`;

export function scanOf(table: TableName): Operation {
  return read(table, SELECTS[table], [], [...Array(PARTITIONS[table]).keys()]);
}

export const MARKS: Operation = read('batched', 'SELECT k, marks FROM batched', [], []);

/** The state of a partition, as the rows of a SELECT show it. */
export function cellsOf(table: TableName, k: number, rows: readonly Row[]): Cells {
  const cells = emptyPartition(table);
  for (const row of rows) {
    if (row[0] !== k) continue;
    const [c, v] = table === 'rows' ? [row[1], row[2]] : [0, row[1]];
    // A row that comes twice, or with no value, is a state that no write explains.
    cells[c] = cells[c] === 0 && v !== 0 ? v : -1;
  }
  return cells;
}

/** Makes up operations. No value is written twice, so a read shows which write it saw. */
export class Operations {
  private lastValue = 0;
  /** What a condition should expect, to hold more often than not. */
  private readonly lastSent = emptyTable('rows');

  constructor(
    private readonly random: Random,
    private readonly isIndexed: boolean,
  ) {}

  next(): Operation {
    const value = ++this.lastValue;
    const choice = this.random.below(100);
    if (choice < 35) return this.read();
    if (choice < 70) return this.changeRows(value);
    return choice < 85 ? this.count(value) : this.mark(value);
  }

  private read(): Operation {
    const { random } = this;
    const table = random.pick(['rows', 'rows', 'counters', 'batched'] as const);
    if (random.chance(0.06)) return scanOf(table);
    const k = random.below(PARTITIONS[table]);
    if (table === 'rows' && this.isIndexed && random.chance(0.4)) return lookUp(k, random.pick(this.lastSent[k]));
    const order = table === 'rows' && random.chance(0.3) ? ' ORDER BY c DESC' : '';
    return read(table, `${SELECTS[table]} WHERE k = ?${order}`, [k], [k]);
  }

  private changeRows(v: number): Operation {
    const { random } = this;
    const [k, c] = [random.below(PARTITIONS.rows), random.below(ROWS_IN_PARTITION)];
    const sent = this.lastSent[k];
    const fill = (cql: string, values: number[], value: number, from: number, to: number): Operation => {
      sent.fill(value, from, to);
      return write('rows', cql, values, [k], (cells) => [...cells].fill(value, from, to));
    };
    const choice = random.below(20);
    if (choice < 8) return fill('INSERT INTO rows (k, c, v) VALUES (?, ?, ?)', [k, c, v], v, c, c + 1);
    if (choice < 11) return fill('DELETE FROM rows WHERE k = ? AND c = ?', [k, c], 0, c, c + 1);
    if (choice < 13) return fill('DELETE FROM rows WHERE k = ? AND c >= ? AND c < ?', [k, c, c + 2], 0, c, c + 2);
    if (choice < 14) return fill('DELETE FROM rows WHERE k = ?', [k], 0, 0, ROWS_IN_PARTITION);
    const expected = sent[c];
    sent[c] = v;
    return compareAndSet(k, c, expected, v);
  }

  private count(value: number): Operation {
    // Far apart, so that one amount counted twice does not pass for others.
    const amount = 1 + (Math.imul(value, 0x9e3779b1) >>> 8);
    const partitions = this.somePartitions('counters', this.random.chance(0.1) ? 2 : 1);
    const values = partitions.flatMap((k) => [amount, k]);
    const cql = partitions.length === 1 ? INCREMENT : COUNTER_BATCH;
    return write('counters', cql, values, partitions, ([total]) => [total + amount]);
  }

  private mark(value: number): Operation {
    const partitions = this.somePartitions('batched', 1 + this.random.below(3));
    const values = partitions.flatMap((k) => [value, value, k]);
    const cql = partitions.length === 1 ? MARK : LOGGED_BATCHES[partitions.length - 2];
    return { ...write('batched', cql, values, partitions, () => [value]), mark: value };
  }

  private somePartitions(table: TableName, count: number): number[] {
    const first = this.random.below(PARTITIONS[table]);
    return Array.from({ length: count }, (_, at) => (first + at) % PARTITIONS[table]);
  }
}

function write(table: TableName, cql: string, values: number[], partitions: number[], apply: Step['apply']): Operation {
  return { cql, values, table, partitions, isRead: false, effect: () => apply };
}

function read(table: TableName, cql: string, values: number[], partitions: number[]): Operation {
  const effect: Operation['effect'] = (k, answer = []) => seeing(cellsOf(table, k, answer));
  return { cql, values, table, partitions, isRead: true, effect };
}

function lookUp(k: number, v: number): Operation {
  const effect: Operation['effect'] = (_, answer = []) => {
    const seen = answer.join();
    return (cells) => (seen === (v !== 0 && cells.includes(v) ? String(cells.indexOf(v)) : '') ? cells : undefined);
  };
  return { ...read('rows', 'SELECT c FROM rows WHERE k = ? AND v = ?', [k, v], [k]), effect };
}

function compareAndSet(k: number, c: number, expected: number, v: number): Operation {
  const [cql, values] =
    expected === 0
      ? ['INSERT INTO rows (k, c, v) VALUES (?, ?, ?) IF NOT EXISTS', [k, c, v]]
      : ['UPDATE rows SET v = ? WHERE k = ? AND c = ? IF v = ?', [v, k, c, expected]];
  const effect: Operation['effect'] = (_, answer) => (cells) => {
    const holds = cells[c] === expected;
    if (answer === undefined || answer[0][0] === 1) return holds ? cells.with(c, v) : undefined;
    // A refusal ends with the value that it met, if there was a row.
    return !holds && cells[c] === answer[0].at(-1) ? cells : undefined;
  };
  return { cql, values, table: 'rows', partitions: [k], isRead: false, effect };
}
