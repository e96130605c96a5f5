import { scramble } from './client/values.ts';
import { newUsers, oneRow, repeat, selectReading, selectUser, type Workload } from './requests.ts';
import {
  insertReadings,
  insertUser,
  levelOf,
  MEMBERS,
  READINGS,
  reading,
  SERIES_ROWS,
  scanOrder,
  seriesTable,
  TEAM_SIZE,
  table,
  timeOf,
  USER_COLUMNS,
  USERS,
  user,
} from './tables.ts';

const SLICE_ROWS = 20;
const SCAN_ROWS = 500;
/** The partitions that appends, map updates and increments spread over. */
const HOT_KEYS = 10_000;
const MAP_SIZE = 16;

/** In the order in which they run: reads first, while the tables are still compacted. `rows` is a multiple of 500. */
export function workloads(rows: number): Workload[] {
  const { ring, teams } = scanOrder(rows);
  const anyUser = (n: number): number => scramble(n) % rows;
  const anyTeam = (n: number): number => scramble(n) % (rows / TEAM_SIZE);
  const anySensor = (n: number): number => scramble(n) % (rows / SERIES_ROWS);
  const sliceStart = (n: number): number => scramble(~n) % (SERIES_ROWS - SLICE_ROWS);
  const scanStart = (n: number): number => scramble(n) % (rows - SCAN_ROWS + 1);
  const pointRead = selectUser('users', anyUser);

  return [
    { name: 'read', title: 'Prepared point read', table: USERS, requests: [pointRead] },
    {
      name: 'literal',
      title: 'Point read with a literal key',
      table: USERS,
      requests: [
        { cql: (n) => `SELECT ${USER_COLUMNS} FROM bench.users WHERE id = ${anyUser(n)}`, expect: pointRead.expect },
      ],
    },
    {
      name: 'slice',
      title: '20 rows of a 500-row time series',
      table: READINGS,
      requests: [
        {
          cql: `SELECT at, level, note FROM bench.readings WHERE sensor = ? AND at >= ? LIMIT ${SLICE_ROWS}`,
          bind: (values, n) => values.int(anySensor(n)).timestamp(timeOf(sliceStart(n))),
          expect: (values, n) => repeat(SLICE_ROWS, (index) => reading(values, anySensor(n), sliceStart(n) + index)),
        },
      ],
    },
    {
      name: 'index',
      title: '10 rows by a storage-attached index',
      table: MEMBERS,
      requests: [
        {
          cql: `SELECT ${USER_COLUMNS} FROM bench.members WHERE team = ?`,
          bind: (values, n) => values.int(anyTeam(n)),
          expect: (values, n) => repeat(TEAM_SIZE, (index) => user(values, teams[anyTeam(n) * TEAM_SIZE + index])),
        },
      ],
    },
    {
      name: 'scan',
      title: 'A token range of 500 whole rows',
      table: USERS,
      requests: [
        {
          cql: `SELECT ${USER_COLUMNS} FROM bench.users WHERE token(id) >= token(?) AND token(id) <= token(?)`,
          bind: (values, n) => values.bigint(ring[scanStart(n)]).bigint(ring[scanStart(n) + SCAN_ROWS - 1]),
          expect: (values, n) => repeat(SCAN_ROWS, (index) => user(values, ring[scanStart(n) + index])),
        },
      ],
    },
    {
      name: 'filter',
      title: 'Filter and count a 500-row partition',
      table: READINGS,
      requests: [
        {
          cql: 'SELECT count(*) FROM bench.readings WHERE sensor = ? AND level < ? ALLOW FILTERING',
          bind: (values, n) => values.int(anySensor(n)).int(10 + (n % 10)),
          expect: oneRow((values, n) => values.bigint(countBelow(anySensor(n), 10 + (n % 10)))),
        },
      ],
    },
    { name: 'read-one', title: 'Point read, one request in flight', table: USERS, requests: [pointRead], inFlight: 1 },
    { name: 'insert-one', title: 'Insert, one request in flight', ...newUsers('singles'), inFlight: 1 },
    { name: 'insert', title: 'Insert a new partition', ...newUsers('signups') },
    {
      name: 'append',
      title: 'Append to a time series with a TTL',
      table: seriesTable('appends'),
      requests: [
        {
          cql: 'INSERT INTO bench.appends (sensor, at, level, note) VALUES (?, ?, ?, ?) USING TTL 86400',
          bind: (values, n) => reading(values.int(n % HOT_KEYS), n % HOT_KEYS, Math.floor(n / HOT_KEYS)),
        },
      ],
      audit: () => selectReading('appends', (n) => [n % HOT_KEYS, Math.floor(n / HOT_KEYS)]),
    },
    {
      name: 'batch',
      title: 'Batch of 10 rows in one partition',
      table: seriesTable('batches'),
      requests: [insertReadings('batches')],
      audit: () => selectReading('batches', (n) => [Math.floor((n * 10) / SERIES_ROWS), ((n * 10) % SERIES_ROWS) + 9]),
    },
    {
      name: 'map',
      title: 'Set one element of a map',
      table: table('settings', 'id int PRIMARY KEY, options map<int, text>'),
      requests: [
        {
          cql: 'UPDATE bench.settings SET options[?] = ? WHERE id = ?',
          bind: (values, n) =>
            values
              .int(scramble(n) % MAP_SIZE)
              .text(n % HOT_KEYS, 32)
              .int(n % HOT_KEYS),
        },
      ],
      audit: () => ({
        cql: (n) => `SELECT options[${scramble(n) % MAP_SIZE}] FROM bench.settings WHERE id = ${n % HOT_KEYS}`,
        expect: oneRow((values, n) => values.text(n % HOT_KEYS, 32)),
      }),
    },
    {
      name: 'counter',
      title: 'Increment one of 10,000 counters',
      table: table('counters', 'id int PRIMARY KEY, hits counter'),
      requests: [
        {
          cql: 'UPDATE bench.counters SET hits = hits + 1 WHERE id = ?',
          bind: (values, n) => values.int(n % HOT_KEYS),
        },
      ],
      audit: (total) => ({
        cql: (n) => `SELECT hits FROM bench.counters WHERE id = ${n % HOT_KEYS}`,
        expect: oneRow((values, n) => values.bigint(Math.ceil((total - (n % HOT_KEYS)) / HOT_KEYS))),
      }),
    },
    {
      name: 'conditional',
      title: 'INSERT ... IF NOT EXISTS',
      ...newUsers('claims'),
      requests: [
        { ...insertUser('claims', (n) => n, ' IF NOT EXISTS'), expect: oneRow((values) => values.boolean(true)) },
      ],
    },
    {
      name: 'mixed',
      title: 'Half point reads, half overwrites',
      table: USERS,
      requests: [pointRead, insertUser('users', anyUser)],
    },
  ];
}

function countBelow(sensor: number, level: number): number {
  let count = 0;
  for (let position = 0; position < SERIES_ROWS; position++) count += Number(levelOf(sensor, position) < level);
  return count;
}
