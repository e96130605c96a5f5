import type { Request } from './client/load.ts';
import { scramble, type Values } from './client/values.ts';
import { newUsers, oneRow, repeat, type Workload } from './requests.ts';
import {
  insertUser,
  READINGS,
  reading,
  SERIES_ROWS,
  TEAM_SIZE,
  table,
  timeOf,
  USER_COLUMNS,
  USERS,
  user,
  userTable,
} from './tables.ts';

const WIDE_COLUMNS = Array.from({ length: 200 }, (_, index) => `c${index}`);
const LARGE_VALUE_BYTES = 100_000;
const LIST_ELEMENTS = 1000;

function teamView(base: string): string {
  return `CREATE MATERIALIZED VIEW bench.${base}_by_team AS SELECT * FROM bench.${base}
    WHERE team IS NOT NULL AND id IS NOT NULL PRIMARY KEY (team, id)`;
}

/** A workload that writes a table's rows, and one that reads `count` such rows back. */
function writeAndRead(
  name: string,
  title: string,
  columns: string[],
  type: string,
  count: number,
  row: (values: Values, id: number) => void,
): Workload[] {
  const definition = `id int PRIMARY KEY, ${columns.map((column) => `${column} ${type}`).join(', ')}`;
  const insert = (into: string): Request => ({
    cql: `INSERT INTO bench.${into} (id, ${columns}) VALUES (?${', ?'.repeat(columns.length)})`,
    bind: (values, n) => row(values.int(n), n),
  });
  const select = (from: string, idOf: (n: number) => number): Request => ({
    cql: `SELECT ${columns} FROM bench.${from} WHERE id = ?`,
    bind: (values, n) => values.int(idOf(n)),
    expect: oneRow((values, n) => row(values, idOf(n))),
  });
  const filled = { ...table(`${name}_read`, definition), fill: insert(`${name}_read`), fillRequests: count };
  return [
    {
      name: `${name}-read`,
      title: `Read ${title}`,
      table: filled,
      requests: [select(filled.name, (n) => scramble(n) % count)],
      inFlight: 64,
    },
    {
      name: `${name}-write`,
      title: `Write ${title}`,
      table: table(name, definition),
      requests: [insert(name)],
      audit: () => select(name, (n) => n),
      inFlight: 64,
    },
  ];
}

/** Single features, at sizes other than those of the usual workloads. */
export function features(rows: number): Workload[] {
  const anySensor = (n: number): number => scramble(n) % (rows / SERIES_ROWS);
  const firstOfTen = (n: number): number => (scramble(n) % (rows / TEAM_SIZE)) * TEAM_SIZE;
  const tenUsers: Request['expect'] = (values, n) => repeat(TEAM_SIZE, (index) => user(values, firstOfTen(n) + index));
  const withSchema = (name: string, statement: string): Pick<Workload, 'table' | 'requests' | 'audit'> => ({
    ...newUsers(name),
    table: { name, schema: [...userTable(name).schema, statement] },
  });
  const viewed = {
    name: 'viewed',
    schema: [...userTable('viewed').schema, teamView('viewed')],
    fill: insertUser('viewed'),
  };

  return [
    {
      name: 'in',
      title: '10 partitions by IN',
      table: USERS,
      requests: [
        {
          cql: `SELECT ${USER_COLUMNS} FROM bench.users WHERE id IN (?${', ?'.repeat(TEAM_SIZE - 1)})`,
          bind: (values, n) => repeat(TEAM_SIZE, (index) => values.bigint(firstOfTen(n) + index)),
          expect: tenUsers,
        },
      ],
    },
    {
      name: 'reversed',
      title: 'The last 100 rows of a series, reversed',
      table: READINGS,
      requests: [
        {
          cql: 'SELECT at, level, note FROM bench.readings WHERE sensor = ? ORDER BY at DESC LIMIT 100',
          bind: (values, n) => values.int(anySensor(n)),
          expect: (values, n) => repeat(100, (index) => reading(values, anySensor(n), SERIES_ROWS - 1 - index)),
        },
      ],
    },
    {
      name: 'group',
      title: 'GROUP BY over 500 rows, by tens',
      table: READINGS,
      requests: [
        {
          cql: 'SELECT max(at), count(level) FROM bench.readings WHERE sensor = ? GROUP BY sensor, floor(at, 10s)',
          bind: (values, n) => values.int(anySensor(n)),
          expect: (values) => repeat(SERIES_ROWS / 10, (index) => values.timestamp(timeOf(index * 10 + 9)).bigint(10)),
        },
      ],
    },
    {
      name: 'view-read',
      title: '10 rows of a materialized view',
      table: viewed,
      requests: [
        {
          cql: `SELECT ${USER_COLUMNS} FROM bench.viewed_by_team WHERE team = ?`,
          bind: (values, n) => values.int(firstOfTen(n) / TEAM_SIZE),
          expect: tenUsers,
        },
      ],
    },
    { name: 'view-write', title: 'Insert under a materialized view', ...withSchema('viewing', teamView('viewing')) },
    {
      name: 'index-write',
      title: 'Insert under a storage-attached index',
      ...withSchema('indexed', "CREATE INDEX ON bench.indexed (team) USING 'sai'"),
    },
    {
      name: 'list',
      title: 'Append to lists of up to 1,000 elements',
      table: table('lists', 'id int PRIMARY KEY, items list<int>'),
      requests: [
        {
          cql: 'UPDATE bench.lists SET items = items + [7] WHERE id = ?',
          bind: (values, n) => values.int(Math.floor(n / LIST_ELEMENTS)),
        },
      ],
      audit: (total) => ({
        cql: (n) => `SELECT collection_count(items) FROM bench.lists WHERE id = ${Math.floor(n / LIST_ELEMENTS)}`,
        expect: oneRow((values, n) => values.int(Math.min(LIST_ELEMENTS, total - n + (n % LIST_ELEMENTS)))),
      }),
    },
    ...writeAndRead('wide', 'a row of 200 columns', WIDE_COLUMNS, 'int', 20_000, (values, id) => {
      repeat(WIDE_COLUMNS.length, (index) => values.int(id + index));
    }),
    ...writeAndRead('large', 'a value of 100 kB', ['body'], 'text', 1000, (values, id) => {
      values.text(id, LARGE_VALUE_BYTES);
    }),
  ];
}
