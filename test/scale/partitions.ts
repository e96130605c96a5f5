import type { Request } from '../bench/client/load.ts';
import { scramble } from '../bench/client/values.ts';
import { figure, mib, show, speed } from './figures.ts';
import type { Subject } from './subject.ts';

const TEXT_BYTES = 1000;
const BATCH = 10;
const SLICE_ROWS = 20;
const SMALL_ROWS = 500;
const LIVE_JOBS = 10;

function insertRows(table: string, partitionOf: (n: number) => number, textBytes: number): Request {
  return {
    cql: `INSERT INTO bench.${table} (k, c, v) VALUES (?, ?, ?)`,
    batch: BATCH,
    bind: (values, n) => values.int(partitionOf(n)).int(n).text(n, textBytes),
  };
}

/** Slices at random places of one huge partition, beside those of as many rows in small partitions. */
export async function wide(subject: Subject, sizeBytes: number): Promise<void> {
  const rows = Math.ceil(sizeBytes / TEXT_BYTES / SMALL_ROWS) * SMALL_ROWS;
  const layouts: Record<string, (n: number) => number> = { one: () => 0, small: (n) => Math.floor(n / SMALL_ROWS) };
  for (const [table, partitionOf] of Object.entries(layouts)) {
    await subject.define([`CREATE TABLE bench.${table} (k int, c int, v text, PRIMARY KEY (k, c))`]);
    const load = await subject.cost(() => subject.send(insertRows(table, partitionOf, TEXT_BYTES), rows / BATCH));
    show(`Load ${mib(rows * TEXT_BYTES)} into '${table}'`, load);
  }
  await subject.keyspace('POST', '/flush');
  show('Compact', await subject.cost(() => subject.keyspace('POST', '/compact')));

  /** A row with room for a slice on either side, within a small partition. */
  const start = (n: number): number =>
    (scramble(n) % (rows / SMALL_ROWS)) * SMALL_ROWS + SLICE_ROWS + (scramble(~n) % (SMALL_ROWS - 2 * SLICE_ROWS));
  for (const [order, bound, step] of [
    ['ASC', '>=', 1],
    ['DESC', '<=', -1],
  ] as const) {
    for (const [table, partitionOf] of Object.entries(layouts)) {
      const slice: Request = {
        cql: `SELECT c, v FROM bench.${table} WHERE k = ? AND c ${bound} ? ORDER BY c ${order} LIMIT ${SLICE_ROWS}`,
        bind: (values, n) => values.int(partitionOf(start(n))).int(start(n)),
        expect(values, n) {
          for (let row = start(n), left = SLICE_ROWS; left > 0; left--, row += step)
            values.int(row).text(row, TEXT_BYTES);
          return SLICE_ROWS;
        },
      };
      const cost = await subject.cost(() => subject.sendFor(slice, 3, 16));
      show(`${SLICE_ROWS} rows of '${table}', ${order}`, cost, speed(cost.result));
    }
  }
}

/** The head of a queue whose earlier jobs were each deleted. */
export async function queue(subject: Subject, deletedRows: number): Promise<void> {
  const batches = Math.ceil(deletedRows / BATCH);
  await subject.define(['CREATE TABLE bench.jobs (k int, c int, v text, PRIMARY KEY (k, c))']);
  await subject.send(
    insertRows('jobs', () => 0, 50),
    batches + LIVE_JOBS / BATCH,
  );
  await subject.keyspace('POST', '/flush');
  const deletion: Request = {
    cql: 'DELETE FROM bench.jobs WHERE k = 0 AND c = ?',
    batch: BATCH,
    bind: (values, n) => values.int(n),
  };
  show(`Delete ${figure(batches * BATCH)} rows`, await subject.cost(() => subject.send(deletion, batches)));
  for (const [stage, action] of [
    ['just deleted', null],
    ['flushed', '/flush'],
    ['compacted', '/compact'],
  ] as const) {
    if (action !== null) await subject.keyspace('POST', action);
    const head = await subject.cost(() => subject.page('SELECT * FROM bench.jobs WHERE k = 0 LIMIT 100', LIVE_JOBS));
    show(`The live rows, ${stage}`, head, `pages: ${head.result.pages}`);
  }
}
